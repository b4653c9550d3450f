"""What the program's workers call: see bench/cases/kernel_files/python. Text goes both ways as JSON."""

import functools
import inspect
import json
import sys
import sysconfig
import traceback
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from rowbench.buffers import Buffer, library_named
from rowbench.declarations import Declaration, declared

LAYOUT_PARAMETERS = ("offsets", "axis", "flags", "keys")


@functools.cache
def load(path: str) -> list[Declaration]:
    """Runs the file as a module. It leaves out __pycache__, which misses an edit made within a second."""
    module = ModuleType(f"rowbench_file_{load.cache_info().misses}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(Path(path).parent))
    declared.clear()
    exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    return list(declared)


def describe(path: str) -> str:
    return json.dumps([_description(declaration) for declaration in load(path)])


def _description(declaration: Declaration) -> dict[str, Any]:
    function = declaration.function
    if not hasattr(function, "__name__"):
        raise TypeError(f"implements takes a function, which has a name, not {function!r}")
    library = library_named(declaration.arrays, declaration.device)
    for type_name in declaration.types:
        library.require(type_name)
    if declaration.pitched and not library.is_mutable:
        raise ValueError(f"{library.name} arrays cannot have pitched rows")

    parameters = inspect.signature(function).parameters.values()
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return {
        "name": function.__name__,
        "variant": declaration.variant,
        "types": declaration.types,
        "on_gpu": library.on_gpu,
        "can_write": library.is_mutable,
        "promises": declaration.promises,
        "limits": declaration.limits,
        "pitched": declaration.pitched,
        "arrays": sum(p.default is p.empty and p.name not in LAYOUT_PARAMETERS for p in positional),
        "layouts": [p.name for p in parameters if p.name in LAYOUT_PARAMETERS],
        "needed_layouts": [
            p.name for p in parameters if p.name in LAYOUT_PARAMETERS and p.default is p.empty
        ],
    }


def explain(error: BaseException) -> str:
    """One line, with the innermost place in a kernel file: "mine.py:7: KeyError: 'x'"."""
    places = [
        f"{Path(frame.f_code.co_filename).name}:{line}: "
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith("rowbench_file_")
    ]
    text = "".join(places[-1:]) + type(error).__name__ + (f": {error}" if str(error) else "")
    if isinstance(error, ImportError | OSError) and ".so" in str(error):
        # Conda's python has that folder in its own RPATH, which a program that embeds it lacks.
        text += f"; this Python may need LD_LIBRARY_PATH={sysconfig.get_config_var('LIBDIR')}"
    return " ".join(text.split()).encode(errors="backslashreplace").decode()


class Call:
    """One of a file's functions, on one case's buffers."""

    def __init__(self, text: str) -> None:
        request = json.loads(text)
        found = [
            declaration
            for declaration in load(request["path"])
            if (declaration.function.__name__, declaration.variant) == (request["name"], request["variant"])
            and request["type"] in declaration.types
        ]
        if not found:
            raise LookupError(f"{request['path']} no longer has {request['name']}")
        self.function = found[0].function
        self.library = library_named(found[0].arrays, "gpu" if request["on_gpu"] else "cpu")
        self.request = request
        self.outputs = [Buffer(**output) for output in request["outputs"]]
        self.results: list[Any] = []
        self._wrap(request["stream"])

    def _wrap(self, stream: int) -> None:
        request = self.request

        def wrap(buffers: list[dict[str, Any]]) -> list[Any]:
            return [self.library.wrap(Buffer(**buffer), stream) for buffer in buffers]

        self.arrays = wrap(request["inputs"] + ([] if request["returns"] else request["outputs"]))
        self.keywords = {"axis": request["axis"]} if "axis" in request else {}
        for name, buffers in request["marks"].items():
            self.keywords[name] = wrap(buffers)[0] if len(buffers) == 1 else tuple(wrap(buffers))

    def launch(self, stream: int) -> None:
        self.results = []
        if not self.library.is_mutable:
            self._wrap(stream)  # The values have changed, which such an array's never do.
        with self.library.on(stream):
            returned = self.function(*self.arrays, **self.keywords)
        if self.request["returns"]:
            self.results = self._arrays_in(returned)
            self.library.join(self.results, stream)

    def _arrays_in(self, returned: object) -> list[Any]:
        results = list(returned) if isinstance(returned, tuple | list) else [returned]
        if len(results) != len(self.outputs) or not all(map(self.library.is_array, results)):
            kinds = ", ".join(type(result).__name__ for result in results)
            raise TypeError(
                f"{self.function.__name__} takes no outputs, so it must return {len(self.outputs)} of "
                f"{self.library.name}'s arrays, and no subclass; it returned {kinds}"
            )
        return results

    def finish(self, stream: int) -> None:
        """Copies what was returned into the outputs. It neither converts nor broadcasts."""
        for index, (result, output) in enumerate(zip(self.results, self.outputs, strict=True)):
            dtype, shape = str(result.dtype).removeprefix("torch."), list(result.shape)
            if index in self.request["partly_used"] and len(shape) == 1 and shape < output.shape:
                output = replace(output, shape=shape)
            if (dtype, shape) != (output.dtype, output.shape):
                raise TypeError(f"output {index} must be {output.dtype}{output.shape}, not {dtype}{shape}")
            with self.library.on(stream):
                self.library.store(result, output, stream)

    def __del__(self) -> None:
        self.results = []
        if hasattr(self, "library"):
            self.library.release()
