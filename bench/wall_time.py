"""Measures wall time: start-up, the overhead per test, and a whole sweep."""

import argparse
import json
import re
import statistics
import subprocess
import time
from functools import partial
from typing import Callable

import tools
from tools import PERFTEST
from turns import print_relative_table, run_interleaved


def measure_seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure_start_up(arguments: argparse.Namespace) -> None:
    """wall time of the shortest commands against a bare JVM's, and the overhead per warm test"""
    short = [PERFTEST, *"-l -t tag_lat -n 1000".split()]
    commands = [["java", "-version"], [PERFTEST, "--help"], [*short, "-w", "0"], short]
    sides = {" ".join(command).replace(PERFTEST, "perftest"): partial(tools.run_command, command) for command in commands}
    print_relative_table(
        run_interleaved(3 * arguments.rounds, {name: partial(measure_seconds, run) for name, run in sides.items()}), "s", min
    )
    print()
    print_relative_table(
        run_interleaved(arguments.rounds, {f"a row, {each}": partial(measure_overhead_ms, each) for each in ("tcp", "shm")}), "ms", min
    )


def measure_overhead_ms(transport: str) -> float:
    """Returns the median time between rows of a long sweep minus the measurement window, in milliseconds."""
    sweep = f"-l -x {transport} -t tag_lat -n 100 --json - --sweep size={','.join(['8'] * 300)}"
    with subprocess.Popen([PERFTEST, *sweep.split()], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        rows = [(time.perf_counter(), line) for line in run.stdout or []][1:]
    return 1e3 * statistics.median(at - before - float(json.loads(line)["elapsed_s"]) for (before, _), (at, line) in zip(rows, rows[1:]))


def measure_sweep_time(arguments: argparse.Namespace) -> None:
    """wall time of UCX's own msg_pow2 sweep with tag_lat, start-up included"""
    batch = f"-t tag_lat -b {tools.CONDA_UCX}/share/ucx/perftest/msg_pow2"
    for transport in filter(re.compile(arguments.only).search, ("shm", "tcp")):
        runs: dict[str, Callable[[], object]] = {f"ours, {transport}": partial(tools.run_loopback, f"-x {transport} {batch}")}
        for name, program in tools.find_ucx_versions().items():
            runs[name] = partial(tools.capture_ucx_output, program, transport, batch)
        print_relative_table(
            run_interleaved(arguments.rounds, {name: partial(measure_seconds, run) for name, run in runs.items()}), "s", min
        )
