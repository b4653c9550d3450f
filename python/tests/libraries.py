"""Carries NumPy's arrays to each library and back. bfloat16 travels as the float32 that holds it."""

from functools import partial

import numpy as np
import pytest

INTEGERS = ["bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]


def held_as(name):
    return "float32" if name == "bfloat16" else name


class NumPy:
    module, types, takes_out, steps = np, INTEGERS + FLOATS, True, (1, 2, -1)

    def dtype(self, name):
        return np.dtype(name)

    def array(self, values, name=None):
        return self.module.array(values, name)

    def values(self, array):
        return np.asarray(array)

    def type_of(self, array):
        assert isinstance(array, self.module.ndarray)
        return array.dtype.name

    def type_of_sum(self, name):
        return np.ones(1, name).cumsum().dtype.name

    def common_type(self, one, other):
        return np.promote_types(one, other).name

    def rounded(self, values, name):
        with np.errstate(over="ignore"):
            return np.asarray(values).astype(name)


class CuPy(NumPy):
    def __init__(self):
        self.module = pytest.importorskip("cupy")

    def values(self, array):
        return array.get()


class Jax(NumPy):
    takes_out, steps = False, (1,)

    def __init__(self):
        self.module = pytest.importorskip("jax.numpy")


class Torch(NumPy):
    # PyTorch itself cannot promote or index its wider unsigned types.
    types = ["bool", "int8", "uint8", "int16", "int32", "int64", *FLOATS, "bfloat16"]  # noqa: RUF012
    steps = (1, 2)

    def __init__(self, device):
        self.module, self.device = pytest.importorskip("torch"), device
        if device == "cuda" and not self.module.cuda.is_available():
            pytest.skip("needs a GPU")

    def dtype(self, name):
        return getattr(self.module, name)

    def array(self, values, name=None):
        return self.module.from_numpy(np.array(values)).to(self.device, name and self.dtype(name))

    def values(self, array):
        return array.to("cpu", self.dtype(held_as(self.type_of(array)))).numpy()

    def type_of(self, array):
        return str(array.dtype).removeprefix("torch.")

    def type_of_sum(self, name):
        return self.type_of(self.module.ones(1, dtype=self.dtype(name)).cumsum(0))

    def common_type(self, one, other):
        return str(self.module.promote_types(self.dtype(one), self.dtype(other))).removeprefix("torch.")

    def rounded(self, values, name):
        values = super().rounded(values, held_as(name))
        return self.values(self.array(values, name)) if name == "bfloat16" else values


LIBRARIES = {
    "numpy": NumPy,
    "torch": partial(Torch, "cpu"),
    "torch_gpu": partial(Torch, "cuda"),
    "cupy": CuPy,
    "jax": Jax,
}
