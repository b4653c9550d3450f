"""What the calls need of an array library."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from rowbench.task import Task

INTEGERS = frozenset(["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))])


class Library(ABC):
    """Types go by the names that NumPy and PyTorch share, such as "float32"."""

    name: str
    module: Any
    """It has NumPy's `moveaxis`."""
    array_type: type
    unsigned_sum: str
    """The type of a sum of unsigned integers."""

    @abstractmethod
    def run(
        self, task: Task, of_type: str, inputs: list[Any], offsets: list[Any], out: Sequence[Any]
    ) -> list[Any]:
        """The task's results, on values that are first converted to `of_type`. `out` takes all or none."""

    @abstractmethod
    def name_of(self, dtype: Any) -> str: ...

    @abstractmethod
    def common_type(self, one: Any, other: Any) -> str: ...

    @abstractmethod
    def default_float(self) -> str: ...

    @abstractmethod
    def is_on_gpu(self, array: Any) -> bool: ...

    @abstractmethod
    def is_dense(self, array: Any) -> bool:
        """Whether a kernel can take it as it lies: contiguous in C order, and aligned."""

    @abstractmethod
    def dense(self, array: Any, of_type: str) -> Any:
        """The array itself if it is dense and of that type, or else a copy that is."""

    @abstractmethod
    def empty(self, beside: Any, shape: Sequence[int], of_type: str) -> Any: ...

    @abstractmethod
    def sparse_order(self, offsets: Any, columns: Any) -> Any:
        """The indices that sort a CSR matrix's entries within each row, keeping repeats in their order."""

    @abstractmethod
    def call(
        self, task: Task, inputs: list[Any], outputs: list[Any], offsets: list[Any], repeats: bool
    ) -> bool:
        """`_native.run`, on the library's stream and with its allocator."""

    def require_own(self, arrays: Sequence[Any]) -> None:
        for array in arrays:
            if not isinstance(array, self.array_type):
                raise TypeError(f"one argument is {self.name}'s array, and another a {type(array).__name__}")
