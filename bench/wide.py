"""Runs every test at irregular sizes: against UCX, and with each option against the default options."""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Optional

import cells
import tools
from cells import Cell

SIZES = [1, 13, 57, 100, 1500, 9000, 70_000, 5_000_000, 100_000_000]
ATOMIC_SIZES = [4, 8]
# UCX's one-sided tests hang when they sleep.
TWO_SIDED_TESTS = [test for test in cells.PROTOCOL_TESTS if re.search("tag|am_|stream", test)]
SECONDS = 0.1
LISTED_COUNT = 3
RETRIED_COUNT = 12

Row = dict[str, Any]


def get_sizes(test: str) -> list[int]:
    return ATOMIC_SIZES if re.search("add|swap", test) else SIZES


def run_batch(lines: list[str], options: str, env: Optional[dict[str, str]] = None) -> dict[str, Row]:
    """Runs all lines in one process. Returns the rows with status ok, keyed by line."""
    with tempfile.NamedTemporaryFile("w") as batch:
        # A run in which every line is skipped fails, so a line that is always valid is appended.
        Path(batch.name).write_text("".join(f"line {line}\n" for line in [*lines, "-t tag_lat -n 1 -w 0"]))
        rows = tools.run_loopback(f"--duration {SECONDS} -b {batch.name} {options}", env)
    return {line: row for line, row in zip(lines, rows) if row["status"] == "ok"}


def measure_ucx_rate(cell: Cell, programs: list[str]) -> float:
    """Returns the highest message rate among programs, or 0 if all of them fail."""
    rates = [0.0]
    for program in programs:
        try:
            rates.append(cells.run_ucx(program, cell, SECONDS).rate)
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            print(f"{program} failed on {cell}: {error}", file=sys.stderr)
    return max(rates)


@dataclass
class Ratios:
    """Best against best for each cell. The mean is of first rounds alone, since only the lowest cells get more."""

    first: list[float] = field(default_factory=list)
    best: dict[str, tuple[float, float]] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)

    def add(self, line: str, row: Row, other_rate: float) -> None:
        if other_rate > 0:
            if line not in self.best:
                self.first.append(row["rate_msg_s"] / other_rate)
                self.rows[line] = row
            ours, theirs = self.best.get(line, (0, 0))
            self.best[line] = (max(ours, row["rate_msg_s"]), max(theirs, other_rate))

    def get_ratio(self, line: str) -> float:
        return self.best[line][0] / self.best[line][1]

    def get_lowest(self, count: int) -> list[str]:
        return sorted(self.best, key=self.get_ratio)[:count]

    def format_summary(self) -> list[str]:
        lowest = "; ".join(
            f"{self.rows[line]['test']} {self.rows[line]['size']:,} B {self.get_ratio(line):.2f}×" for line in self.get_lowest(LISTED_COUNT)
        )
        return [str(len(self.first)), f"{statistics.geometric_mean(self.first):.2f}×", lowest]


def group_batch_lines(tests: list[str], group_size: int) -> list[list[str]]:
    """Returns batch lines in groups. The sides alternate after each group, because the machine's speed drifts."""
    starts = range(0, len(tests), group_size)
    return [[f"-t {test} -s {size}" for test in tests[start:][:group_size] for size in get_sizes(test)] for start in starts]


def compare_with_ucx(arguments: argparse.Namespace) -> None:
    """every protocol-layer test at nine odd sizes against UCX, polling and sleeping"""
    programs = list(tools.find_ucx_versions().values())
    tools.print_header(["Run", "Cells", "Geometric mean", "Lowest", "Under 0.9×"])
    for transport in ("shm", "tcp"):
        for wait_option, tests in (("", cells.PROTOCOL_TESTS), ("-E sleep", TWO_SIDED_TESTS)):
            options = f"-x {transport} {wait_option}".strip()
            if not re.search(arguments.only, options):
                continue
            ratios = Ratios()
            groups = group_batch_lines(tests, 1)
            for _ in range(arguments.rounds):
                for lines in groups:
                    for line, row in run_batch(lines, options).items():
                        ratios.add(line, row, measure_ucx_rate(Cell(transport, row["test"], row["size"], options=wait_option), programs))
                groups = [ratios.get_lowest(RETRIED_COUNT)]
            tools.print_row([f"`{options}`", *ratios.format_summary(), str(sum(ratios.get_ratio(line) < 0.9 for line in ratios.best))])


def compare_variants(arguments: argparse.Namespace) -> None:
    """every test at nine odd sizes with -T 2, -V, each --io, each socket and --java, against the plain row"""
    groups = group_batch_lines(cells.PROTOCOL_TESTS + cells.TRANSPORT_TESTS + ["get_bw"], 7)
    shared = ["-T 2 -c 1,0 --server-cpus 0,1", "-V"]
    sockets = ["--io epoll", "--io io_uring", "--io nio", "-x uds", "-x udp"]
    tools.print_header(["Run", "Cells", "Geometric mean", "Lowest", "JIT's share", "Rows with a collection"])
    for plain, options in (("-x shm", shared), ("-x tcp", shared + sockets)):
        runs = {f"`{plain} {each.split(' -c')[0]}`": partial(run_batch, options=f"{plain} {each}") for each in options}
        if arguments.java:
            env = {"JAVA_HOME": arguments.java}
            runs[f"`{plain}`, {tools.describe_jvm(env)}"] = partial(run_batch, options=plain, env=env)
        ratios = {name: Ratios() for name in runs if re.search(arguments.only, name)}

        def run_interleaved(lines: list[str], names: list[str]) -> list[Row]:
            base = run_batch(lines, plain)
            for name in names:
                for line, row in runs[name](lines).items():
                    ratios[name].add(line, row, base[line]["rate_msg_s"])
            return list(base.values())

        if ratios:
            plain_rows = [row for lines in groups for row in run_interleaved(lines, list(ratios))]
            tools.print_row([f"`{plain}`", str(len(plain_rows)), "", "", *summarize_disturbance(plain_rows)])
        for name, each in ratios.items():
            for _ in range(arguments.rounds - 1):
                run_interleaved(each.get_lowest(RETRIED_COUNT), [name])
            tools.print_row([name.replace("-x tcp -x", "-x"), *each.format_summary(), *summarize_disturbance(list(each.rows.values()))])


def summarize_disturbance(rows: list[Row]) -> list[str]:
    compiling_s = sum(row["client_jit_ms"] + row["server_jit_ms"] for row in rows) / 1e3
    share = compiling_s / (2 * sum(row["elapsed_s"] for row in rows))
    return [f"{share:.1%}", str(sum("collector ran" in (row["notes"] or "") for row in rows))]
