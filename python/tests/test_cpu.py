"""The CPU's threads and instruction sets."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.special

import rowbench

LARGE_CALLS = """
import numpy as np, rowbench
from hashlib import sha1
random = np.random.default_rng(1)
ragged = (2_000_000,), [0, 5, 1_900_000, 2_000_000]
for shape, offsets in ((3_000_017,), None), ((70_001, 37), None), ragged:
    x, rows = random.random(shape, "f4"), {"axis": 0, "offsets": offsets and np.array(offsets)}
    results = [rowbench.scan(x, op, reverse=True, **rows) for op in ("sum", "min", "logsumexp")]
    results += [rowbench.reduce(x, op, **rows) for op in ("sum", "argmax", "var")]
    results += [rowbench.cumsum(x, exclusive=True, canonical=True, **rows), rowbench.softmax(x, **rows)]
    print(*(sha1(each).hexdigest() for each in results))
    if not offsets:
        np.testing.assert_allclose(results[0], x[::-1].cumsum(0, "f8")[::-1], rtol=2e-6)
"""


def python(*arguments, **environment):
    run = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def test_threads_that_share_a_row_get_the_bits_that_one_would():
    assert python("-c", LARGE_CALLS, OMP_NUM_THREADS="1") == python("-c", LARGE_CALLS, OMP_NUM_THREADS="5")


def test_a_forked_child_has_threads_too():
    program = """
import os, signal, numpy as np, rowbench
x = np.ones(1 << 21)
rowbench.reduce(x)
if os.fork() == 0:
    signal.alarm(60)
    print(rowbench.reduce(x))
else:
    os.wait()
"""
    assert python("-c", program, OMP_NUM_THREADS="3") == "2097152.0\n"


@pytest.mark.parametrize("instructions", ["avx2", "baseline"])
def test_narrower_vectors(instructions):
    tests = Path(__file__).with_name("test_generated.py")
    assert " passed" in python(
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        tests,
        "-k",
        "numpy",
        ROWBENCH_CPU=instructions,
        SHARD="1/1",
    )


def test_an_unknown_instruction_set_is_refused():
    with pytest.raises(AssertionError, match="ValueError: ROWBENCH_CPU is 'sse'"):
        python("-c", "import numpy, rowbench; rowbench.cumsum(numpy.ones(1))", ROWBENCH_CPU="sse")


@pytest.mark.parametrize("shape", [(16384,), (16385,), (1024, 16), (1025, 16), (1024, 17), (4096, 3)])
def test_short_floats_are_normalised_on_both_sides_of_what_the_stack_holds(shape):
    x = np.random.default_rng(1).uniform(-1, 1, shape).astype("f2")
    expected = scipy.special.softmax(x.astype("f8"), 0)
    np.testing.assert_allclose(rowbench.softmax(x, 0), expected, rtol=2**-10, atol=2**-24)
