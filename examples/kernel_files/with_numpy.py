"""rowbench check --kernel with_numpy.py"""

from itertools import pairwise

import numpy as np

import rowbench


@rowbench.implements("scan/inclusive_sum", types=["i32", "f64"], arrays="numpy", pitched=True)
def numpy_cumsum(x: np.ndarray, out: np.ndarray, axis: int, offsets: np.ndarray | None = None) -> None:
    rows = [slice(None)] if offsets is None else [slice(*ends) for ends in pairwise(offsets)]
    with np.errstate(invalid="ignore"):  # Some inputs have infinities of both signs.
        for row in rows:
            np.cumsum(x[row], axis, dtype=x.dtype, out=out[row])
