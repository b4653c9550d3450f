#!/usr/bin/env python3
"""Measures the emulated tests: the library's lines that they run, and the small mutations that they catch.

All mutations go into one copy of the headers, each behind a switch, so one build serves them all.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build-mutants"
HEADERS = BUILD / "include"
PROGRAM = BUILD / "kernels/tests/emulator/kernel_emulated_tests"

SWITCHES = r"""
#include <cstdio>
#include <cstdlib>
#include <type_traits>
inline const int chosen_mutant = std::getenv("MUTANT") ? std::atoi(std::getenv("MUTANT")) : -1;
inline bool reached_mutants[10000];
constexpr int mutant(int n) {
  if (std::is_constant_evaluated()) return 0;
  if (!reached_mutants[n]) reached_mutants[n] = true, std::printf("reached %d\n", n);
  return n == chosen_mutant;
}
constexpr auto swapped(int n, const auto& op) {
  return [n, &op](const auto& a, const auto& b) {
    if constexpr (std::is_same_v<decltype(a), decltype(b)>) if (mutant(n)) return op(b, a);
    return op(a, b);
  };
}
"""

WAIT = r"(__sync\w+|[\w.:()]*(await|sync|_preparing|barrier_wait|publish|fill|clear)\w*)"
STATEMENT = r"^ +(?:if \(.*\) )?(?!return|else|for|while|if)"
# What to find in a line, and what to put there; N is the mutation's number.
KINDS = {
    "dropped wait or carry": [(STATEMENT + WAIT + r"\(.*\);$", r"if (!mutant(N)) { \g<0> }")],
    "dropped statement": [(STATEMENT + r"[\w.:*\[\]]+( [-+|&]?= .*|\(.*\));$", r"if (!mutant(N)) { \g<0> }")],
    "off by one": [(r"(?<= [-+] )1\b(?!\.)", "!mutant(N)")],
    "shifted comparison": [(r" (<|>=) ", r" \1 mutant(N) + "), (r" (>|<=) ", r" \1 -mutant(N) + ")],
    "swapped operands": [(r"(?<![\w.>])([\w.]*\bop)\((?=[^)]*,)", r"swapped(N, \1)(")],
}
# Lines that the compiler evaluates, or that are there for speed alone.
LEFT_ALONE = re.compile(r"constexpr|static_assert|requires|template|Schedule::|prefetch|sleep|^ *//")


@dataclass(frozen=True)
class Mutation:
    kind: str
    file: Path
    line: int
    span: tuple[int, int]
    replacement: str


@dataclass(frozen=True)
class Test:
    name: str
    seconds: float
    reaches: set[int]


def portable_lines(file: Path) -> Iterator[tuple[int, str, bool]]:
    """Each line that the emulator compiles, and whether a statement can begin there."""
    is_for_gpu, is_in_concept, previous = False, False, ""
    for number, line in enumerate(file.read_text().splitlines()):
        is_in_concept = line.startswith("concept") or (is_in_concept and line != "")
        if re.match(r"#(if.*(CUDA_ARCH|BULK_COPY|STAND_IN))", line):
            is_for_gpu = True
        elif line in ("#else", "#endif") and "OWN_SHARED" not in previous and "OwnShared" not in previous:
            is_for_gpu = False
        elif not (is_for_gpu or is_in_concept or line.startswith("#")):
            yield number, line, previous.endswith((";", "{", "}"))
        previous = line.split("//")[0].rstrip() or previous


def draw_mutations(count: int, seed: int) -> list[Mutation]:
    """As many of each kind, and at most one in a line."""
    dice = random.Random(seed)
    files = sorted(f for f in (HEADERS / "rowbench/detail").rglob("*.*") if f.name != "basics.hpp")
    chosen: dict[tuple[Path, int], Mutation] = {}
    for kind, rules in KINDS.items():
        sites = [
            Mutation(kind, file, number, found.span(), found.expand(replacement))
            for file in files
            for number, line, begins_statement in portable_lines(file)
            if not LEFT_ALONE.search(line) and (file, number) not in chosen
            for pattern, replacement in rules
            for found in re.finditer(pattern, line.split("  //")[0])
            if begins_statement or not kind.startswith("dropped")
        ]
        for site in dice.sample(sites, min(len(sites), count // len(KINDS))):
            chosen[site.file, site.line] = site
    return list(chosen.values())


def build(mutations: list[Mutation]) -> None:
    for number, mutation in enumerate(mutations):
        lines = mutation.file.read_text().split("\n")
        line, (start, end) = lines[mutation.line], mutation.span
        lines[mutation.line] = line[:start] + mutation.replacement.replace("(N", f"({number}", 1) + line[end:]
        mutation.file.write_text("\n".join(lines))
    with (HEADERS / "rowbench/detail/core/basics.hpp").open("a") as basics:
        basics.write(SWITCHES)
    options = [f"-DROWBENCH_EMULATED_HEADERS={HEADERS}", "-DCMAKE_CXX_FLAGS=--coverage"]
    subprocess.run(["cmake", "--preset", "default", "-B", str(BUILD), *options], cwd=ROOT, check=True)
    subprocess.run(["cmake", "--build", BUILD, "--target", PROGRAM.name], check=True)
    for counts in BUILD.rglob("*.gcda"):
        counts.unlink()


def run_unmutated(name: str) -> Test:
    start = time.monotonic()
    output = subprocess.check_output([PROGRAM, f"--gtest_filter={name}"], text=True)
    return Test(name, time.monotonic() - start, {int(n) for n in re.findall(r"reached (\d+)", output)})


def list_tests() -> list[str]:
    listing = BUILD / "tests.json"
    subprocess.check_output([PROGRAM, "--gtest_list_tests", f"--gtest_output=json:{listing}"])
    suites = json.loads(listing.read_text())["testsuites"]
    return [f"{suite['name']}.{test['name']}" for suite in suites for test in suite["testsuite"]]


def report_coverage() -> None:
    """Of the lines in the templates that the tests instantiate."""
    was_run: dict[tuple[str, int], bool] = {}
    for counts in PROGRAM.parent.rglob("*.gcda"):
        for file in json.loads(subprocess.check_output(["gcov", "--json-format", "--stdout", counts]))[
            "files"
        ]:
            for line in file["lines"] if file["file"].startswith(str(HEADERS)) else []:
                place = file["file"].removeprefix(f"{HEADERS}/"), line["line_number"]
                was_run[place] = was_run.get(place, False) or line["count"] > 0
    for (name, number), has_run in sorted(was_run.items()):
        if not has_run:
            print(f"not run: {name}:{number}")
    print(f"{sum(was_run.values())} of {len(was_run)} lines run", flush=True)


def catcher_of(number: int, tests: list[Test]) -> str | None:
    for test in (test for test in tests if number in test.reaches):
        command = ["timeout", f"{10 * test.seconds + 20}", str(PROGRAM), f"--gtest_filter={test.name}"]
        environment = os.environ | {
            "MUTANT": str(number),
            "ASAN_OPTIONS": "symbolize=0:hard_rss_limit_mb=4000",
        }
        if subprocess.run(command, env=environment, capture_output=True, check=False).returncode != 0:
            return test.name
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="about how many mutations")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    shutil.copytree(ROOT / "kernels/include", HEADERS, dirs_exist_ok=True, copy_function=shutil.copy)
    mutations = draw_mutations(options.count, options.seed)
    lines = [mutation.file.read_text().splitlines()[mutation.line].strip() for mutation in mutations]
    build(mutations)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tests = sorted(pool.map(run_unmutated, list_tests()), key=lambda test: test.seconds)
        report_coverage()
        caught = 0
        for number, catcher in enumerate(pool.map(lambda n: catcher_of(n, tests), range(len(mutations)))):
            mutation = mutations[number]
            caught += catcher is not None
            outcome = f"caught by {catcher}" if catcher else f"SURVIVED: {lines[number]}"
            print(
                f"{number} {mutation.kind}, {mutation.file.name}:{mutation.line + 1}: {outcome}", flush=True
            )
    print(f"{caught} of {len(mutations)} mutations caught")


if __name__ == "__main__":
    main()
