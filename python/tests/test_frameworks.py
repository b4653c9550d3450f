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
    assert_close(rowbench.sparse_add(a, b), a + b)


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


@needs_gpu
@pytest.mark.parametrize("call", [rowbench.cumsum, rowbench.softmax, rowbench.log_softmax])
def test_autocast_gives_pytorchs_types(call):
    x = torch.ones(3, dtype=torch.bfloat16, device="cuda")
    with torch.autocast("cuda"):
        assert_close(call(x), getattr(x, call.__name__)(0))
        assert_close(rowbench.reduce(x), x.sum())
        assert_close(rowbench.reduce(x, "mean"), x.mean())


def test_a_number_as_a_factor_is_not_rounded_to_16_bits():
    h = rowbench.recurrence(0.999, torch.ones(9000, dtype=torch.bfloat16))
    assert_close(h[-1], torch.tensor(1000, dtype=torch.bfloat16))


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


def test_jax_has_bfloat16_too():
    sums = rowbench.cumsum(jax.numpy.ones(300, "bfloat16"))
    assert (sums.dtype, sums[-1]) == ("bfloat16", 300)


@pytest.mark.parametrize("transform", [jax.jit, jax.grad, jax.vmap])
def test_jax_is_told_that_it_cannot_trace(transform):
    with pytest.raises(TypeError, match=r"cannot run under jax\.jit"):
        transform(rowbench.reduce)(jax.numpy.ones((2, 2)))


def test_libraries_are_not_mixed():
    with pytest.raises(TypeError, match="another a ndarray"):
        rowbench.recurrence(np.ones(3, "f4"), torch.ones(3))
    with pytest.raises(TypeError, match="another a Tensor"):
        rowbench.recurrence(torch.ones(3), np.ones(3, "f4"))
