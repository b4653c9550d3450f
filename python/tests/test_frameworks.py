import numpy as np
import pytest

import rowbench

jax, torch = pytest.importorskip("jax"), pytest.importorskip("torch")
assert_close = torch.testing.assert_close

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])


@needs_gpu
def test_canonical_bits_are_the_same_on_both_devices():
    a, b = torch.rand(3, 70_001), torch.randn(3, 70_001)
    for call in rowbench.recurrence, lambda _, x, **order: rowbench.cumsum(x, **order):
        assert torch.equal(call(a.cuda(), b.cuda(), canonical=True).cpu(), call(a, b, canonical=True))


@on_each_device
def test_sparse_tensors(device):
    a, b = (torch.rand(9, 20, device=device).sub(0.7).relu().to_sparse_csr() for _ in range(2))
    parts = [(m.crow_indices().int(), m.col_indices().int(), m.values()) for m in (a, b, a + b)]
    assert_close(rowbench.sparse_add(*parts[:2]), parts[2])


def test_a_lazily_negated_view_keeps_its_sign():
    def minus_one():
        view = torch.complex(torch.ones(1), torch.ones(1)).conj().imag
        assert view.is_neg()
        return view

    assert rowbench.cumsum(minus_one()).item() == -1
    assert rowbench.cumsum(torch.full((1,), 5.0), out=minus_one()).item() == 5


def test_out_takes_a_result_that_has_a_gradient():
    a, b, out = torch.full((3,), 2.0), torch.ones(3, requires_grad=True), torch.empty(3)
    assert rowbench.recurrence(a, b, out=out) is out
    out.sum().backward()
    assert (out.tolist(), b.grad.tolist()) == ([1, 3, 7], [7, 3, 1])


@pytest.mark.parametrize("ones", [np.ones, torch.ones, jax.numpy.ones])
def test_a_second_argument_must_be_an_array(ones):
    with pytest.raises(TypeError, match="a NoneType"):
        rowbench.recurrence(ones(3), None)


def test_a_reduction_of_one_row_has_no_axes():
    assert_close(rowbench.reduce(torch.ones(3)), torch.tensor(3.0))


def test_a_missing_gradient_is_an_error():
    with pytest.raises(NotImplementedError, match="inclusive_max has no gradient"):
        rowbench.scan(torch.ones(3, requires_grad=True), "max").sum().backward()


def test_autograd_sees_that_out_was_written():
    saved = torch.ones(3)
    product = torch.ones(3, requires_grad=True) * saved
    rowbench.cumsum(saved, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.sum().backward()


@on_each_device
def test_compiles_as_one_graph(device):
    def model(a, b):
        return rowbench.cumsum(rowbench.recurrence(a.sigmoid(), b) * 2).square().sum()

    compiled = torch.compile(model, fullgraph=True)
    for length in 8, 11:
        inputs = [torch.randn(3, length, device=device, requires_grad=True) for _ in range(2)]
        assert_close(
            torch.autograd.grad(compiled(*inputs), inputs), torch.autograd.grad(model(*inputs), inputs)
        )


@needs_gpu
def test_is_captured_on_the_current_stream():
    x = torch.zeros(2, 1 << 20, device="cuda")
    rowbench.cumsum(x)
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
        sums = rowbench.cumsum(x)
    x.fill_(1)
    graph.replay()
    assert_close(sums, x.cumsum(1), rtol=0, atol=0)


def test_another_librarys_arrays_come_back_as_its_own():
    x = jax.numpy.arange(12.0).reshape(3, 4)
    sums = rowbench.cumsum(x)
    assert isinstance(sums, jax.Array)
    np.testing.assert_array_equal(sums, x.cumsum(1))
    with pytest.raises(TypeError, match="out needs"):
        rowbench.cumsum(x, out=x)


def test_libraries_are_not_mixed():
    with pytest.raises(TypeError, match="another a ndarray"):
        rowbench.recurrence(torch.ones(3), np.ones(3, "f4"))
    with pytest.raises(TypeError, match="another a Tensor"):
        rowbench.recurrence(np.ones(3, "f4"), torch.ones(3))
