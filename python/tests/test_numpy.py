import mmap
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
import scipy.special
from numpy.testing import assert_allclose, assert_array_equal

import rowbench

random = np.random.default_rng(1)


def whole(shape, dtype="f4"):
    return random.integers(-3, 4, shape).astype(dtype)


def assert_same(got, want):
    assert type(got) is np.ndarray
    assert_array_equal(got, want, strict=True)


def test_sums_of_narrow_integers_widen_unless_told_otherwise():
    x = np.array([20000, 20000], "i2")
    assert_same(rowbench.cumsum(x), np.array([20000, 40000]))
    assert_same(rowbench.cumsum(x, dtype="i2"), np.array([20000, -25536], "i2"))
    assert_same(rowbench.cumsum(x, out=np.empty(2, "f4")), np.array([20000, 40000], "f4"))
    assert_allclose(rowbench.reduce(x, "logsumexp"), scipy.special.logsumexp(x.astype("f8")))


def test_arrays_as_files_and_broadcasts_give_them():
    unaligned = np.frombuffer(b"\0" + np.arange(4.0).tobytes(), "f8", 4, 1)
    for x in unaligned, np.arange(4.0).astype(">f8"), np.broadcast_to(np.arange(4.0), (3, 4)):
        assert_same(rowbench.cumsum(x), x.cumsum(-1))
    assert_same(rowbench.reduce(unaligned, offsets=np.array([0, 3, 4], "u1")), np.array([3.0, 3.0]))


def test_out_is_returned_and_may_be_the_input():
    x = whole((5, 40, 3))
    b, want = x.copy(), x.cumsum(1)
    assert rowbench.recurrence(np.ones_like(x), b, 1, out=b) is b
    assert rowbench.cumsum(x, 1, out=x) is x
    assert_same(x, want)
    assert_same(b, want)


def test_the_canonical_order_groups_by_32():
    x = random.random((3, 96), "f4")
    within = x.reshape(3, 3, 32).cumsum(2)
    within[:, 1:] += within[:, :2, -1:].cumsum(1)
    assert_same(rowbench.cumsum(x, canonical=True), within.reshape(3, 96))
    assert_same(rowbench.reduce(x.T.copy(), axis=0, canonical=True), within[:, -1, -1])
    assert not np.array_equal(rowbench.cumsum(x), within.reshape(3, 96))


def test_sparse_add():
    a, b = (scipy.sparse.random(20, 30, 0.2, "csr", random_state=seed) for seed in (1, 2))
    parts = [(m.indptr, m.indices, m.data) for m in (a, b, a + b)]
    for got, want in zip(rowbench.sparse_add(*parts[:2]), parts[2], strict=True):
        assert_same(got, want)
    out = np.empty(21, "i4"), np.empty(a.nnz + b.nnz, "i4"), np.empty(a.nnz + b.nnz)
    assert rowbench.sparse_add(*parts[:2], out=out) is out
    assert_same(out[2][: out[0][-1]], parts[2][2])


@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
def test_sparse_matrices_come_back_in_kind(kind):
    a, b = (kind(scipy.sparse.random(20, 20, 0.2, random_state=seed)) for seed in (1, 2))
    total = rowbench.sparse_add(a @ b, b)
    assert type(total) is kind
    total.check_format()
    assert_same(total.toarray(), (a @ b + b).toarray())


def test_sparse_add_sorts_and_combines_columns():
    a = np.array([0, 3]), np.array([2, 0, 2], "i4"), np.array([1.0, 2, 4])
    b = np.array([0, 2]), np.array([0, 2], "i4"), np.array([10.0, 20])
    assert [each.tolist() for each in rowbench.sparse_add(a, b)] == [[0, 2], [0, 2], [12, 25]]


def test_leaves_the_heap_free_to_shrink():
    def resident_pages():
        return int(Path("/proc/self/statm").read_text().split()[1])

    rowbench.cumsum(whole((3, 4)), 0)
    large = np.ones(1 << 25)
    with_it = resident_pages()
    del large
    assert (with_it - resident_pages()) * mmap.PAGESIZE > 1 << 27


X, FLAT = np.ones((4, 6), "f4"), np.ones(6, "f4")
CSR = np.array([0, 6]), np.arange(6, dtype="i4"), FLAT
EYE = scipy.sparse.csr_array(np.eye(3))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: rowbench.cumsum([1, 2]), TypeError, "a list is no DLPack array"),
        (lambda: rowbench.cumsum(X.astype("c8")), TypeError, "for complex64; it has"),
        (lambda: rowbench.scan(X, "logsumexp", dtype="i4"), TypeError, "for int32; it has bfloat16"),
        (lambda: rowbench.recurrence(X, np.ma.masked_less(X, 0)), TypeError, "may be masked"),
        (lambda: rowbench.cumsum(np.ma.masked_less(X, 0), out=X), TypeError, "may be masked"),
        (lambda: rowbench.cumsum(np.array(1.0)), ValueError, "at least one axis"),
        (lambda: rowbench.cumsum(X, 2), ValueError, "has no axis 2"),
        (lambda: rowbench.scan(X, "mean"), ValueError, "the choices are sum, max"),
        (lambda: rowbench.recurrence(1, X, initial=FLAT), ValueError, r"does not broadcast to \[4\]"),
        (lambda: rowbench.sparse_add(EYE, EYE[1:]), ValueError, "have the shapes"),
        (lambda: rowbench.sparse_add(EYE, EYE.tocsc()), TypeError, "b must be a CSR matrix"),
        (lambda: rowbench.scan(X, "max", canonical=True), NotImplementedError, "no canonical CPU kernel"),
        (
            lambda: rowbench.cumsum(X, out=X.astype("i8")),
            TypeError,
            "out has the type int64, and must have float32",
        ),
        (lambda: rowbench.reduce(X, out=FLAT), ValueError, r"out has the shape \[6\], and must have \[4\]"),
        (lambda: rowbench.cumsum(FLAT, out=np.broadcast_to(FLAT, 6)), ValueError, "read-only"),
        (lambda: rowbench.cumsum(FLAT[1:], out=FLAT[:-1]), ValueError, "overlaps"),
        (lambda: rowbench.recurrence(X, X.copy(), out=X), ValueError, "overlaps"),
        (lambda: rowbench.recurrence(X, FLAT), ValueError, "has the shape"),
        (lambda: rowbench.cumsum(X, offsets=np.array([0, 24])), ValueError, "give axis=0"),
        (lambda: rowbench.cumsum(FLAT, offsets=np.array([0, 7])), ValueError, "must run from 0 to 6"),
        (lambda: rowbench.cumsum(FLAT, offsets=np.array([0, 9, 6])), ValueError, "decreases at element 2"),
        (lambda: rowbench.reduce(FLAT, offsets=np.zeros(0, int)), ValueError, "and one more"),
        (
            lambda: rowbench.cumsum(FLAT, offsets=np.array([0.0, 6])),
            TypeError,
            "offsets has the type float64",
        ),
        (lambda: rowbench.sparse_add(CSR, (np.array([0, 1, 6]), *CSR[1:])), ValueError, "1 and 2 rows"),
        (
            lambda: rowbench.sparse_add(CSR, (CSR[0], FLAT, FLAT)),
            TypeError,
            "columns has the type float32",
        ),
        (lambda: rowbench.sparse_add(CSR, X), TypeError, "b must be a tuple"),
    ],
)
def test_bad_input_is_refused_with_the_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
    assert (X == 1).all()
    assert (FLAT == 1).all()


def test_a_dlpack_array_needs_only_a_shape_besides():
    x = np.arange(6.0).reshape(2, 3)

    class Bare:
        shape, __dlpack__, __dlpack_device__ = x.shape, x.__dlpack__, x.__dlpack_device__

    assert_same(rowbench.cumsum(Bare()), x.cumsum(1))
