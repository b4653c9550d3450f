"""Every call, on drawn arrays of every library, against NumPy and SciPy. Types follow the library."""

import numpy as np
import pytest
import scipy.sparse
from drawing import generators, items, laid_out, rows
from hypothesis import assume, given
from hypothesis import strategies as st
from libraries import INTEGERS, held_as
from numpy.testing import assert_allclose, assert_array_equal

import rowbench

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, on the special values.


def exact_type(name):
    return name if name in INTEGERS else "float64"


def expect(library, got, want, name):
    assert library.type_of(got) == name
    assert_array_equal(library.values(got), library.rounded(want, name), strict=True)


def directed(scan, reverse, exclusive, start):
    """From an inclusive scan along the last axis."""

    def along(row):
        totals = scan(row[..., :: -1 if reverse else 1])
        if exclusive:
            totals = np.concatenate([np.full_like(totals[..., :1], start), totals[..., :-1]], -1)
        return totals[..., :: -1 if reverse else 1]

    return along


def floats_of(library):
    return [name for name in library.types if name not in INTEGERS]


ERRORS = {"float64": 1e-11, "float32": 2e-5, "float16": 1e-3, "bfloat16": 8e-3}


def expect_close(library, got, want, name, scale=1):
    assert (library.type_of(got), tuple(got.shape)) == (name, want.shape)
    assert_allclose(library.values(got), want, rtol=ERRORS[name], atol=ERRORS[name] * scale)


def run(draw, library, call, shape, name, names_type=False):
    """`call(**options)`, perhaps into an `out` of the result's shape and type. If the call `names_type`, that
    is by `dtype`, by `out` or by both."""
    options = {}
    if library.takes_out and draw(st.booleans()):
        options["out"] = laid_out(draw, library, np.ones(shape, held_as(name)), name)
    if names_type and not (options and draw(st.booleans())):
        options["dtype"] = library.dtype(name)
    result = call(**options)
    assert result is options.get("out", result)
    return result


def draw_types(draw, library):
    """Of the items and of their sums, and whether the call names the second."""
    own = draw(st.sampled_from(library.types))
    if draw(st.booleans()):
        return own, library.type_of_sum(own), False
    return own, draw(st.sampled_from(integers_of(library) if own in INTEGERS else [own, "float64"])), True


def integers_of(library):
    return [name for name in library.types if name in INTEGERS]


def extremes_of(name):
    if name not in INTEGERS:
        return -np.inf, np.inf
    return (False, True) if name == "bool" else (np.iinfo(name).min, np.iinfo(name).max)


@given(st.data(), rows(), st.booleans(), st.booleans(), st.sampled_from([None, False, True]))
def test_cumsum(library, data, rows, reverse, exclusive, canonical):
    own, name, names_type = draw_types(data.draw, library)
    x = items(data.draw, rows.shape, own)
    scan = directed(lambda row: np.cumsum(row, -1, exact_type(name)), reverse, exclusive, 0)
    options = {
        "reverse": reverse,
        "exclusive": exclusive,
        "canonical": canonical,
        **rows.arguments(data.draw, library),
    }
    array = laid_out(data.draw, library, x, own)
    got = run(
        data.draw,
        library,
        lambda **more: rowbench.cumsum(array, **options, **more),
        x.shape,
        name,
        names_type,
    )
    expect(library, got, rows.scanned(scan, x), name)
    expect(library, array, x, own)


@given(st.data(), rows(), st.sampled_from(["sum", "sum_squares"]), st.booleans())
def test_sums(library, data, rows, op, canonical):
    own, name, names_type = draw_types(data.draw, library)
    x = items(data.draw, rows.shape, own)
    terms = x.astype(exact_type(name))
    want = rows.reduced(lambda row: np.sum(row * row if op == "sum_squares" else row, -1, row.dtype), terms)
    options = {"canonical": canonical, **rows.arguments(data.draw, library)}
    array = laid_out(data.draw, library, x, own)
    got = run(
        data.draw,
        library,
        lambda **more: rowbench.reduce(array, op, **options, **more),
        want.shape,
        name,
        names_type,
    )
    expect(library, got, want, name)


@given(st.data(), rows(), st.sampled_from(["min", "max"]), st.booleans(), st.booleans())
def test_extremes(library, data, rows, op, reverse, exclusive):
    name = data.draw(st.sampled_from(library.types))
    x, where = items(data.draw, rows.shape, name), rows.arguments(data.draw, library)
    array, extreme = laid_out(data.draw, library, x, name), np.minimum if op == "min" else np.maximum
    of_empty_row = extremes_of(name)[op == "min"]
    want = rows.scanned(
        directed(lambda row: extreme.accumulate(row, -1), reverse, exclusive, of_empty_row), x
    )
    expect(library, rowbench.scan(array, op, reverse=reverse, exclusive=exclusive, **where), want, name)
    want = rows.reduced(lambda row: extreme.reduce(row, -1, initial=of_empty_row), x)
    expect(
        library,
        run(data.draw, library, lambda **out: rowbench.reduce(array, op, **where, **out), want.shape, name),
        want,
        name,
    )
    first = getattr(np, "arg" + op)
    places = rows.reduced(lambda row: first(row, -1) if row.shape[-1] else np.full(row.shape[:-1], -1), x)
    expect(library, rowbench.reduce(array, "arg" + op, **where), places, "int64")


@given(st.data(), rows(), st.booleans(), st.booleans())
def test_logsumexp(library, data, rows, reverse, exclusive):
    name = data.draw(st.sampled_from(floats_of(library)))
    x = items(data.draw, rows.shape, name) * data.draw(st.sampled_from([1, 1024]))
    array, where = laid_out(data.draw, library, x, name), rows.arguments(data.draw, library)
    wide = x.astype("float64")
    want = rows.scanned(
        directed(lambda row: np.logaddexp.accumulate(row, -1), reverse, exclusive, -np.inf), wide
    )
    expect_close(
        library, rowbench.scan(array, "logsumexp", reverse=reverse, exclusive=exclusive, **where), want, name
    )
    want = rows.reduced(lambda row: np.logaddexp.reduce(row, -1), wide)
    expect_close(library, rowbench.reduce(array, "logsumexp", **where), want, name)


@given(st.data(), rows(), st.sampled_from(["mean", "var"]), st.sampled_from([0, 50]))
def test_moments(library, data, rows, op, shift):
    name = data.draw(st.sampled_from(floats_of(library)))
    x = items(data.draw, rows.shape, name) + shift  # Their sums overflow float16.
    array, where = laid_out(data.draw, library, x, name), rows.arguments(data.draw, library)
    want = rows.reduced(lambda row: getattr(row, op)(-1), x.astype("float64"))
    got = run(data.draw, library, lambda **out: rowbench.reduce(array, op, **where, **out), want.shape, name)
    expect_close(library, got, want, name)


@given(
    st.data(), rows(st.integers(1, 9)).filter(lambda rows: rows.offsets is None), st.booleans(), st.booleans()
)
def test_reductions_of_a_whole_array_and_with_their_axes_kept(library, data, rows, is_whole, keepdims):
    x, op = items(data.draw, rows.shape, "int16"), data.draw(st.sampled_from(["sum", "max", "argmin"]))
    assume(x.size)
    options = {"axis": None if is_whole else rows.axis, "keepdims": keepdims}
    array, want = laid_out(data.draw, library, x, "int16"), np.asarray(getattr(x, op)(**options))
    name = want.dtype.name
    expect(
        library,
        run(data.draw, library, lambda **out: rowbench.reduce(array, op, **options, **out), want.shape, name),
        want,
        name,
    )


def log_shares(row):
    gaps = row - row.max(-1, keepdims=True, initial=-np.inf)
    return gaps - np.log(np.exp(gaps).sum(-1, keepdims=True))


@given(st.data(), rows(), st.sampled_from([1, 16, 1024]), st.booleans())
def test_softmax(library, data, rows, scale, canonical):
    name = data.draw(st.sampled_from(floats_of(library)))
    x = items(data.draw, rows.shape, name) * scale
    array, options = (
        laid_out(data.draw, library, x, name),
        {"canonical": canonical, **rows.arguments(data.draw, library)},
    )
    want = rows.scanned(log_shares, x.astype("float64"))
    expect_close(library, rowbench.log_softmax(array, **options), want, name)
    got = run(data.draw, library, lambda **out: rowbench.softmax(array, **options, **out), x.shape, name)
    expect_close(library, got, np.exp(want), name, 1e-4 if name == "float16" else 1e-20)


@given(
    st.data(), rows(), st.sampled_from([-1, -0.5, 0, 0.5, 1]), st.sampled_from([0, 1e-6, 2]), st.booleans()
)
def test_rms_norm_over_the_whole_range(library, data, rows, reach, eps, canonical):
    name = data.draw(st.sampled_from(floats_of(library)))
    x = items(data.draw, rows.shape, name) * 2.0 ** int(
        reach * {"float16": 12, "float64": 1020}.get(name, 124)
    )
    array, options = (
        laid_out(data.draw, library, x, name),
        {"canonical": canonical, **rows.arguments(data.draw, library)},
    )
    want = rows.scanned(
        lambda row: row / np.sqrt((row * row).mean(-1, keepdims=True) + eps), x.astype("longdouble")
    )
    got = run(
        data.draw, library, lambda **out: rowbench.rms_norm(array, eps=eps, **options, **out), x.shape, name
    )
    expect_close(library, got, want.astype("float64"), name, 1e-4 if name == "float16" else 1e-30)


def wandering(random, rows, name, stride):
    """Powers of two that wander over the type's range, as the running products of the factors beside them."""
    reach = {"float16": 7, "float64": 1000}.get(name, 120)
    walk = rows.scanned(
        lambda row: row.cumsum(-1), random.integers(-reach // 4, reach // 2, rows.shape) // stride
    )
    exponents = abs(walk % (4 * reach) - 2 * reach) - reach
    steps = rows.scanned(lambda row: np.diff(row, axis=-1, prepend=0), exponents)
    return np.ldexp(1.0, steps), np.ldexp(1.0, exponents)


@given(st.data(), rows(), generators, st.sampled_from([1, 8]), st.booleans(), st.booleans())
def test_products(library, data, rows, random, stride, reverse, exclusive):
    own, name, names_type = draw_types(data.draw, library)
    if own in INTEGERS:
        x = items(data.draw, rows.shape, own) | (own == "bool" or data.draw(st.integers(0, 1)))
    else:
        x = wandering(random, rows, own, stride)[0] * np.where(
            random.random(rows.shape) < 1e-3, 0, random.choice([-1, 1], rows.shape)
        )
    x = rows.scanned(lambda row: row[..., :: -1 if reverse else 1], x)
    array, where = (
        laid_out(data.draw, library, x, own),
        {"reverse": reverse, "exclusive": exclusive, **rows.arguments(data.draw, library)},
    )
    got = run(
        data.draw,
        library,
        lambda **more: rowbench.scan(array, "product", **where, **more),
        x.shape,
        name,
        names_type,
    )
    expect(
        library,
        got,
        rows.scanned(directed(lambda row: np.cumprod(row, -1, exact_type(name)), reverse, exclusive, 1), x),
        name,
    )


def by_loop(a, b, reverse):
    h, state = b.copy(), None
    for i in range(b.shape[-1])[:: -1 if reverse else 1]:
        h[..., i] = state = b[..., i] if state is None else a[..., i] * state + b[..., i]
    return h


@given(
    st.data(),
    rows(st.integers(0, 70) | st.sampled_from([1025, 6000])),
    generators,
    st.booleans(),
    st.booleans(),
)
def test_recurrence(library, data, rows, random, reverse, canonical):
    of_integers = data.draw(st.booleans())
    family = [name for name in library.types if (name in INTEGERS) == of_integers and name != "uint64"]
    of_a, of_b = data.draw(st.sampled_from(family)), data.draw(st.sampled_from(family))
    name = library.common_type(of_a, of_b)
    a = (
        items(data.draw, rows.shape, of_a)
        if of_a in INTEGERS
        else random.choice([-1.0, 0, 1], rows.shape, p=[0.49, 0.02, 0.49])
    )
    b = items(data.draw, rows.shape, of_b)
    want = rows.scanned(
        lambda *steps: by_loop(*steps, reverse), a.astype(exact_type(name)), b.astype(exact_type(name))
    )
    arrays = laid_out(data.draw, library, a, of_a), laid_out(data.draw, library, b, of_b)
    options = {"reverse": reverse, "canonical": canonical, **rows.arguments(data.draw, library)}
    got = run(data.draw, library, lambda **out: rowbench.recurrence(*arrays, **options, **out), b.shape, name)
    expect(library, got, want, name)


@given(st.data(), rows(st.integers(0, 70) | st.just(3000)), generators, st.booleans())
def test_a_recurrence_from_states_with_factors_that_broadcast(library, data, rows, random, reverse):
    name = data.draw(st.sampled_from([*floats_of(library), "int32", "int64"]))

    def argument(shape, values):
        """As the call takes it, and in full."""
        if data.draw(st.integers(0, 3)) == 0:
            return values[0], np.full(shape, values[0])
        own = [data.draw(st.sampled_from([size, size, 1])) for size in shape][data.draw(st.integers(0, 1)) :]
        drawn = np.asarray(random.choice(values, own))
        return laid_out(data.draw, library, drawn, name), np.broadcast_to(drawn, shape)

    (a, factors), (initial, states) = (
        argument(rows.shape, [-1, 1]),
        argument(rows.shape_of_results(), [3, -2, 0]),
    )
    b = items(data.draw, rows.shape, name)
    spread = (
        np.expand_dims(states, rows.axis) if rows.offsets is None else states.repeat(np.diff(rows.offsets), 0)
    )
    starts = rows.scanned(directed(np.zeros_like, reverse, True, 1), np.zeros(rows.shape, int))
    terms = (b + factors * spread * starts).astype(exact_type(name))
    want = rows.scanned(lambda *steps: by_loop(*steps, reverse), factors.astype(terms.dtype), terms)
    array, options = laid_out(data.draw, library, b, name), rows.arguments(data.draw, library)
    got = run(
        data.draw,
        library,
        lambda **out: rowbench.recurrence(a, array, initial=initial, reverse=reverse, **options, **out),
        b.shape,
        name,
    )
    expect(library, got, want, name)


@given(
    st.data(),
    rows(),
    generators,
    st.sampled_from([1, 8]),
    st.sampled_from(["float32", "float64"]),
    st.booleans(),
)
def test_a_recurrence_whose_products_leave_the_range_and_come_back(
    library, data, rows, random, stride, name, canonical
):
    a, states = wandering(random, rows, name, stride)
    b = rows.scanned(lambda row: row * (np.arange(row.shape[-1]) == 0), states)
    arrays = library.array(a, name), library.array(b, name)
    expect(
        library,
        rowbench.recurrence(*arrays, canonical=canonical, **rows.arguments(data.draw, library)),
        states,
        name,
    )


@pytest.mark.parametrize("canonical", [False, True])
@pytest.mark.parametrize("shape", [(20_000,), (20_000, 3)])
def test_a_zero_state_outlasts_an_overflowing_product(library, canonical, shape):
    b = np.zeros(shape)
    b[-1] = 1
    arrays = library.array(np.full(shape, 1.05), "float32"), library.array(b, "float32")
    expect(library, rowbench.recurrence(*arrays, 0, canonical=canonical), b, "float32")


@given(st.data(), rows(), generators, st.booleans(), st.booleans())
def test_running_sums_of_probabilities_are_close_and_never_decrease(
    library, data, rows, random, reverse, exclusive
):
    name = data.draw(st.sampled_from(floats_of(library)))
    x, step = library.rounded(random.random(rows.shape) ** 30, name), -1 if reverse else 1
    sums = library.values(
        rowbench.cumsum(
            library.array(x, name), reverse=reverse, exclusive=exclusive, **rows.arguments(data.draw, library)
        )
    )
    assert_array_equal(rows.scanned(lambda row: np.sort(row[..., ::step])[..., ::step], sums), sums)
    if not exclusive:
        want = rows.scanned(lambda row: row[..., ::step].cumsum(-1, "float64")[..., ::step], x)
        assert_allclose(sums, want, rtol={"float64": 1e-13, "float32": 1e-5}.get(name, 8e-3), atol=1e-7)


@st.composite
def operands(draw, count, width, name, index):
    """As SciPy's (values, columns, offsets), with columns that rise, or repeat, or come in any order."""
    random, order = draw(generators), draw(st.sampled_from([np.unique, np.sort, np.asarray]))
    longest = draw(st.sampled_from([1, 4, 40, 4000, 30_000]))
    each_row = [order(random.integers(0, width, random.integers(longest))) for _ in range(count)]
    columns = np.concatenate([np.zeros(0, int), *each_row]).astype(index)
    offsets = np.cumsum([0, *map(len, each_row)]).astype(draw(st.sampled_from(["int32", "int64"])))
    return items(draw, columns.shape, name), columns, offsets


@given(st.data(), st.integers(0, 12), st.sampled_from([1, 30, 5000, 2**31 - 1, 2**40]))
def test_sparse_add(library, data, count, width):
    index = data.draw(st.sampled_from(["int64"] if width > 2**31 else ["int32", "int32", "int64"]))
    own = data.draw(st.sampled_from(library.types))
    names = own, data.draw(st.sampled_from([own] if own in INTEGERS else [own, "float32"]))
    name, parts = (
        library.common_type(*names),
        [data.draw(operands(count, width, each, index)) for each in names],
    )
    both = [
        scipy.sparse.csr_array((values.astype(exact_type(name)), *rest), (count, width)).tocoo()
        for values, *rest in parts
    ]
    # Unlike SciPy's sum of two matrices, its sum of duplicates keeps the entries that come to zero.
    values, row, column = (
        np.concatenate([getattr(each, field) for each in both]) for field in ("data", "row", "col")
    )
    want = scipy.sparse.coo_array((values, (row, column)), (count, width)).tocsr()

    a, b = (
        tuple(
            laid_out(data.draw, library, array, of)
            for array, of in ((offsets, offsets.dtype.name), (columns, index), (values, each))
        )
        for (values, columns, offsets), each in zip(parts, names, strict=True)
    )
    if library.takes_out and data.draw(st.booleans()):
        sizes = (count + 1, index), (len(values), index), (len(values), name)
        out = tuple(laid_out(data.draw, library, np.ones(size, held_as(of)), of) for size, of in sizes)
        assert rowbench.sparse_add(a, b, out=out) is out
        got = out[0], out[1][: want.nnz], out[2][: want.nnz]
    else:
        got = rowbench.sparse_add(a, b)
    for array, expected, of in zip(
        got, (want.indptr, want.indices, want.data), (index, index, name), strict=True
    ):
        expect(library, array, expected, of)


@given(
    st.data(),
    rows(st.integers(1, 40)).filter(lambda rows: rows.offsets is None and 0 not in rows.shape),
    generators,
)
def test_masked_arrays(data, rows, random):
    name = data.draw(st.sampled_from(["int16", "uint8", "float64"]))
    x = np.ma.masked_array(
        items(data.draw, rows.shape, name), random.random(rows.shape) < data.draw(st.sampled_from([0.3, 0.9]))
    )
    axis = rows.axis
    for got, want in (
        (rowbench.cumsum(x, axis), x.cumsum(axis)),
        (rowbench.scan(x.astype("int8"), "product", axis), x.astype("int8").cumprod(axis)),
        *(
            (rowbench.reduce(x, op, axis), getattr(x, op)(axis, keepdims=True).squeeze(axis))
            for op in ("sum", "min", "max")
        ),
    ):
        assert_array_equal(np.ma.getmaskarray(got), np.ma.getmaskarray(want))
        assert_array_equal(np.ma.filled(got, 0), np.ma.filled(want, 0), strict=True)
    # numpy.ma may point at a masked item that ties with the value that it is filled with.
    for op in "min", "max":
        found = np.take_along_axis(x, rowbench.reduce(x, "arg" + op, axis, keepdims=True), axis)
        assert_array_equal(found.filled(7), getattr(x, op)(axis, keepdims=True).filled(7))
    x = np.ma.masked_array(np.nan_to_num(x.data, posinf=1, neginf=1), x.mask)
    for op in "mean", "var":
        assert_allclose(
            rowbench.reduce(x, op, axis, keepdims=True).filled(7),
            getattr(x, op)(axis, keepdims=True).filled(7),
            atol=1e-12,
        )
    assert_allclose(rowbench.softmax(x, axis).sum(axis, keepdims=True).filled(1), 1)
