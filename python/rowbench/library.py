"""What the calls need of an array library."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from rowbench.task import Task

if TYPE_CHECKING:
    from rowbench.kernels import Choice

T = TypeVar("T")

INTEGERS = frozenset(["bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))])


class Library(ABC):
    """Types go by the names that NumPy and PyTorch share, such as "float32"."""

    name: str
    module: Any
    """It has NumPy's `moveaxis`, `concatenate`, `broadcast_to` and `searchsorted`."""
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
    def common_type(self, one: str, other: str) -> str: ...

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
    def full(self, beside: Any, shape: Sequence[int], value: float, of_type: str) -> Any: ...

    @abstractmethod
    def arange(self, beside: Any, count: int) -> Any: ...

    @abstractmethod
    def argsort(self, array: Any) -> Any:
        """It is stable."""

    @abstractmethod
    def call(
        self,
        choice: "Choice",
        task: Task,
        inputs: list[Any],
        outputs: list[Any],
        offsets: list[Any],
        repeats: bool,
    ) -> bool:
        """Runs the kernel, on the library's stream and with its allocator."""

    def beside(self, array: Any, work: Callable[..., T], *arguments: Any) -> T:
        """`work(*arguments)`, which is all of a call on that array."""
        return work(*arguments)

    def repeat(self, key: tuple[Any, ...], array: Any) -> Any:
        """The result of a call like one that was remembered, in a third of the time; or None."""
        return None

    def remember(self, key: tuple[Any, ...], array: Any, task: Task, of_type: str) -> None:  # noqa: B027
        """The key has all the other arguments of a call that came to that task on the array alone."""

    def sums_in_float32(self, array: Any) -> bool:
        """Whether the library's own sums of this 16-bit array would."""
        return False

    def require_own(self, arrays: Sequence[Any]) -> None:
        for array in arrays:
            if not isinstance(array, self.array_type):
                raise TypeError(f"one argument is {self.name}'s array, and another a {type(array).__name__}")
