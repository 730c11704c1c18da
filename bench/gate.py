"""How often `compare --fail-above 10%` raises a false alarm, and how often it catches a real slowdown."""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import tools
from tools import PERFTEST

BASELINE_COUNT = 5
RUN_COUNT = 20
TIME_LIMIT_S = 330
SLOWDOWNS = (1, 2, 20)

# A ping-pong of large messages takes time in proportion to their size. A stream of small ones keeps its message rate, so
# its bandwidth is in proportion to their size. Each test has its options, and its size in bytes for each slowdown.
PLAN = {
    "tcp/lat": ("-t tag_lat", (256 << 10, 512 << 10, 5120 << 10)),
    "tcp/bw": ("-t tag_bw -O 1", (40, 20, 2)),
    "shm/lat": ("-t tag_lat -x shm", (256 << 10, 512 << 10, 5120 << 10)),
}


class Verdict(NamedTuple):
    """One row of compare's table. The slowdown is the ratio of the new time to the old one."""

    outcome: str
    slowdown: float


def measure_run(directory: Path, index: int, slowdowns: tuple[int, ...]) -> dict[int, Path]:
    """Runs the plan at each slowdown in one new pair of processes, and returns a saved run for each slowdown."""
    batch = directory / "plan"
    lines = [f"{test} {options} -s {size}\n" for test, (options, sizes) in PLAN.items() for size, _ in zip(sizes, slowdowns)]
    batch.write_text("".join(lines))
    command = [PERFTEST, "-l", "-b", str(batch), "--trials", "3", "--duration", "30ms", "--json", "-"]
    header, *results = tools.run_command(command).splitlines()
    if [json.loads(result)["status"] for result in results] != ["ok"] * len(lines):
        raise RuntimeError(f"expected {len(lines)} results with status ok in run {index}")
    files = {slowdown: directory / f"run{index}-{slowdown}x.json" for slowdown in slowdowns}
    for offset, file in enumerate(files.values()):
        file.write_text("\n".join([header, *results[offset::len(slowdowns)], ""]))
    return files


def compare_run(baselines: list[Path], file: Path) -> dict[str, Verdict]:
    command = [PERFTEST, "compare", *(f"--baseline={baseline}" for baseline in baselines), str(file), "--fail-above", "10%"]
    table = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    verdicts = {}
    for test in PLAN:
        _, metric, old, new, *_, outcome = tools.find_group(rf"(?m)^({re.escape(test)} .* (?:pass|fail|inconclusive))$", table).split()
        verdicts[test] = Verdict(outcome, float(new) / float(old) if metric == "mean_us" else float(old) / float(new))
    return verdicts


def print_results(runs: dict[int, list[dict[str, Verdict]]]) -> None:
    tools.print_header(["Test: pass / inconclusive / fail (median slowdown)", *(f"{slowdown}x" for slowdown in SLOWDOWNS)])
    for test in PLAN:
        cells = []
        for slowdown in SLOWDOWNS:
            outcomes = [run[test].outcome for run in runs[slowdown]]
            counts = " / ".join(str(outcomes.count(outcome)) for outcome in ("pass", "inconclusive", "fail"))
            cells.append(f"{counts} ({statistics.median(run[test].slowdown for run in runs[slowdown]):.2f}x)")
        tools.print_row([test, *cells])
    run_count = len(runs[1])
    failures = {slowdown: sum(any(each.outcome == "fail" for each in run.values()) for run in runs[slowdown]) for slowdown in SLOWDOWNS}
    pass_count = sum(each.outcome == "pass" for run in runs[1] for each in run.values())
    print()
    tools.print_header(["Target", "Measured", "Met"])
    for target, count, total, is_met in (
        ("At most 1 in 20 unchanged runs fails", failures[1], run_count, failures[1] * 20 <= run_count),
        ("Most unchanged tests pass", pass_count, run_count * len(PLAN), pass_count * 2 > run_count * len(PLAN)),
        ("At least 18 in 20 runs fail at 2x", failures[2], run_count, failures[2] * 20 >= run_count * 18),
        ("Every run fails at 20x", failures[20], run_count, failures[20] == run_count),
    ):
        tools.print_row([target, f"{count} of {total}", "yes" if is_met else "no"])


def measure_false_alarms(arguments: argparse.Namespace) -> None:
    """compare on 20 same-machine runs, unchanged and slowed 2 and 20 times, each against the five runs before it"""
    deadline = time.monotonic() + TIME_LIMIT_S
    runs: dict[int, list[dict[str, Verdict]]] = {slowdown: [] for slowdown in SLOWDOWNS}
    with tempfile.TemporaryDirectory() as directory:
        history = [measure_run(Path(directory), index, (1,))[1] for index in range(BASELINE_COUNT)]
        for index in range(BASELINE_COUNT, BASELINE_COUNT + RUN_COUNT):
            files = measure_run(Path(directory), index, SLOWDOWNS)
            for slowdown, file in files.items():
                runs[slowdown].append(compare_run(history[-BASELINE_COUNT:], file))
            history.append(files[1])
            if time.monotonic() > deadline:
                print(f"Stopped after {len(runs[1])} of {RUN_COUNT} runs, at the time limit of {TIME_LIMIT_S} s.\n")
                break
    print_results(runs)
