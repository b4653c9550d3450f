"""Every call's derivatives, against those that PyTorch works out for its own calls on each row."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest
from drawing import generators, laid_out, rows
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from libraries import Torch

import rowbench

torch = pytest.importorskip("torch")
assert_close = torch.testing.assert_close


def steps(a, b, state=None):
    h = []
    for factor, term in zip(a.unbind(-1), b.unbind(-1), strict=True):
        h.append(state := term if state is None else factor * state + term)
    return torch.stack(h, -1)


def after(start, scan):
    return lambda x: torch.cat([torch.full_like(x[..., :1], start), scan(x)[..., :-1]], -1)


def scan(op, **options):
    return partial(rowbench.scan, op=op, **options)


def seeded(a, b, initial, **options):
    return rowbench.recurrence(a, b, initial=initial, **options)


# Ours, PyTorch's along the last axis, and the number of inputs.
SCANS = {
    "cumsum": (rowbench.cumsum, lambda x: x.cumsum(-1), 1),
    "exclusive_sum": (scan("sum", exclusive=True), after(0, lambda x: x.cumsum(-1)), 1),
    "cumprod": (scan("product"), lambda x: x.cumprod(-1), 1),
    "exclusive_product": (scan("product", exclusive=True), after(1, lambda x: x.cumprod(-1)), 1),
    "cummax": (scan("max"), lambda x: x.cummax(-1).values, 1),
    "cummin": (scan("min"), lambda x: x.cummin(-1).values, 1),
    "logcumsumexp": (scan("logsumexp"), lambda x: x.logcumsumexp(-1), 1),
    "recurrence": (rowbench.recurrence, steps, 2),
    "seeded": (seeded, steps, 3),
}
REDUCTIONS = {
    op: (partial(rowbench.reduce, op=op), theirs, 1)
    for op, theirs in {
        "sum": lambda x: x.sum(-1),
        "sum_squares": lambda x: x.square().sum(-1),
        "mean": lambda x: x.mean(-1),
        "var": lambda x: x.var(-1, correction=0),
        "max": lambda x: x.amax(-1),
        "min": lambda x: x.amin(-1),
        "logsumexp": lambda x: x.logsumexp(-1),
    }.items()
}
CALLS = (
    SCANS
    | REDUCTIONS
    | {
        "softmax": (rowbench.softmax, lambda x: x.softmax(-1), 1),
        "log_softmax": (rowbench.log_softmax, lambda x: x.log_softmax(-1), 1),
        "rms_norm": (
            partial(rowbench.rms_norm, eps=0.1),
            lambda x: torch.rms_norm(x, x.shape[-1:], eps=0.1),
            1,
        ),
    }
)
each_call = pytest.mark.parametrize("name", CALLS)


def row_by_row(name, rows, reverse, *inputs):
    items, states = [each.movedim(rows.axis, -1) for each in inputs[:2]], inputs[2:]

    def on_row(parts, *state):
        if not reverse:
            return CALLS[name][1](*parts, *state)
        return CALLS[name][1](*(each.flip(-1) for each in parts), *state).flip(-1)

    if rows.offsets is None:
        result = on_row(items, *states)
        return result if name in REDUCTIONS else result.movedim(-1, rows.axis)
    results = [
        on_row([each[..., i:j] for each in items], *(each[row] for each in states))
        for row, (i, j) in enumerate(pairwise(rows.offsets))
        if i < j
    ]
    return torch.stack(results) if name in REDUCTIONS else torch.cat(results, -1).movedim(-1, 0)


def problem(draw, device, name, rows, values, of_type="float64"):
    """Our function, PyTorch's, and inputs. Ours leaves out the results of empty rows."""
    assume(0 not in rows.shape)
    library, reverse = Torch(device), name in SCANS and draw(st.booleans())
    options = rows.arguments(draw, library) | ({"reverse": reverse} if name in SCANS else {})
    if name in ("cumsum", "recurrence", "sum", "softmax", "rms_norm"):
        options["canonical"] = draw(st.booleans())
    shapes = [rows.shape, rows.shape, rows.shape_of_results()][: CALLS[name][2]]
    inputs = [
        laid_out(draw, library, np.asarray(values(shape)), of_type).requires_grad_() for shape in shapes
    ]
    kept = (
        np.flatnonzero(np.diff(rows.offsets)).tolist()
        if name in REDUCTIONS and rows.offsets is not None
        else ...
    )
    return (
        lambda *own: CALLS[name][0](*own, **options)[kept],
        partial(row_by_row, name, rows, reverse),
        inputs,
    )


def small_rows():
    return rows(st.integers(0, 4), wide=False)


@each_call
@settings(max_examples=40)
@given(
    st.data(),
    rows(st.integers(0, 40) | st.just(300)),
    generators,
    st.sampled_from(["float64", "float32", "bfloat16", "float16"]),
)
def test_gradients(device, name, data, rows, random, of_type):
    """The values have ties and zeros."""
    ours, theirs, inputs = problem(
        data.draw, device, name, rows, partial(random.choice, [-1, -0.5, 0, 0.75, 1, 1, 1, 1]), of_type
    )
    wide = [each.detach().double().requires_grad_() for each in inputs]
    got, want = ours(*inputs), theirs(*wide)
    of_result = Torch(device).array(random.integers(-3, 4, want.shape), of_type)
    error = 1e-11 if of_type == "float64" else 4 * torch.finfo(got.dtype).eps + 1e-5
    expected = torch.autograd.grad(want, wide, of_result.double(), materialize_grads=True)
    for own, right in zip(torch.autograd.grad(got, inputs, of_result), expected, strict=True):
        assert_close(own.double(), right, rtol=0, atol=error * max(right.abs().max().item(), 3))


@each_call
@settings(max_examples=8)
@given(st.data(), small_rows(), generators)
def test_derivatives_agree_with_differences(device, name, data, rows, random):
    ours, _, inputs = problem(data.draw, device, name, rows, lambda shape: random.normal(size=shape))
    assert torch.autograd.gradcheck(ours, inputs, check_forward_ad=True, fast_mode=True, nondet_tol=1e-12)
    assert torch.autograd.gradgradcheck(
        ours, inputs, check_fwd_over_rev=True, fast_mode=True, nondet_tol=1e-12
    )


@each_call
@settings(max_examples=8)
@given(st.data(), small_rows(), generators)
def test_torch_func(device, name, data, rows, random):
    ours, theirs, inputs = problem(data.draw, device, name, rows, lambda shape: random.normal(size=shape))
    jacobians = torch.autograd.functional.jacobian(theirs, (*inputs,))
    for jacobian in torch.func.jacrev, torch.func.jacfwd:
        assert_close(jacobian(ours, (*range(len(inputs)),))(*inputs), jacobians)
    *others, last = inputs
    dim = data.draw(st.integers(0, last.ndim))
    got = torch.vmap(partial(ours, *others), dim)(torch.stack([last, -last], dim))
    assert_close(got, torch.stack([theirs(*others, last), theirs(*others, -last)]))


def test_vmap_over_offsets(device):
    x, offsets = torch.arange(4.0, device=device), torch.tensor([[0, 1, 4], [0, 3, 4]], device=device)
    assert torch.vmap(lambda own: rowbench.reduce(x, offsets=own))(offsets).tolist() == [[0, 6], [3, 3]]


@pytest.mark.parametrize("ragged", [False, True])
def test_compiled_gradients(device, ragged):
    offsets = torch.tensor([0, 2, 9], device=device) if ragged else None

    def model(a, b, state):
        total = 0
        for call, _, count in CALLS.values():
            total = total + call(*(a, b, state)[:count], axis=0, offsets=offsets).square().sum()
        return (
            total
            + rowbench.recurrence(0.5, b, initial=1).sum()
            + rowbench.reduce(a, axis=None, keepdims=True).sum()
        )

    shapes = (9, 3), (9, 3), (2, 3) if ragged else (3,)
    inputs = [torch.randn(shape, dtype=torch.float64, device=device, requires_grad=True) for shape in shapes]
    compiled = torch.compile(model, fullgraph=True, backend="aot_eager")
    assert_close(torch.autograd.grad(compiled(*inputs), inputs), torch.autograd.grad(model(*inputs), inputs))


@settings(max_examples=20)
@given(generators, st.sampled_from(["int32", "int64"]))
def test_sparse_add(device, random, index):
    library, lengths = Torch(device), random.integers(0, 5, (2, 3))
    rows = [
        (library.array(np.cumsum([0, *each])), library.array(random.integers(0, 4, each.sum()), index))
        for each in lengths
    ]
    values = [library.array(random.normal(size=each.sum())).requires_grad_() for each in lengths]

    def add(a, b):
        return rowbench.sparse_add((*rows[0], a), (*rows[1], b))[2]

    assert torch.autograd.gradcheck(add, values, check_forward_ad=True)
