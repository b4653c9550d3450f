"""Rewrites the manual's tables from the reports in docs/results. With --check it fails if one is stale.

A table stands between `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import csv
import json
import re
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "docs" / "results"

Case = dict[str, Any]
Table = list[list[str]]


class Report:
    def __init__(self, name: str) -> None:
        stored = json.loads((RESULTS / f"{name}.json").read_text())
        self.name, self.about = name, stored["rowbench"]
        self.cases: dict[str, dict[str, Case]] = {}
        """By workload, and then by implementation."""
        for case in stored["benchmarks"]:
            self.cases.setdefault(case["name"].rpartition("/")[0], {})[case["impl"]] = case

    def own(self, workload: str) -> Case | None:
        cases = self.cases.get(workload, {})
        return cases.get("tuned") or cases.get("canonical")

    def peer(self, workload: str) -> Case | None:
        """The fastest other on the GPU. A user's kernel counts without the copy of what it returns."""
        others = [
            case
            for impl, case in self.cases.get(workload, {}).items()
            if self.about["roles"][impl] in ("peer", "looped", "user")
        ]
        return min(others, key=time_of, default=None)

    def link(self) -> str:
        return f"[{self.name}](results/{self.name}.json)"

    def primitives(self) -> list[str]:
        return [*dict.fromkeys(workload.partition("/")[0] for workload in self.cases)]


report = cache(Report)


def time_of(case: Case) -> float:
    return float(case.get("launch_ns") or case["real_time"])


def percent(case: Case | None) -> str:
    return f"{case['percent_of_ceiling'] * case['real_time'] / time_of(case):.1f}" if case else ""


def named(case: Case | None) -> str:
    return f"{percent(case)} `{case['impl']}`" if case else ""


def span(values: Iterable[float]) -> str:
    rounded = sorted(f"{value:3.0f}" for value in values)
    return " to ".join(each.strip() for each in dict.fromkeys(rounded[:1] + rounded[-1:]))


JOBS = {
    "Running sums, rows of 1,000": ("h100", "scan/inclusive_sum/f32/268435x1000"),
    "Running sums, ragged rows": ("h100", "scan/inclusive_sum/f32/power_law@268435456"),
    "Running sums along a middle axis": ("h100-layouts", "scan/inclusive_sum/f32/64x4096x1024"),
    "Sums of squares, rows of 32": ("h100", "transform_reduce/sum_squares/f32/8388608x32"),
    "Sums of squares, rows of 4,097": ("h100", "transform_reduce/sum_squares/f32/65520x4097"),
    "a + b·c": ("h100", "transform/multiply_add/f32/262144x1024"),
    "Sum of two sparse matrices": ("h100", "sparse_sum/add/f32/uniform16@33554432"),
    "Softmax, rows of 128,256": ("h100-fused", "normalize/softmax/f32/2092x128256"),
    "The recurrence h = a·h + b": ("h100-fused", "tuple_scan/recurrence/f32/16384x4096"),
}


def jobs() -> Table:
    table = [["Job", "rowbench", "Best peer", "Ratio"]]
    for job, (name, workload) in JOBS.items():
        own, peer = report(name).own(workload), report(name).peer(workload)
        assert own and peer
        rates = [
            f"{each['bytes_per_second'] * each['real_time'] / time_of(each) / 1e9:,.0f} GB/s"
            for each in (own, peer)
        ]
        table.append([job, *rates, f"{time_of(peer) / time_of(own):.1f}\N{MULTIPLICATION SIGN}"])
    return table


def beside_peers(ours: dict[str, str], peers: dict[str, str]) -> Table:
    """Each column's heading, and its report. The first has the workloads."""
    table = [["Workload", *ours, *peers]]
    for workload in report(next(iter(ours.values()))).cases:
        own = [percent(report(name).own(workload)) for name in ours.values()]
        table.append(
            [f"`{workload}`", *own, *(named(report(name).peer(workload)) for name in peers.values())]
        )
    return table


def ranges(lines: dict[str, tuple[str, str]], fields: Sequence[str] = ("percent_of_ceiling",)) -> Table:
    """Each line's heading, its report, and a regular expression for its workloads."""
    primitives = [*dict.fromkeys(each for name, _ in lines.values() for each in report(name).primitives())]
    table = [["", *(f"`{each}`" for each in primitives)]]
    for heading, (name, pattern) in lines.items():
        cases = [
            case
            for each in report(name).cases
            if re.search(pattern, each) and (case := report(name).own(each))
        ]
        cells = [
            span(
                next(case[field] for field in fields if field in case)
                for case in cases
                if case["primitive"] == each
            )
            for each in primitives
        ]
        table.append([heading, *cells])
    return table


def reports() -> Table:
    table = [["Report", "`run --suite`", "Commit", "Copy, read (GB/s)"]]
    for stored in (
        report(file.stem) for file in sorted(RESULTS.glob("*.json")) if "qualify" not in file.stem
    ):
        about = stored.about
        ceilings = ", ".join(f"{about['ceilings'][each] / 1e9:.0f}" for each in ("copy", "read"))
        table.append([stored.link(), about["suite"], about["build"]["commit"][:7], ceilings])
    return table


def python(name: str) -> Table:
    """For each call, the median of its ratios, and the lowest."""
    ratios: dict[str, dict[str, list[float]]] = {}
    for row in csv.DictReader((RESULTS / f"python-{name}.csv").read_text().splitlines()):
        ratios.setdefault(row["call"], {}).setdefault(f"{row['size']}, {row['way']}", []).append(
            float(row["ratio"])
        )
    columns = [*ratios["cumsum"]]
    return [["Call", *columns]] + [
        [
            call,
            *(
                f"{statistics.median(own[each]):.2f} ({min(own[each]):.2f})" if each in own else ""
                for each in columns
            ),
        ]
        for call, own in ratios.items()
    ]


def qualification() -> Table:
    health = report("h100-qualify").about["health"]
    return [
        ["Report", "Memory covered", "SMs covered", "Launches verified", "Mean power", "GB a joule"],
        [
            report("h100-qualify").link(),
            f"{int(1000 * health['memory_covered']) / 10}%",
            f"{health['sms_covered']:.0%}",
            f"{health['launches_verified']:,}",
            f"{health['power_watts']:.0f} of {health['power_limit_watts']:.0f} W",
            f"{health['gigabytes_per_joule']:.2f}",
        ],
    ]


def small() -> Table:
    stored = report("h100-small")
    table = [["Shape", *(f"`{each}`" for each in stored.primitives())]]
    for shape in "4x5", "256x1000", "4194x1000", "1x262144", "power_law@65536", "uniform16@4194304":
        workloads = [workload for workload in stored.cases if workload.endswith("/" + shape)]
        pairs = [(stored.own(each), stored.peer(each)) for each in workloads]
        table.append(
            [
                f"`{shape}`",
                *(" / ".join(f"{time_of(case) / 1e3:.1f}" for case in pair if case) for pair in pairs),
            ]
        )
    return table


def losses() -> Table:
    table = [["Report", "Workload", "Peer", "`tuned` is slower by"]]
    for file in sorted(RESULTS.glob("*.json")):
        stored = report(file.stem)
        for workload in stored.cases:
            own, peer = stored.own(workload), stored.peer(workload)
            if own and peer and time_of(own) > 1.01 * time_of(peer):
                table.append(
                    [
                        file.stem,
                        f"`{workload}`",
                        f"`{peer['impl']}`",
                        f"{time_of(own) / time_of(peer) - 1:.1%}",
                    ]
                )
    return table


TABLES: dict[str, Callable[[], Table]] = {
    "jobs": jobs,
    "headline": lambda: beside_peers(
        {"H100": "h100", "H200": "h200"},
        {
            "Best peer, H100": "h100",
            "Newest CUB": "h100-newest",
            "From Python": "h100-python",
            "Best peer, H200": "h200",
        },
    ),
    "layouts": lambda: beside_peers(
        {"H100": "h100-layouts"}, {"Best peer": "h100-layouts", "From Python": "h100-python-layouts"}
    ),
    "fused": lambda: beside_peers(
        {"H100": "h100-fused", "H200": "h200-fused"},
        {"Best peer, H100": "h100-fused", "From Python": "h100-python-fused"},
    ),
    "middle": lambda: ranges(
        {"H100": ("h100-middle", ""), "H200": ("h200-middle", "")}, ["percent_of_read", "percent_of_copy"]
    ),
    "sweep": lambda: ranges(
        {
            "Adjacent rows": ("h100-sweep", r"^(?!.*(x\d+x|:pitch|:inner|:flags|:keys))"),
            "Along an axis": ("h100-sweep", r"x\d+x"),
            "Vectors": ("h100-sweep", ":inner"),
            "Pitched, flags, keys": ("h100-sweep", ":(pitch|flags|keys)"),
        }
    ),
    "builds": lambda: ranges(
        {"Portable path": ("h100-portable", ""), "Canonical order": ("h100-canonical", "")}
    ),
    "reports": reports,
    "python_gpu": lambda: python("gpu"),
    "python_cpu": lambda: python("cpu"),
    "qualification": qualification,
    "small": small,
    "losses": losses,
}


def region(found: re.Match[str]) -> str:
    heading, *rows = TABLES[found[1]]()
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    lines.insert(1, "|---|" + "---:|" * (len(heading) - 1))
    return "\n".join([f"<!-- figures: {found[1]} -->", "", *lines, "", "<!-- end -->"])


def main() -> None:
    for page in ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")):
        text = page.read_text()
        fresh = re.sub(r"<!-- figures: (\w+) -->.*?<!-- end -->", region, text, flags=re.DOTALL)
        if fresh != text and "--check" in sys.argv:
            sys.exit(f"{page.name} has stale figures; run scripts/figures.py")
        if fresh != text:
            page.write_text(fresh)


if __name__ == "__main__":
    main()
