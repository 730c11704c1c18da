"""Checks that results do not depend on a size threshold, a test's position in a batch, an option, or the caller."""

import argparse
import re
import statistics
import tempfile
from functools import partial
from pathlib import Path

import rounds
import tools
from tools import Metrics
from turns import print_relative_table


def get_rate_millions(metrics: Metrics) -> float:
    return metrics.rate / 1e6


def measure_size_thresholds(arguments: argparse.Namespace) -> None:
    """the step in message rate at each size where the code path changes"""
    thresholds = {"shm": [16, 32, 48, 64, 96, 128, 2047, 4096, 16384], "tcp": [128, 2047, 32767, 131072], "udp": [128, 2047]}
    tools.print_header(["Test", "Bytes", "Protocols", "Rate after, against before: best", "Median"])
    for transport, sizes in thresholds.items():
        for test in ("tag_lat", "tag_bw"):
            for size in sizes if re.search(arguments.only, f"{transport} {test}") else []:
                pairs = ",".join([f"{size},{size + 1}"] * arguments.rounds)
                rows = tools.run_loopback(f"-x {transport} -t {test} --duration 100ms --sweep size={pairs}")
                before, after = ([row["rate_msg_s"] for row in rows[start::2]] for start in (0, 1))
                protocols = ", ".join(dict.fromkeys(row["protocol"] for row in rows))
                steps = [f"{max(after) / max(before):.2f}×", f"{statistics.median(a / b for a, b in zip(after, before)):.2f}×"]
                tools.print_row([f"{transport} {test}", f"{size} to {size + 1}", protocols, *steps])


def compare_batch_positions(arguments: argparse.Namespace) -> None:
    """a row alone, first and last in a batch of every transport and test"""
    mixed = f"mixed --duration 5ms -b {tools.ROOT}/batch/all-transports -b {tools.ROOT}/batch/all-types"
    kinds = ("-t tag_bw -s 64K", "-t tag_lat -x udp", "-t tag_lat --tls", "-t tag_lat -x uds --connections 8", "-t connect_lat")
    mixed += "".join(f"\nmixed --duration 50ms --io {io} {kind}" for io in ("nio", "io_uring", "epoll") for kind in kinds)
    routes = ("-x shm", "-x tcp", "--io epoll", "--io io_uring", "--io nio")
    probes = [f"{route} -t {test} --duration 300ms" for route in routes for test in ("tag_lat", "tag_bw")]
    probes = [probe for probe in probes if re.search(arguments.only, probe)]
    runs: list[list[list[Metrics]]] = [[[], [], []] for _ in probes]
    with tempfile.NamedTemporaryFile("w") as batch:
        lines = [f"probe {probe}" for probe in probes]
        Path(batch.name).write_text("\n".join([*lines, mixed, *lines]))
        for _ in range(arguments.rounds):
            rows = [tools.to_metrics(row) for row in tools.run_loopback(f"-b {batch.name}") if row["name"] == "probe"]
            for index, probe in enumerate(probes):
                for samples, metrics in zip(runs[index], (tools.run_perftest(probe), rows[index], rows[index + len(probes)])):
                    samples.append(metrics)
    tools.print_header(["Test", "Cores", "Alone, M msg/s: best", "First", "Last"])
    for probe, positions in zip(probes, runs):
        for placement in rounds.PLACEMENTS:
            alone, *others = ([get_rate_millions(run) for run in samples if run.placements == {placement}] for samples in positions)
            if alone:
                ratios = [f"{max(each) / max(alone):.2f}×" if each else "" for each in others]
                tools.print_row([" ".join(probe.split()[1:4:2]), placement, tools.format_number(max(alone)), *ratios])


def compare_options(arguments: argparse.Namespace) -> None:
    """the fastest loops with and without --trials and --counters"""
    for test in ("tag_lat", "tag_bw"):
        variants = ["--duration 600ms", "--duration 200ms --trials 3", "--duration 600ms --counters"]
        sides: rounds.Sides = {f"{test} {each}": partial(tools.run_perftest, f"-x shm -t {test} {each}") for each in variants}
        for comparison in rounds.compare_sides(test, sides, arguments, get_rate_millions):
            print_relative_table(comparison.values_by_side, f"M msg/s on {comparison.placement} cores", max)


def compare_library(arguments: argparse.Namespace) -> None:
    """the command against the example of docs/library.md, whose two ends share one JVM"""
    blocks = re.findall(r"(?s)```java\n(.*?)```", (tools.ROOT / "docs/library.md").read_text())
    example = next(block for block in blocks if "class Example" in block)
    example = re.sub(r'"-t tag_lat[^"]*"', "arguments[0]", example)
    example = re.sub(r"(?s)println\(.*?;", "println(result.number(Column.RATE_MSG_S));", example)
    lib = next(tools.ROOT.glob("perftest-cli/target/launcher/dist/*/lib"))
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "Example.java").write_text(example)
        tools.run_command(["javac", "-cp", f"{lib}/*", f"{directory}/Example.java"])

        def run_library(options: str) -> Metrics:
            return Metrics(float(tools.run_command(["java", f"@{lib}/jvm-options", "-cp", f"{directory}:{lib}/*", "Example", options])))

        tools.print_header(["Test", "Cores", "Command, M msg/s: best", "Library", "Ratio"])
        for test in ("-x tcp -t tag_lat -s 57", "-x tcp -t tag_bw -s 70000", "-x shm -t tag_lat -s 57", "-x shm -t tag_bw -s 5000000"):
            timed = f"{test} --duration 300ms"
            sides: rounds.Sides = {rounds.OURS: partial(tools.run_perftest, timed), "library": partial(run_library, timed)}
            for comparison in rounds.compare_sides(f"`{test}`", sides, arguments, get_rate_millions):
                command, called = (max(rates) for rates in comparison.values_by_side.values())
                tools.print_row([
                    f"`{test}`", comparison.placement, tools.format_number(command), tools.format_number(called), f"{called / command:.2f}×"
                ])
