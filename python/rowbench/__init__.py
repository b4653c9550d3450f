"""Row-batched scans, reductions, normalisations and sparse sums on any DLPack array. See docs/python.md."""

from rowbench.declarations import implements
from rowbench.operations import cumsum, log_softmax, recurrence, reduce, rms_norm, scan, softmax
from rowbench.problems import Input, problem
from rowbench.sparse import sparse_add

__all__ = [
    "Input",
    "cumsum",
    "implements",
    "log_softmax",
    "problem",
    "recurrence",
    "reduce",
    "rms_norm",
    "scan",
    "softmax",
    "sparse_add",
]
