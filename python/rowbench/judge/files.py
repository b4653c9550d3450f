"""Loads a user's file, and words its exceptions."""

import functools
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from rowbench.declarations import Declaration, declared
from rowbench.judge.kernelbench import problems_in
from rowbench.problems import Problem, defined


class File(NamedTuple):
    module: ModuleType
    kernels: list[Declaration]
    own_problems: list[Problem]


@functools.cache
def load(path: str) -> File:
    """Runs the file as a module. It leaves out __pycache__, which misses an edit made within a second."""
    module = ModuleType(f"rowbench_file_{load.cache_info().misses}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(Path(path).parent))
    declared.clear()
    defined.clear()
    exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    return File(module, list(declared), list(defined))


@functools.cache
def problems_of(path: str) -> dict[str, Problem]:
    file = load(path)
    problems = [*file.own_problems, *problems_in(file.module)]
    by_name = {each.name: each for each in problems}
    if len(by_name) < len(problems):
        raise ValueError("two problems have one name")
    return by_name


def kernel_for(request: dict[str, Any]) -> Declaration:
    for declaration in load(request["path"]).kernels:
        offered = declaration.function.__name__, declaration.variant
        if offered == (request["name"], request["variant"]) and request["type"] in declaration.types:
            return declaration
    raise LookupError(f"{request['path']} no longer has {request['name']}")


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
