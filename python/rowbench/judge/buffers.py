"""The harness's buffers as the arrays of each library, with no copy."""

import ctypes
import importlib
import mmap
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from math import prod
from types import SimpleNamespace
from typing import Any, ClassVar

from rowbench.problems import TYPES

KINDS = {"i": "int", "u": "uint", "f": "float", "bf": "bfloat", "bool": "bool"}


def dtype_named(type_name: str) -> str:
    """The name that the libraries share: float32 for f32."""
    kind = type_name.rstrip("0123456789")
    return KINDS[kind] + type_name.removeprefix(kind)


def dtype_of(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


def type_of(array: Any) -> str:
    """The other way. Throws TypeError for one that the harness lacks."""
    for name in TYPES:
        if dtype_named(name) == dtype_of(array):
            return name
    raise TypeError(f"an array has the type {dtype_of(array)}; the choices are {', '.join(TYPES)}")


def results_in(returned: Any) -> list[Any]:
    return list(returned) if isinstance(returned, tuple | list) else [returned]


def require_like(index: int, result: Any, dtype: str, shape: list[int]) -> None:
    if (dtype_of(result), [*result.shape]) != (dtype, shape):
        raise TypeError(f"output {index} must be {dtype}{shape}, not {dtype_of(result)}{[*result.shape]}")


def width_of(type_name: str) -> int:
    return int(type_name.lstrip("iufbol") or 8) // 8


@dataclass(frozen=True)
class Buffer:
    address: int
    type: str
    shape: list[int]
    strides: list[int]
    """In bytes."""

    @property
    def dtype(self) -> str:
        return dtype_named(self.type)

    def exposed(self, on_gpu: bool, stream: int | None = None) -> object:
        """Under the array interface, which has no bfloat16, and so shows it as int16."""
        kind = "i" if self.type == "bf16" else self.type[0]
        interface = {
            "version": 3,
            "data": (self.address, False),
            "typestr": f"<{kind}{width_of(self.type)}",
            "shape": tuple(self.shape),
            "strides": tuple(self.strides),
        }
        if on_gpu:
            return SimpleNamespace(__cuda_array_interface__=interface | {"stream": stream})
        return SimpleNamespace(__array_interface__=interface)


class Library:
    """A `stream` is the address of the harness's, or 0 on the CPU."""

    name: ClassVar[str]
    devices: ClassVar[tuple[str, ...]] = ("cpu", "gpu")
    has_bfloat16: ClassVar[bool] = False
    is_mutable: ClassVar[bool] = True

    def __init__(self, device: str | None) -> None:
        if device is not None and device not in self.devices:
            raise ValueError(
                f"the device of {self.name} arrays is {' or '.join(self.devices)}, not {device!r}"
            )
        self.module = importlib.import_module(self.name)
        self.on_gpu = self.prefers_gpu() if device is None else device == "gpu"

    def prefers_gpu(self) -> bool:
        return "cpu" not in self.devices

    def require(self, type_name: str) -> None:
        if type_name == "bf16" and not self.has_bfloat16:
            raise ValueError(f'bf16 needs arrays="torch", not "{self.name}"')

    def wrap(self, buffer: Buffer, stream: int) -> Any:
        if 0 in buffer.shape:
            return self.module.empty(buffer.shape, buffer.dtype)
        return self.module.asarray(buffer.exposed(self.on_gpu))

    def wrap_tensor(self, tensor: dict[str, Any], address: int, stream: int = 0) -> Any:
        """A `Tensor` of definition.hpp."""
        flat = Buffer(address, tensor["dtype"], [prod(tensor["shape"])], [width_of(tensor["dtype"])])
        return self.wrap(flat, stream).reshape(tuple(tensor["shape"]))

    def dense(self, result: Any) -> tuple[Any, int]:
        """The array or a copy, in C order, and its address."""
        array = self.module.asarray(result, order="C")
        return array, array.data.ptr if self.on_gpu else array.ctypes.data

    def is_array(self, result: object) -> bool:
        """A subclass could put its work off until it is read."""
        return type(result) is self.module.ndarray

    def arrays_in(self, returned: object, count: int, function_name: str) -> list[Any]:
        results = results_in(returned)
        if len(results) != count or not all(map(self.is_array, results)):
            kinds = ", ".join(type(result).__name__ for result in results)
            raise TypeError(
                f"{function_name} takes no outputs, so it must return {count} of "
                f"{self.name}'s arrays, and no subclass; it returned {kinds}"
            )
        return results

    def on(self, stream: int) -> AbstractContextManager[object]:
        """Makes the stream the library's current one."""
        return nullcontext()

    def join(self, results: list[Any], stream: int) -> None:
        """Orders the making of returned arrays before what follows on the stream."""

    def store(self, result: Any, output: Buffer, stream: int) -> None:
        self.wrap(output, stream)[...] = result

    def release(self) -> None:
        """Gives back the memory that the library has pooled, for the next case's buffers."""


class Caller:
    """Holds what a kernel returned, and at its end frees that memory."""

    library: Library
    results: Sequence[Any] = ()

    def __del__(self) -> None:
        self.results = ()
        if hasattr(self, "library"):
            self.library.release()


class NumPy(Library):
    name = "numpy"
    devices = ("cpu",)

    def is_array(self, result: object) -> bool:
        return super().is_array(result) or type(result) in self.module.sctypeDict.values()


class CuPy(Library):
    name = "cupy"
    devices = ("gpu",)

    def on(self, stream: int) -> Any:
        return self.module.cuda.ExternalStream(stream)

    def release(self) -> None:
        self.module.get_default_memory_pool().free_all_blocks()


class Torch(Library):
    name = "torch"
    has_bfloat16 = True

    def prefers_gpu(self) -> bool:
        return bool(self.module.cuda.is_available())

    def wrap(self, buffer: Buffer, stream: int) -> Any:
        torch, dtype = self.module, getattr(self.module, buffer.dtype)
        if 0 in buffer.shape:
            return torch.empty(buffer.shape, dtype=dtype, device="cuda" if self.on_gpu else "cpu")
        if self.on_gpu:
            return torch.as_tensor(buffer.exposed(True), device="cuda").view(dtype)
        return torch.from_numpy(NumPy("cpu").wrap(buffer, stream)).view(dtype)

    def dense(self, result: Any) -> tuple[Any, int]:
        if result.device.type != ("cuda" if self.on_gpu else "cpu"):
            raise TypeError(f"an output is on {result.device}, and the inputs are not")
        array = result.detach().resolve_neg().contiguous()
        return array, array.data_ptr()

    def is_array(self, result: object) -> bool:
        return type(result) is self.module.Tensor

    def on(self, stream: int) -> Any:
        cuda = self.module.cuda
        return cuda.stream(cuda.ExternalStream(stream)) if stream else nullcontext()

    def release(self) -> None:
        self.module.cuda.empty_cache()


class Jax(Library):
    """It has a stream of its own, which waits for the harness's and is waited for by it."""

    name = "jax"
    is_mutable = False

    def prefers_gpu(self) -> bool:
        return bool(self.module.default_backend() == "gpu")

    def require(self, type_name: str) -> None:
        super().require(type_name)
        if type_name.endswith("64") and not self.module.config.jax_enable_x64:
            raise ValueError(f'JAX has {type_name} only after jax.config.update("jax_enable_x64", True)')

    def wrap(self, buffer: Buffer, stream: int) -> Any:
        self.require(buffer.type)
        device = self.module.devices("gpu" if self.on_gpu else "cpu")[0]
        if self.on_gpu and 0 not in buffer.shape:
            # JAX waits for an imported array on this one stream, and refuses to be told of any other.
            importing = device.get_stream_for_external_ready_events()
            _order_after(importing, stream)
            return self.module.numpy.asarray(buffer.exposed(True, importing))
        return self.module.device_put(NumPy("cpu").wrap(buffer, stream), device, may_alias=True)

    def dense(self, result: Any) -> tuple[Any, int]:
        return result, result.unsafe_buffer_pointer()

    def is_array(self, result: object) -> bool:
        return isinstance(result, self.module.Array) and type(result).__module__.startswith("jax")

    def join(self, results: list[Any], stream: int) -> None:
        for result in results:
            if self.on_gpu:
                result.__dlpack__(stream=stream)  # The protocol has the consumer's stream wait for it.
            else:
                result.block_until_ready()

    def store(self, result: Any, output: Buffer, stream: int) -> None:
        if not self.on_gpu:
            NumPy("cpu").store(result, output, stream)
            return
        _driver("cuMemcpyAsync", output.address, result.unsafe_buffer_pointer(), result.nbytes, stream)


def _driver(function: str, *arguments: int | ctypes.Structure) -> None:
    words = [ctypes.c_uint64(each) if isinstance(each, int) else each for each in arguments]
    if status := getattr(ctypes.CDLL("libcuda.so.1"), function)(*words):
        raise RuntimeError(f"{function} returned {status}")


def _order_after(later_stream: int, earlier_stream: int) -> None:
    event, without_timing = ctypes.c_uint64(), 2
    _driver("cuEventCreate", ctypes.addressof(event), without_timing)
    _driver("cuEventRecord", event.value, earlier_stream)
    _driver("cuStreamWaitEvent", later_stream, event.value, 0)
    _driver("cuEventDestroy_v2", event.value)


class _IpcHandle(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_ubyte * 64),)


@contextmanager
def mapped(name: str, on_gpu: bool) -> Iterator[int]:
    """The address of a `SharedMemory` of device.hpp."""
    if not on_gpu:
        with open(name, "r+b") as file, mmap.mmap(file.fileno(), 0) as memory:
            yield ctypes.addressof(ctypes.c_char.from_buffer(memory))
        return
    address, with_peer_access = ctypes.c_uint64(), 1
    handle = _IpcHandle.from_buffer_copy(bytes.fromhex(name))
    _driver("cuIpcOpenMemHandle_v2", ctypes.addressof(address), handle, with_peer_access)
    try:
        yield address.value
    finally:
        _driver("cuCtxSynchronize")
        _driver("cuIpcCloseMemHandle", address.value)


def library_named(name: str, device: str | None) -> Library:
    libraries = {library.name: library for library in (NumPy, Torch, CuPy, Jax)}
    if name not in libraries:
        raise ValueError(f"unknown arrays {name!r}; the choices are {', '.join(libraries)}")
    return libraries[name](device)


# JAX would otherwise take three quarters of the GPU's memory, which the harness needs.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
