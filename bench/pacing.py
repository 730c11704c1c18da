"""Compares paced UDP's rate, jitter and loss with iperf3's, and checks --bitrate max, on the paths of rig/rig."""

import argparse
import json
import re
import statistics
import sys
import time
from typing import Any, NamedTuple, Optional

import paths
import tools
from paths import FAR_ADDRESS, WIRE_ADDRESS, Path, in_namespace

SIZE = 1400
SECONDS = 2
# Includes perftest's header (24 bytes) and the UDP, IP and Ethernet headers (42 bytes).
FRAME_BYTES = SIZE + 24 + 42
TEN_PACKETS = 10 * FRAME_BYTES


class Case(NamedTuple):
    name: str
    path: Path
    bitrate: int
    address: str = FAR_ADDRESS


class Stream(NamedTuple):
    sent_bitrate: float
    jitter_us: float
    lost_percent: float


CASES = [
    Case("100 kbit/s, bare wire", Path(1), 100_000, WIRE_ADDRESS),
    Case("10 Mbit/s, bare wire", Path(1), 10_000_000, WIRE_ADDRESS),
    Case("2 Gbit/s, bare wire", Path(1), 2_000_000_000, WIRE_ADDRESS),
    Case("40 of 100 Mbit/s, queue of ten packets", Path(100, queue_bytes=TEN_PACKETS), 40_000_000),
    Case("400 of 1000 Mbit/s, queue of ten packets", Path(1000, queue_bytes=TEN_PACKETS), 400_000_000),
    Case("50 of 200 Mbit/s, 20 ms, 1% loss", Path(200, 20, 1), 50_000_000),
    Case("150 of 100 Mbit/s", Path(100, queue_bytes=100_000), 150_000_000),
]


def run_udp_test(address: str, *options: str) -> dict[str, Any]:
    return paths.run_perftest(address, "-x", "udp", "-s", str(SIZE), *options)[0]


def measure_perftest(case: Case, reverse: bool) -> Stream:
    row = run_udp_test(case.address, "--bitrate", str(case.bitrate), "--duration", str(SECONDS), *["--reverse"] * reverse)
    return Stream(row["sent"] * SIZE * 8 / row["elapsed_s"], row["jitter_us"], row["lost_percent"])


def measure_iperf3(case: Case, reverse: bool) -> Optional[Stream]:
    """Returns None if iperf3 failed, as it does when its single setup datagram is lost."""
    options = ["-u", "-b", str(case.bitrate), "-l", str(SIZE), "-t", str(SECONDS), "-J", *["-R"] * reverse]
    output = json.loads(tools.run_command(in_namespace("near", "iperf3", "-c", case.address, *options)))
    if "error" in output:
        print(f"iperf3 failed on {case.name}: {output['error']}", file=sys.stderr)
        return None
    end = output["end"]
    received = end["sum_received"]
    return Stream(end["sum_sent"]["bits_per_second"], received["jitter_ms"] * 1000, received["lost_percent"])


def format_cells(case: Case, streams: list[Stream]) -> list[str]:
    errors = [100 * (stream.sent_bitrate / case.bitrate - 1) for stream in streams]
    return [
        f"{max(errors, key=abs):+.2f}%",
        f"{statistics.median(stream.jitter_us for stream in streams):.3g}",
        f"{statistics.median(stream.lost_percent for stream in streams):.2g}%",
    ]


def compare_with_iperf3(arguments: argparse.Namespace) -> None:
    """paced UDP against iperf3, forward and reverse in turn: the worst error of the rate, median jitter and loss; needs root"""
    tools.print_header(["Stream", "Our rate", "Jitter, µs", "Loss", "iperf3's rate", "Jitter, µs", "Loss"])
    for case in CASES:
        if re.search(arguments.only, case.name):
            with paths.start_rig(case.path, "system"):
                rounds = [
                    (measure_perftest(case, index % 2 == 1), measure_iperf3(case, index % 2 == 1)) for index in range(arguments.rounds)
                ]
            tools.print_row([
                case.name, *format_cells(case, [pair[0] for pair in rounds]), *format_cells(case, [pair[1] for pair in rounds if pair[1]])
            ])


def check_rate_search(arguments: argparse.Namespace) -> None:
    """--bitrate max against the shaper's rate; needs root"""
    tools.print_header(["Path", "Payload that fits, Mbit/s", "Found: median (range)", "Longest run, s"])
    for path in (Path(10, queue_bytes=100_000), Path(100, queue_bytes=TEN_PACKETS), Path(200, 20), Path(1000, queue_bytes=1_000_000)):
        found, seconds = [], []
        with paths.start_rig(path, "system"):
            for _ in range(arguments.rounds):
                start = time.monotonic()
                found.append(run_udp_test(FAR_ADDRESS, "--bitrate", "max")["bandwidth_mbit_s"])
                seconds.append(time.monotonic() - start)
        capacity_mbit_s = path.megabits * SIZE / (FRAME_BYTES - (14 if path.rtt_ms else 0))
        spread = f"{statistics.median(found):.4g} ({min(found):.4g} to {max(found):.4g})"
        tools.print_row([
            f"{path.format_name()}, {path.queue_bytes / 1000:,.0f} kB queue", f"{capacity_mbit_s:.4g}", spread, f"{max(seconds):.1f}"
        ])
