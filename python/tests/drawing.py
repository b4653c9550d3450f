"""Hypothesis draws an array's type, shape, strides and kinds of value, and a seed for the items."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st
from libraries import INTEGERS, held_as

generators = st.integers(0, 2**32).map(np.random.default_rng)
# Around a group of the canonical order, a section of it, and a GPU's tile.
lengths = st.integers(0, 70) | st.sampled_from([1023, 1025, 2049, 10_497, 40_000])
specials = st.lists(st.sampled_from([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan]), max_size=3)


@dataclass
class Rows:
    shape: tuple
    axis: int
    offsets: np.ndarray | None = None

    def arguments(self, draw, library):
        if self.offsets is None:
            return {"axis": self.axis}
        return {"axis": 0, "offsets": laid_out(draw, library, self.offsets, self.offsets.dtype.name)}

    def each(self, function, *arrays):
        """Of each ragged row, after an empty one that gives the type."""
        moved = [np.moveaxis(each, 0, -1) for each in arrays]
        return [function(*(each[..., i:j] for each in moved)) for i, j in [(0, 0), *pairwise(self.offsets)]]

    def scanned(self, scan, *arrays):
        """`scan(*arrays)` works along the last axis of regular rows."""
        if self.offsets is None:
            return np.moveaxis(scan(*(np.moveaxis(each, self.axis, -1) for each in arrays)), -1, self.axis)
        return np.moveaxis(np.concatenate(self.each(scan, *arrays), -1), -1, 0)

    def reduced(self, reduce, x):
        if self.offsets is None:
            return np.asarray(reduce(np.moveaxis(x, self.axis, -1)))
        return np.array(self.each(reduce, x))[1:]

    def shape_of_results(self):
        return self.reduced(lambda row: row.sum(-1), np.zeros(self.shape)).shape


@st.composite
def rows(draw, lengths=lengths, wide=True):
    if draw(st.booleans()):
        offsets = np.cumsum([0, *draw(st.lists(lengths, max_size=6))])
        features = draw(
            st.sampled_from(
                [(), (), (), (1,), (3,), (2, 9), (0,)] + [(70,)] * int(wide and offsets[-1] < 3000)
            )
        )
        return Rows((offsets[-1], *features), 0, offsets.astype(draw(st.sampled_from(["int32", "int64"]))))
    shape = draw(st.lists(st.sampled_from([1, 2, 3, 5, 0]), max_size=2))
    axis = draw(st.integers(0, len(shape)))
    shape.insert(axis, length := draw(lengths))
    if wide and length <= 70:  # Past a vector of the CPU, and a panel of them.
        shape += draw(st.sampled_from([[], [], [37], [1100]]))
    return Rows(tuple(shape), axis - draw(st.sampled_from([0, len(shape)])))


def items(draw, shape, name):
    """Integers cover their whole range. Floats are small multiples of a half, whose sums are exact in any
    order, with a few special values anywhere."""
    random = draw(generators)
    if name == "bool":
        return random.random(shape) < 0.5
    if name in INTEGERS:
        return random.integers(np.iinfo(name).min, np.iinfo(name).max, shape, name, endpoint=True)
    values = (random.integers(-6, 7, shape) / 2).astype(held_as(name))
    for special in draw(specials) if values.size else ():
        values.flat[random.integers(values.size)] = special
    return values


def laid_out(draw, library, values, name):
    """The library's array: contiguous, or with its axes in another order, gaps or an offset."""
    if values.ndim == 0 or library.steps == (1,) or draw(st.booleans()):
        return library.array(values, name)
    order = draw(st.permutations(range(values.ndim)))
    step, start = draw(st.sampled_from(library.steps)), draw(st.integers(0, 3))
    permuted = values.transpose(order)
    wide = np.zeros((*permuted.shape[:-1], start + permuted.shape[-1] * abs(step)), values.dtype)
    wide[..., start:][..., ::step] = permuted
    view = library.array(wide, name)[..., start:][..., ::step]
    return library.module.moveaxis(view, tuple(range(values.ndim)), tuple(order))
