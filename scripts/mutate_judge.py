#!/usr/bin/env python3
"""Measures `check --kernel`: makes every small mutation of the right kernels in bench/tests/kernels, and
counts those that it fails. A mutant that does not compile, or compiles to code already seen, is left out.
"""

import argparse
import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KERNELS = ROOT / "bench/tests/kernels"

SWAPS = {
    "+": "- *", "-": "+", "*": "+", "/": "*", "%": "/", "+=": "-= =", "*=": "+=", "/=": "-=",
    "<": "<= >", "<=": "<", ">": ">= <", ">=": ">", "==": "!=", "!=": "==",
    "&&": "||", "||": "&&", "&": "|", "<<": ">>", ">>": "<<",
}  # fmt: skip
NARROWER = {"int64_t": "int16_t", "uint64_t": "uint32_t", "uint32_t": "int32_t", "float": "_Float16"}
# What to find in a line, and what to put there.
RULES = [
    *[(f"(?<= ){re.escape(old)}(?= )", new) for old, news in SWAPS.items() for new in news.split()],
    *[(r"\b(0x[0-9a-f]+|\d+)\b(?![.\]])", rf"(\g<0> {step} 1)") for step in "+-"],
    *[(rf"\b{old}\b(?![*])", new) for old, new in NARROWER.items()],
    (r"(?<= < )[\w>-]+(?=;)", r"\g<0> - 1"),
    (r"-INFINITY", "-1e30F"),
    (r"isnan\([^)]*\) \|\| ", ""),
    (r"^ +(?!return|break|const|enum|Step|Best|Moments|Cursor|float|u?int)\w.*;$", ";"),
]


def mutants_of(source: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its changed line."""
    lines = source.split("\n")
    for number, line in enumerate(lines):
        for pattern, replacement in [] if line.lstrip().startswith(("//", "#")) else RULES:
            for found in re.finditer(pattern, line):
                changed = line[: found.start()] + found.expand(replacement) + line[found.end() :]
                yield number + 1, "\n".join([*lines[:number], changed, *lines[number + 1 :]])


def digest_of_code(file: Path) -> str | None:
    command = [
        "cc",
        "-O3",
        "-Werror=incompatible-pointer-types",
        f"-I{ROOT}/kernels/include",
        "-S",
        "-o-",
        str(file),
    ]
    compiled = subprocess.run(command, capture_output=True, check=False)
    return hashlib.sha256(compiled.stdout).hexdigest() if compiled.returncode == 0 else None


def first_failure(program: Path, file: Path) -> str | None:
    command = [str(program), "check", "--cpu-only", "--time-limit", "60", "--kernel", str(file)]
    environment = os.environ | {"XDG_CACHE_HOME": str(file.parent)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as check:
        failure = next((line.strip() for line in check.stdout or [] if line.startswith("FAILED")), None)
        if failure:
            check.kill()
    if not failure and check.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} exited with {check.returncode}")
    return failure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument(
        "kernels",
        type=Path,
        nargs="*",
        default=sorted(set(KERNELS.glob("*.c")) - {KERNELS / "plain_loops.c"}),
    )
    options = parser.parse_args()
    tried = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "mutant.c"
        for kernel in options.kernels:
            source = kernel.read_text()
            file.write_text(source)
            if failure := first_failure(options.program, file):
                raise RuntimeError(f"{kernel.name} itself: {failure}")
            seen = {None, digest_of_code(file)}
            for line, mutant in mutants_of(source):
                file.write_text(mutant)
                if (digest := digest_of_code(file)) in seen:
                    continue
                seen.add(digest)
                failure = first_failure(options.program, file)
                tried, failed = tried + 1, failed + bool(failure)
                outcome = failure or "SURVIVED: " + mutant.splitlines()[line - 1].strip()
                print(f"{kernel.name}:{line}: {outcome}", flush=True)
    print(f"{failed} of {tried} mutants failed")


if __name__ == "__main__":
    main()
