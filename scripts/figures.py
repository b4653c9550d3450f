"""Rewrites the manual's tables from the reports in docs/results. With --check it fails if one is stale.

A table stands between `<!-- figures: NAME -->` and `<!-- end -->`.
"""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]

Case = dict[str, Any]
Table = list[list[str]]


class Report:
    def __init__(self, name: str) -> None:
        stored = json.loads((ROOT / "docs" / "results" / f"{name}.json").read_text())
        self.roles: dict[str, str] = stored["rowbench"]["roles"]
        self.cases: dict[str, dict[str, Case]] = {}
        """By workload, and then by implementation."""
        for case in stored["benchmarks"]:
            self.cases.setdefault(case["name"].rpartition("/")[0], {})[case["impl"]] = case

    def own(self, workload: str, impl: str = "tuned") -> Case | None:
        return self.cases.get(workload, {}).get(impl)

    def peer(self, workload: str) -> Case | None:
        """The fastest other on the GPU. A user's kernel counts without the copy of what it returns."""
        others = [
            case
            for impl, case in self.cases.get(workload, {}).items()
            if self.roles[impl] in ("peer", "looped", "user")
        ]
        return min(others, key=time_of, default=None)

    def of(self, primitive: str) -> list[str]:
        return [workload for workload in self.cases if workload.startswith(primitive + "/")]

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
    return " to ".join(each.strip() for each in dict.fromkeys([rounded[0], rounded[-1]]))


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
        rates = [f"{each['bytes_per_second'] / 1e9:,.0f} GB/s" for each in (own, peer)]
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


def ranges(names: Sequence[str], fields: Sequence[str]) -> Table:
    primitives = report(names[0]).primitives()
    table = [["Report", *(f"`{each}`" for each in primitives)]]
    for name in names:
        cases = [
            [report(name).cases[workload]["tuned"] for workload in report(name).of(each)]
            for each in primitives
        ]
        cells = [
            span(next(case[field] for field in fields if field in case) for case in each) for each in cases
        ]
        table.append([f"[{name}](results/{name}.json)", *cells])
    return table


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


def canonical() -> Table:
    stored, variants = report("h100-canonical"), ("scan/inclusive_sum", "transform_reduce/sum_squares")
    shapes = [workload.rpartition("/")[2] for workload in stored.of("scan")]
    rows = [
        [f"`{shape}`", *(percent(stored.own(f"{each}/f32/{shape}", "canonical")) for each in variants)]
        for shape in shapes
    ]
    return [["Shape", *(f"`{each}`" for each in variants)], *rows]


def losses() -> Table:
    table = [["Report", "Workload", "Peer", "`tuned` is slower by"]]
    for file in sorted((ROOT / "docs" / "results").glob("*.json")):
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
        {"H100": "h100", "Portable path": "h100-portable", "H200": "h200"},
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
        {"H100": "h100-fused", "H200": "h200-fused"}, {"Best peer, H100": "h100-fused"}
    ),
    "middle": lambda: ranges(["h100-middle", "h200-middle"], ["percent_of_read", "percent_of_copy"]),
    "sweep": lambda: ranges(["h100-sweep"], ["percent_of_ceiling"]),
    "small": small,
    "canonical": canonical,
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
