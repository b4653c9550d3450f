"""Whatever watches PyTorch's calls sees ours, and gets the right values or an error."""

import pytest

import rowbench

torch = pytest.importorskip("torch")

from torch._subclasses import FakeTensorMode  # noqa: E402
from torch.autograd import forward_ad  # noqa: E402
from torch.fx.experimental.proxy_tensor import make_fx  # noqa: E402
from torch.testing import assert_close  # noqa: E402


def ours(x):
    return rowbench.cumsum(x) + rowbench.recurrence(torch.ones_like(x), x) + rowbench.reduce(x, "max", 0)


def theirs(x):
    return 2 * x.cumsum(-1) + x.amax(0)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    "trace",
    [
        torch.jit.trace,
        lambda function, x: make_fx(function)(x),
        lambda function, x: make_fx(function, tracing_mode="symbolic")(x),
        lambda function, x: make_fx(function, pre_dispatch=True)(x),
        lambda function, x: torch.export.export(
            type("Model", (torch.nn.Module,), {"forward": lambda _, x: function(x)})(), (x,)
        ).module(),
    ],
)
def test_a_trace_computes_on_new_values(device, trace):
    traced, x = trace(ours, torch.zeros(3, 9, device=device)), torch.randn(3, 9, device=device)
    assert_close(traced(x), theirs(x))


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::torch.jit.TracerWarning")
def test_a_trace_of_a_sparse_sum_counts_the_new_entries(device):
    offsets, values = torch.tensor([0, 2], device=device), torch.ones(2, device=device)
    columns = [torch.tensor(each, dtype=torch.int32, device=device) for each in ([0, 1], [2, 1])]

    def add(left, right):
        return rowbench.sparse_add((offsets, left, values), (offsets, right, values))[2]

    assert torch.jit.trace(add, (columns[0], columns[0].clone()))(*columns).tolist() == [1, 2, 1]


def test_a_tangent_passes_through_a_call_and_through_its_trace(device):
    def model(x):
        return rowbench.cumsum(x) + x

    x = torch.ones(3, device=device)
    for function in model, make_fx(model)(x):
        with forward_ad.dual_level():
            assert forward_ad.unpack_dual(function(forward_ad.make_dual(x, x))).tangent.tolist() == [2, 3, 4]
    assert torch.func.jvp(model, (x,), (x,))[1].tolist() == [2, 3, 4]
    assert torch.func.grad(lambda x: model(x).sum())(x).tolist() == [4, 3, 2]


def test_tensors_without_memory_give_shapes_or_zeros_or_an_error(device):
    with FakeTensorMode():
        fake = torch.empty(4, 5, dtype=torch.int16, device=device)
    for x in fake, torch.empty(4, 5, dtype=torch.int16, device="meta"):
        sums = rowbench.reduce(x, axis=0)
        assert (type(sums), sums.shape, sums.dtype, sums.device) == (type(x), (5,), torch.int64, x.device)
    assert rowbench.cumsum(torch._efficientzerotensor(3, device=device)).tolist() == [0, 0, 0]
    whole = torch.ones(9, device=device)
    views = whole, whole[3:], whole[::2]
    whole.untyped_storage().resize_(0)
    for freed in views:
        for call in rowbench.cumsum, lambda x: rowbench.cumsum(x, dtype=torch.float64):
            with pytest.raises(ValueError, match="has no memory"):
                call(freed)
        with pytest.raises(ValueError, match="has no memory"):
            rowbench.cumsum(torch.ones(len(freed), device=device), out=freed)
    with pytest.raises(RuntimeError, match="storage"):
        rowbench.cumsum(torch.eye(3, device=device).to_sparse())


def test_a_distributed_tensor_is_an_error():
    from torch import distributed
    from torch.distributed.tensor import Replicate, distribute_tensor, init_device_mesh
    from torch.testing._internal.distributed.fake_pg import FakeStore

    distributed.init_process_group("fake", store=FakeStore(), rank=0, world_size=1)
    try:
        x = distribute_tensor(torch.ones(4), init_device_mesh("cpu", (1,)), [Replicate()])
        with pytest.raises(RuntimeError, match=r"rowbench\W+run"):
            rowbench.cumsum(x)
    finally:
        distributed.destroy_process_group()


@pytest.mark.parametrize("ragged", [False, True])
@pytest.mark.parametrize(
    ("primitive", "variant", "count", "has_gradient"),
    [
        ("scan", "inclusive_sum", 1, True),
        ("scan", "reverse_exclusive_sum", 1, True),
        ("scan", "logcumsumexp", 1, True),
        ("tuple_scan", "recurrence", 2, True),
        ("transform_reduce", "sum_squares", 1, True),
        ("normalize", "softmax", 1, True),
        ("transform_reduce", "argmax", 1, False),
    ],
)
def test_the_operator_passes_opcheck(device, ragged, primitive, variant, count, has_gradient):
    rowbench.cumsum(torch.ones(1))  # The first call registers it.
    inputs = [
        torch.randn(7, device=device) if ragged else torch.randn(5, 7, device=device).T for _ in range(count)
    ]
    offsets = [torch.tensor([0, 3, 3, 7], device=device)] * ragged
    arguments = [each.requires_grad_(has_gradient) for each in inputs], offsets, primitive, variant, 0, False
    assert set(torch.library.opcheck(torch.ops.rowbench.run.default, arguments).values()) == {"SUCCESS"}


def test_the_operator_refuses_a_task_of_an_old_graph():
    rowbench.cumsum(x := torch.ones(1))
    with pytest.raises(ValueError, match="export the graph again"):
        torch.ops.rowbench.run([x, x], [], "tuple_scan", "inclusive_affine_soa", 0, False)


def test_the_sparse_operator_passes_opcheck(device):
    rowbench.cumsum(torch.ones(1))
    left, right = torch.tensor([[2, 0], [1, 3]], dtype=torch.int32, device=device)
    values, offsets = torch.randn(2, device=device), torch.tensor([0, 2], device=device)
    arguments = [left, values, right, values], [offsets, offsets], "sparse_sum", "add", 0, False
    assert set(torch.library.opcheck(torch.ops.rowbench.run.default, arguments).values()) == {"SUCCESS"}


def test_inductor_may_pad_and_reorder_the_inputs(device):
    def model(x, cumsum):
        counts = cumsum(x > 0, 0)
        return cumsum(x.softmax(-1), -1) + cumsum(x.T * 2, -1).T + counts

    compiled = torch.compile(model, fullgraph=True)
    x = torch.randn(64, 2049, device=device, requires_grad=True)
    got, want = compiled(x, rowbench.cumsum), model(x, torch.cumsum)
    assert_close(got, want, rtol=1e-4, atol=1e-4)
    weights = torch.randn_like(x)
    assert_close(*(torch.autograd.grad(each, x, weights) for each in (got, want)), rtol=1e-4, atol=1e-4)
