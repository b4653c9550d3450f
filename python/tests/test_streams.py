"""What only a GPU shows: other libraries' streams, graphs, and errors that come later."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rowbench

cupy = pytest.importorskip("cupy")


def test_jax_keeps_a_temporary_until_the_kernel_has_read_it():
    jnp = pytest.importorskip("jax.numpy")
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin() { for (auto end = clock64() + 50000000; clock64() < end;); }',
        "spin",
    )
    x = jnp.ones((64, 4096), "float32")
    for _ in range(10):
        with cupy.cuda.Stream(non_blocking=True):
            spin((1,), (1,), ())
            sums = rowbench.reduce(x * 2)
            in_its_place = [(x * 7).block_until_ready() for _ in range(3)]
        assert_array_equal(sums, 8192)
        del in_its_place


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_cupy_captures_a_call_whose_temporaries_are_not_lent_again(dtype):
    with cupy.cuda.Stream(non_blocking=True) as stream:
        x, offsets = cupy.zeros(1 << 21, dtype), cupy.array([0, 5, 1 << 21])
        rowbench.cumsum(x, offsets=offsets)
        stream.begin_capture()
        sums = rowbench.cumsum(x, offsets=offsets)
        graph = stream.end_capture()
        others = [cupy.full(1 << size, 7, "uint8") for size in range(8, 25)]
        x.fill(1)
        graph.launch(stream)
        assert_array_equal(sums.get(), np.r_[1:6, 1 : len(x) - 4])
        assert all((each == 7).all() for each in others)


def test_a_graph_captures_a_sparse_sum():
    with cupy.cuda.Stream(non_blocking=True) as stream:
        a = cupy.array([0, 2]), cupy.array([0, 2], "int32"), cupy.zeros(2)
        out = cupy.empty(2, "int32"), cupy.empty(4, "int32"), cupy.empty(4)
        stream.begin_capture()
        rowbench.sparse_add(a, a, out=out)
        graph = stream.end_capture()
        a[2].fill(3)
        graph.launch(stream)
        assert [out[0].tolist(), out[1][:2].tolist(), out[2][:2].tolist()] == [[0, 2], [0, 2], [6, 6]]


BAD_OFFSETS = "offsets must run from 0 to the number of items"
CUPY = "from cupy import array, ones, cuda; wait = cuda.Device().synchronize"
TORCH = """import torch; torch.set_default_device('cuda')
from torch import ones, tensor as array; wait = torch.cuda.synchronize"""


@pytest.mark.parametrize(
    ("imports", "call", "cause"),
    [
        (CUPY, "cumsum(ones(6), offsets=array([0, 2, 4]))", BAD_OFFSETS),
        (CUPY, "reduce(ones(6), offsets=array([1, 6]))", BAD_OFFSETS),
        (CUPY, "reduce(ones(6), offsets=array([0] * 9000 + [2**30, 6], 'int32'))", BAD_OFFSETS),
        (CUPY, "recurrence(ones(6), ones(6), offsets=array([0, -9, 6], 'int32'))", BAD_OFFSETS),
        (CUPY, "sparse_add(*[(array([0, 9]), ones(1, 'int32'), ones(1))] * 2)", BAD_OFFSETS),
        (TORCH, "cumsum(ones(6, requires_grad=True), offsets=array([0, 2, 4]))", BAD_OFFSETS),
        (
            CUPY,
            """a = array([0, 2]), array([2, 0], 'int32'), ones(2)
out = ones(2, 'int32'), ones(4, 'int32'), ones(4)
with cuda.Stream() as stream:
    stream.begin_capture(); sparse_add(a, a, out=out); stream.end_capture().launch(stream)""",
            "columns must rise within each row",
        ),
    ],
)
def test_bad_input_fails_by_the_next_synchronisation(imports, call, cause):
    """The failure spoils its process."""
    program = f"{imports}\nfrom rowbench import *\n{call}\nwait()"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.returncode == 1
    assert cause in run.stderr
    assert "device-side assert" in run.stderr
