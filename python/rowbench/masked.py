"""Masked arrays, as in `numpy.ma`: a masked item counts for nothing."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy

from rowbench import fitting
from rowbench.dispatch import NUMPY
from rowbench.task import Task


def run(task: Task, x: Any, offsets: list[Any], call: Callable[[Any, Any], Any]) -> Any:
    """By `call(items, offsets)` on the other items. A reduction masks the rows that have none."""
    task.require_shapes([x], offsets)
    *others, length = (x := numpy.moveaxis(x, task.axis, -1)).shape
    own = fitting.as_indices(NUMPY, offsets[0], "offsets") if offsets else numpy.array([0, length])
    call(numpy.zeros(length, x.dtype), own)  # It checks the offsets.
    starts, mask = fitting.repeated(NUMPY, own, length, prod(others)), numpy.ma.getmaskarray(x)
    places = numpy.flatnonzero(~mask)
    bounds = places.searchsorted(starts)
    values = call(numpy.asarray(x)[~mask], bounds)
    if task.primitive != "transform_reduce":
        results = numpy.ma.masked_array(numpy.zeros(x.shape, values.dtype), mask.copy())
        results.data[~mask] = values
        return numpy.moveaxis(results, -1, task.axis)

    is_empty = bounds[1:] == bounds[:-1]
    if task.variant.startswith("arg"):
        values[~is_empty] = places[(bounds[:-1] + values)[~is_empty]] - starts[:-1][~is_empty]
        values[is_empty & (starts[1:] > starts[:-1])] = 0
    else:
        values = numpy.ma.masked_array(values, is_empty)
    return numpy.moveaxis(values.reshape(*others, len(own) - 1), -1, 0) if offsets else values.reshape(others)
