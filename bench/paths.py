"""Compares a stream with default options with iperf3's, over the shaped, long and lossy paths of rig/rig."""

import argparse
import contextlib
import json
import os
import re
import statistics
import subprocess
import sys
import time
from typing import Any, Iterator, NamedTuple

import tools
from tools import MIB, PERFTEST

RIG = str(tools.ROOT / "rig" / "rig")
NAME = f"perftest-bench-{os.getpid()}"
FAR_ADDRESS = "10.77.2.2"
WIRE_ADDRESS = "10.77.0.2"
SEGMENT_BYTES = 1448
# Enough round trips to skip slow start and the losses that end it.
OMITTED_ROUND_TRIPS = 24


class Path(NamedTuple):
    megabits: int
    rtt_ms: int = 0
    loss_percent: int = 0
    queue_bytes: int = 4_000_000

    def format_name(self) -> str:
        return f"{self.megabits} Mbit/s, {self.rtt_ms} ms" + (f", {self.loss_percent}% loss" if self.loss_percent else "")

    def get_capacity_mib_s(self) -> float:
        """The shaper counts Ethernet's header too, except on the tun device of a delayed path."""
        return self.megabits * 1e6 / 8 / MIB * SEGMENT_BYTES / (1500 if self.rtt_ms else 1514)


PATHS = [Path(1), Path(200), Path(200, 20), Path(200, 100), Path(50, 500), Path(200, 20, 1)]


def in_namespace(host: str, *command: str) -> list[str]:
    return ["ip", "netns", "exec", f"{NAME}-{host}", *command]


@contextlib.contextmanager
def start_rig(path: Path, congestion: str) -> Iterator[None]:
    """Creates the namespaces and runs a perftest and an iperf3 server until the context exits."""
    if os.geteuid() != 0:
        sys.exit("network namespaces need root")
    settings = [f"rate={path.megabits}mbit", f"rtt={path.rtt_ms}", f"loss={path.loss_percent}", f"queue={path.queue_bytes}"]
    servers = []
    try:
        tools.run_command([RIG, "up", NAME, *settings] + [f"congestion={congestion}"] * (congestion != "system"))
        # Linux's usual 4 MiB is too little for iperf3's blocking writes to fill the longest path.
        tools.run_command(in_namespace("near", "sysctl", "-w", "net.ipv4.tcp_wmem=4096 16384 6291456"))
        for command in ([PERFTEST, "--keep", "--open"], ["iperf3", "-s"]):
            servers.append(subprocess.Popen(in_namespace("far", *command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        while len(tools.run_command(in_namespace("far", "ss", "-Hltn")).splitlines()) < len(servers):
            if any(server.poll() is not None for server in servers):
                raise RuntimeError("a server did not start")
            time.sleep(0.1)
        yield
    finally:
        tools.run_command([RIG, "down", NAME])
        for server in servers:
            server.wait()


def run_perftest(address: str, *options: str) -> list[dict[str, Any]]:
    return tools.run_json(in_namespace("near", PERFTEST, address, "-t", "tag_bw", *options))


def measure_iperf3_mib_s(path: Path, address: str, duration_s: float, *options: str) -> list[float]:
    """Returns each receiver's throughput in MiB/s, excluding slow start."""
    omitted_s = max(3, round(OMITTED_ROUND_TRIPS * path.rtt_ms / 1000))
    command = in_namespace("near", "iperf3", "-c", address, "-J", "-O", str(omitted_s), "-t", str(round(duration_s)), *options)
    end = json.loads(tools.run_command(command))["end"]
    return [sums["bits_per_second"] / 8 / MIB for name, sums in end.items() if name.startswith("sum_received")]


def run_round(path: Path) -> tuple[float, float, float, float]:
    """Returns perftest's MiB/s, iperf3's MiB/s over an equal duration, that duration, and perftest's wall time."""
    start = time.monotonic()
    ours = run_perftest(FAR_ADDRESS, "-s", "128K")[0]
    wall_s = time.monotonic() - start
    return ours["bandwidth_mib_s"], measure_iperf3_mib_s(path, FAR_ADDRESS, ours["elapsed_s"])[0], ours["elapsed_s"], wall_s


def compare_with_iperf3(arguments: argparse.Namespace) -> None:
    """the default stream against iperf3 without its slow start, on slow, long and lossy paths; needs root"""
    tools.print_header(["Path", "Link, MiB/s", "Ours: median (range)", "iperf3: median (range)", "Ratio", "Our window, s", "Our run, s"])
    for path in PATHS:
        if re.search(arguments.only, path.format_name()):
            with start_rig(path, arguments.congestion):
                ours, theirs, durations_s, wall_times_s = zip(*(run_round(path) for _ in range(arguments.rounds)))
            sides = [f"{statistics.median(side):.4g} ({min(side):.4g} to {max(side):.4g})" for side in (ours, theirs)]
            ratio = f"{statistics.median(ours) / statistics.median(theirs):.3f}×"
            times = [f"{statistics.median(each):.1f}" for each in (durations_s, wall_times_s)]
            tools.print_row([path.format_name(), f"{path.get_capacity_mib_s():.4g}", *sides, ratio, *times])


def measure_directions(path: Path, address: str) -> list[float]:
    """Returns MiB/s for forward, --reverse, both directions of --bidir, and both directions of iperf3 --bidir."""
    rows = [row for option in ("", "--reverse", "--bidir") for row in run_perftest(address, "-s", "128K", *option.split())]
    return [*(row["bandwidth_mib_s"] for row in rows), *measure_iperf3_mib_s(path, address, rows[-1]["elapsed_s"], "--bidir")]


def compare_directions(arguments: argparse.Namespace) -> None:
    """--reverse against our forward stream, and each half of --bidir against iperf3's, as medians; needs root"""
    tools.print_header(["Path", "Forward, MiB/s", "Reverse", "Both ways, MiB/s", "iperf3's", "Ratio"])
    for path, address in ((Path(1), WIRE_ADDRESS), (Path(200), FAR_ADDRESS), (Path(200, 20), FAR_ADDRESS)):
        name = "Bare wire" if address == WIRE_ADDRESS else path.format_name()
        if re.search(arguments.only, name):
            with start_rig(path, arguments.congestion):
                rounds = [measure_directions(path, address) for _ in range(arguments.rounds)]
            medians: list[float] = [statistics.median(column) for column in zip(*rounds)]
            forward, reverse, out, back, their_out, their_back = medians
            halves = [" and ".join(map(tools.format_number, pair)) for pair in ((out, back), (their_out, their_back))]
            ratios = f"{out / their_out:.2f}× and {back / their_back:.2f}×"
            tools.print_row([name, tools.format_number(forward), f"{reverse / forward:.2f}×", *halves, ratios])
