"""The sum of two CSR matrices."""

import sys
from typing import Any, TypeVar, cast

from rowbench import fitting
from rowbench.dispatch import library_of, require_array, through_views
from rowbench.library import Library
from rowbench.task import Task

Matrix = TypeVar("Matrix")
TASK = Task("sparse_sum", "add", 0, False)


def sparse_add(a: Matrix, b: Matrix, *, out: Matrix | None = None) -> Matrix:
    """Each is a CSR object of SciPy, CuPy or PyTorch, or a tuple of offsets, columns and values. A row's
    columns may be in any order, and may repeat; those of the sum rise. `out` is a tuple with room for the
    entries of both."""
    if isinstance(a, tuple | list):
        return cast(Matrix, _add_tuples(a, b, out))
    left, right = cast(Any, a), cast(Any, b)
    parts = _parts_of("a", left), _parts_of("b", right)
    if left.shape != right.shape:
        raise ValueError(f"the operands have the shapes {list(left.shape)} and {list(right.shape)}")
    if out is not None:
        raise TypeError("out needs operands that are tuples")
    offsets, columns, values = _add_tuples(*parts, None)
    if hasattr(left, "crow_indices"):
        return cast(
            Matrix,
            sys.modules["torch"].sparse_csr_tensor(
                offsets, columns, values, left.shape, check_invariants=False
            ),
        )
    total = type(left)((values, columns, offsets), left.shape)
    total.has_canonical_format = True
    return cast(Matrix, total)


def _parts_of(name: str, matrix: Any) -> tuple[Any, Any, Any]:
    if getattr(matrix, "format", None) == "csr":
        count = matrix.nnz  # The arrays may have room to spare.
        return matrix.indptr, matrix.indices[:count], matrix.data[:count]
    if str(getattr(matrix, "layout", None)) == "torch.sparse_csr":
        return matrix.crow_indices(), matrix.col_indices(), matrix.values()
    raise TypeError(f"{name} must be a CSR matrix, or a tuple of offsets, columns and values")


def _add_tuples(a: Any, b: Any, out: Any) -> Any:
    for name, matrix in ("a", a), ("b", b), ("out", a if out is None else out):
        if not isinstance(matrix, tuple | list) or len(matrix) != 3:
            raise TypeError(f"{name} must be a tuple of offsets, columns and values")
    library = library_of(a[1])
    if library is None:
        for array in (*a, *b):
            require_array(array)
        return (*through_views(lambda *six: _add_tuples(six[:3], six[3:], None), [*a, *b], out),)
    library.require_own([*a, *b, *(out or ())])
    offsets, columns, values = library.beside(a[1], _run, library, a, b, out or ())
    if out is not None:
        return out
    count = offsets[-1]  # Left as an array, so that a trace does not take it for a constant.
    return offsets, columns[:count], values[:count]


def _run(library: Library, a: Any, b: Any, out: Any) -> list[Any]:
    left, right = (fitting.as_indices(library, each[1], "an array of columns") for each in (a, b))
    if left.dtype != right.dtype or sum(left.shape + right.shape) >= 2**31:
        left = library.dense(left, "int64")
    of_type = library.common_type(library.name_of(a[2].dtype), library.name_of(b[2].dtype))
    return library.run(TASK, of_type, [left, a[2], right, b[2]], [a[0], b[0]], out)
