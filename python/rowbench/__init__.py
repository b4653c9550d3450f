"""Row-batched scans, reductions and sparse sums on any DLPack array. docs/python.md describes them."""

from rowbench.declarations import implements
from rowbench.operations import cumsum, recurrence, reduce, scan, sparse_add

__all__ = ["cumsum", "implements", "recurrence", "reduce", "scan", "sparse_add"]
