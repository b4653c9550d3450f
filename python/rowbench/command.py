"""The `rowbench` command of an installed package."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes the program, which then runs Python kernel files in this environment."""
    os.environ.setdefault("ROWBENCH_PYTHON", sys.executable)
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    program = Path(__file__).parent / "bin" / "rowbench"
    os.execv(program, [str(program), *sys.argv[1:]])
