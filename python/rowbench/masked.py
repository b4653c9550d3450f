"""Masked arrays, as in `numpy.ma`: a masked item counts for nothing."""

from typing import Any

import numpy

from rowbench import fitting
from rowbench.dispatch import NUMPY
from rowbench.task import Task


def run(task: Task, of_type: str, x: Any, offsets: list[Any]) -> Any:
    """A scan keeps the mask, and a reduction masks the rows that have no other items."""
    x, mask = x.astype(of_type), numpy.ma.getmaskarray(x)
    if task.variant.endswith("min"):
        neutral = numpy.ma.minimum_fill_value(x)
    elif task.variant.endswith(("max", "sumexp")):
        neutral = numpy.ma.maximum_fill_value(x)
    else:
        neutral = int(task.variant.endswith("product"))
    [values] = fitting.launch(NUMPY, task, of_type, [x.filled(neutral)], offsets, ())
    if task.variant == "argmax":
        return values
    if task.primitive == "transform_reduce":
        [mask] = fitting.launch(
            NUMPY, task._replace(variant="min", canonical=False), "bool", [mask], offsets, ()
        )
    return numpy.ma.masked_array(values, mask.copy())
