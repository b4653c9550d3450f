"""Every call, on drawn arrays of every library, against NumPy and SciPy. Types follow the library."""

import numpy as np
import pytest
import scipy.sparse
from drawing import generators, items, laid_out, rows
from hypothesis import given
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
    x, step = items(data.draw, rows.shape, own), -1 if reverse else 1

    def scan(row):
        sums = np.cumsum(row[..., ::step], -1, exact_type(name))
        if exclusive:
            sums = np.concatenate([np.zeros_like(sums[..., :1]), sums[..., :-1]], -1)
        return sums[..., ::step]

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


@given(st.data(), rows(), st.sampled_from(["min", "max"]))
def test_extremes(library, data, rows, op):
    name = data.draw(st.sampled_from(library.types))
    x, where = items(data.draw, rows.shape, name), rows.arguments(data.draw, library)
    array, extreme = laid_out(data.draw, library, x, name), np.minimum if op == "min" else np.maximum
    expect(
        library,
        rowbench.scan(array, op, **where),
        rows.scanned(lambda row: extreme.accumulate(row, -1), x),
        name,
    )
    of_empty_row = extremes_of(name)[op == "min"]
    want = rows.reduced(lambda row: extreme.reduce(row, -1, initial=of_empty_row), x)
    expect(
        library,
        run(data.draw, library, lambda **out: rowbench.reduce(array, op, **where, **out), want.shape, name),
        want,
        name,
    )
    places = rows.reduced(lambda row: row.argmax(-1) if row.shape[-1] else np.full(row.shape[:-1], -1), x)
    expect(library, rowbench.reduce(array, "argmax", **where), places, "int64")


@given(st.data(), rows())
def test_logsumexp(library, data, rows):
    name = data.draw(st.sampled_from([name for name in library.types if name not in INTEGERS]))
    x = items(data.draw, rows.shape, name) * data.draw(st.sampled_from([1, 1024]))
    array, where = laid_out(data.draw, library, x, name), rows.arguments(data.draw, library)
    error = {"float64": 1e-11, "float32": 2e-5, "float16": 1e-3, "bfloat16": 8e-3}[name]
    wide = x.astype("float64")
    for got, want in (
        (
            rowbench.scan(array, "logsumexp", **where),
            rows.scanned(lambda row: np.logaddexp.accumulate(row, -1), wide),
        ),
        (
            rowbench.reduce(array, "logsumexp", **where),
            rows.reduced(lambda row: np.logaddexp.reduce(row, -1), wide),
        ),
    ):
        assert (library.type_of(got), tuple(got.shape)) == (name, want.shape)
        assert_allclose(library.values(got), want, rtol=error, atol=error)


def wandering(random, rows, name, stride):
    """Powers of two that wander over the type's range, as the running products of the factors beside them."""
    reach = {"float16": 7, "float64": 1000}.get(name, 120)
    walk = rows.scanned(
        lambda row: row.cumsum(-1), random.integers(-reach // 4, reach // 2, rows.shape) // stride
    )
    exponents = abs(walk % (4 * reach) - 2 * reach) - reach
    steps = rows.scanned(lambda row: np.diff(row, axis=-1, prepend=0), exponents)
    return np.ldexp(1.0, steps), np.ldexp(1.0, exponents)


@given(st.data(), rows(), generators, st.sampled_from([1, 8]))
def test_products(library, data, rows, random, stride):
    own, name, names_type = draw_types(data.draw, library)
    if own in INTEGERS:
        x = items(data.draw, rows.shape, own) | (own == "bool" or data.draw(st.integers(0, 1)))
    else:
        x = wandering(random, rows, own, stride)[0] * np.where(
            random.random(rows.shape) < 1e-3, 0, random.choice([-1, 1], rows.shape)
        )
    array, where = laid_out(data.draw, library, x, own), rows.arguments(data.draw, library)
    got = run(
        data.draw,
        library,
        lambda **more: rowbench.scan(array, "product", **where, **more),
        x.shape,
        name,
        names_type,
    )
    expect(library, got, rows.scanned(lambda row: np.cumprod(row, -1, exact_type(name)), x), name)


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
    name = data.draw(st.sampled_from([name for name in library.types if name not in INTEGERS]))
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
def operands(draw, count, width, name):
    """As SciPy's (values, columns, offsets), with columns that rise, or repeat, or come in any order."""
    random, order = draw(generators), draw(st.sampled_from([np.unique, np.sort, np.asarray]))
    longest = draw(st.sampled_from([1, 4, 40, 4000]))
    each_row = [order(random.integers(0, width, random.integers(longest))) for _ in range(count)]
    columns = np.concatenate([[], *each_row]).astype("int32")
    offsets = np.cumsum([0, *map(len, each_row)]).astype(draw(st.sampled_from(["int32", "int64"])))
    return items(draw, columns.shape, name), columns, offsets


@given(st.data(), st.integers(0, 12), st.sampled_from([1, 30, 5000, 2**31 - 1]))
def test_sparse_add(library, data, count, width):
    own = data.draw(st.sampled_from(library.types))
    names = own, data.draw(st.sampled_from([own] if own in INTEGERS else [own, "float32"]))
    name, parts = library.common_type(*names), [data.draw(operands(count, width, each)) for each in names]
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
            for array, of in ((offsets, offsets.dtype.name), (columns, "int32"), (values, each))
        )
        for (values, columns, offsets), each in zip(parts, names, strict=True)
    )
    if library.takes_out and data.draw(st.booleans()):
        sizes = (count + 1, "int32"), (len(values), "int32"), (len(values), name)
        out = tuple(laid_out(data.draw, library, np.ones(size, held_as(of)), of) for size, of in sizes)
        assert rowbench.sparse_add(a, b, out=out) is out
        got = out[0], out[1][: want.nnz], out[2][: want.nnz]
    else:
        got = rowbench.sparse_add(a, b)
    for array, expected, of in zip(
        got, (want.indptr, want.indices, want.data), ("int32", "int32", name), strict=True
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
            for op in ("sum", "min", "max", "argmax")
        ),
    ):
        assert_array_equal(np.ma.getmaskarray(got), np.ma.getmaskarray(want))
        assert_array_equal(np.ma.filled(got, 0), np.ma.filled(want, 0), strict=True)
