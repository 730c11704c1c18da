"""Interleaved rounds on a machine whose host moves the two CPUs between near cores, which share a cache, and far ones."""

import argparse
import contextlib
import os
import subprocess
import sys
import time
from collections import Counter
from operator import attrgetter
from typing import Callable, Iterator, NamedTuple, Optional

import tools
from tools import Metrics

OURS = "ours"
PLACEMENTS = ("near", "far")
PLACEMENT_TIMEOUT_S = 300

Sides = dict[str, Callable[[], Metrics]]


class Run(NamedTuple):
    """placement is "moved" unless the probes before and after the run agree with the tool's. value is None if it failed."""

    side: str
    placement: str
    value: Optional[float]


class Comparison(NamedTuple):
    """Each side's values in one CPU placement, and its failure count over all placements."""

    placement: str
    values_by_side: dict[str, list[float]]
    failures: Counter[str]

    def count_rounds(self) -> int:
        return min(map(len, self.values_by_side.values()))


@contextlib.contextmanager
def keep_cpus_busy() -> Iterator[None]:
    """Keeps both CPUs busy: the hypervisor may migrate an idle vCPU on wake-up, which would invalidate the probe."""
    spin = ["chrt", "--idle", "0", "sh", "-c", f"while kill -0 {os.getpid()}; do :; done"]
    spinners = [subprocess.Popen(["taskset", "-c", cpu, *spin]) for cpu in "01"]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def compare_sides(
    cell: str, sides: Sides, arguments: argparse.Namespace, get_value: Callable[[Metrics], float] = attrgetter("rate")
) -> list[Comparison]:
    """Returns a Comparison for each placement in which every working side has a value. Prints a row if there is none."""
    runs = run_rounds(cell, sides, get_value, arguments.rounds, arguments.placement)
    failures = Counter(run.side for run in runs if run.value is None)
    candidates = [Comparison(placement, group_values(runs, placement), failures) for placement in PLACEMENTS]
    comparisons = [comparison for comparison in candidates if comparison.count_rounds() > 0]
    if not comparisons:
        tools.print_row([cell, "no placement common to all sides"])
    return comparisons


def run_rounds(cell: str, sides: Sides, get_value: Callable[[Metrics], float], count: int, required_placement: str) -> list[Run]:
    """Logs every run to stderr, and repeats a run that did not stay in required_placement."""
    runs = []
    for _ in range(count):
        pending = list(sides)
        deadline = time.monotonic() + PLACEMENT_TIMEOUT_S
        while pending:
            if time.monotonic() > deadline:
                sys.exit(f"the CPUs did not stay {required_placement} for one round in {PLACEMENT_TIMEOUT_S} s")
            time.sleep(0.03)
            with keep_cpus_busy():
                placement = tools.probe_placement()
                while pending and required_placement in ("any", placement):
                    side, before = pending[0], placement
                    result = try_measure(side, sides[side])
                    placement = tools.probe_placement()
                    stayed = {before, placement, *(result.placements if result else ())} == {before}
                    runs.append(Run(side, before if stayed else "moved", get_value(result) if result else None))
                    print(cell, *runs[-1], sep=", ", file=sys.stderr)
                    if result is None or required_placement in ("any", runs[-1].placement):
                        pending.pop(0)
    return runs


def try_measure(side: str, measure: Callable[[], Metrics]) -> Optional[Metrics]:
    try:
        return measure()
    except (RuntimeError, subprocess.TimeoutExpired) as error:
        if side == OURS:
            raise
        print(f"{side} failed: {error}", file=sys.stderr)
        return None


def group_values(runs: list[Run], placement: str) -> dict[str, list[float]]:
    by_side: dict[str, list[float]] = {run.side: [] for run in runs if run.value is not None}
    for run in runs:
        if run.value is not None and run.placement == placement:
            by_side[run.side].append(run.value)
    return by_side
