"""Compares perftest with other tools in interleaved rounds. Each ratio is between the best results."""

import argparse
import re
import statistics
from functools import partial
from typing import Callable, NamedTuple

import rounds
import tools
from tools import MIB, Metrics

KIB = 1024
SIZES = (4 * KIB, 64 * KIB, MIB)
FLOOR = "floor"
TUNED_TCP = {"UCX_TCP_TX_SEG_SIZE": "128k", "UCX_TCP_RX_SEG_SIZE": "128k", "UCX_RNDV_THRESH": "inf"}


class Cell(NamedTuple):
    transport: str
    test: str
    size: int
    options: str = ""
    peers: str = "ucx"

    def format_name(self) -> str:
        units = [(MIB, "MiB"), (KIB, "KiB"), (1, "B")]
        size = next(f"{self.size // unit} {name}" for unit, name in units if self.size % unit == 0)
        return f"{self.transport} {self.test} {size} {self.options}".strip()

    def is_latency(self) -> bool:
        return self.test.endswith("_lat")

    def get_unit(self) -> str:
        return "µs" if self.is_latency() else "M msg/s" if self.size < KIB else "MiB/s"

    def get_value(self, metrics: Metrics) -> float:
        return metrics.latency_us if self.is_latency() else metrics.rate * (1e-6 if self.size < KIB else self.size / MIB)


# Equal work: every byte crosses between the processors, and neither tool publishes several small messages at once.
SHARED_MEMORY = [
    Cell("shm", "tag_lat", 8, peers="ucx floor"),
    *(Cell("shm", "tag_lat", size) for size in SIZES),
    *(Cell("shm", "tag_bw", size, "-O 1") for size in (8, 100)),
    *(Cell("shm", "tag_bw", size) for size in SIZES),
    *(Cell("shm", "tag_lat", size, "--fresh") for size in SIZES),
    *(Cell("shm", "tag_bw", size, "--fresh") for size in SIZES),
]

# Equal work: a system call for each message.
SOCKETS = [
    Cell("tcp", "tag_lat", 14, peers="ucx sockperf qperf floor"),
    *(Cell("tcp", "tag_lat", size, peers="ucx qperf floor") for size in (4 * KIB, 64 * KIB, MIB, 16 * MIB)),
    # The peers' streams have Nagle's algorithm on, so ours has too. UCX cannot turn it on.
    Cell("tcp", "tag_bw", 14, "-O 1 --nagle", "ucx sockperf qperf floor"),
    *(Cell("tcp", "tag_bw", size, "-O 1 --nagle", "ucx iperf3 iperf2 qperf floor") for size in SIZES),
    # iperf3 writes at most 1 MiB at once.
    Cell("tcp", "tag_bw", 16 * MIB, "-O 1 --nagle", "ucx iperf2 qperf floor"),
    *(Cell("uds", "tag_lat", size, peers=FLOOR) for size in (8, 9000, 70_000, 16 * MIB)),
    *(Cell("uds", "tag_bw", size, "-O 1", FLOOR) for size in (8, 9000, 70_000, 16 * MIB)),
    *(Cell("udp", "tag_lat", size, peers="sockperf qperf floor") for size in (14, 60_000)),
    Cell("udp", "tag_bw", 1400, "-O 1", "iperf3 iperf2 qperf floor"),
]

# perftest and floor.c send a window of 32 messages at once; the other tools send each message separately.
BATCHED = [
    Cell("shm", "tag_bw", 8),
    Cell("tcp", "tag_bw", 14, "--nagle", "ucx sockperf floor"),
    Cell("tcp", "tag_bw", 4 * KIB, peers="ucx iperf3 floor"),
    Cell("uds", "tag_bw", 9000, peers=FLOOR),
    Cell("udp", "tag_bw", 1400, peers="iperf3 floor"),
]
PROTOCOL_TESTS = "tag_lat tag_bw tag_sync_lat tag_sync_bw ucp_am_lat ucp_am_bw stream_lat stream_bw".split()
PROTOCOL_TESTS += "ucp_put_lat ucp_put_bw ucp_get ucp_add ucp_fadd ucp_swap ucp_cswap".split()
TRANSPORT_TESTS = "am_lat am_bw put_lat put_bw get add_lat add_mr fadd swap cswap".split()


def run_ucx(program: str, cell: Cell, duration_s: float = 0.4, tuned: bool = False) -> Metrics:
    """UCX has no duration option, so the iteration count is derived from about_s and an estimated time per message."""
    seconds = 4e-6 + cell.size / 3e9 if cell.transport == "tcp" else 8e-8 + cell.size / 2e10
    if cell.transport == "tcp" and re.search("get|add|swap|put_lat", cell.test):
        # UCX 1.13 takes up to a millisecond for each of these.
        seconds += 2e-4
    if "sleep" in cell.options:
        seconds += 3e-5 if cell.is_latency() else 1e-6
    count = max(3, int(duration_s / seconds))
    # UCX's window batches nothing, so it always uses -O 32.
    window = "-O 32" if cell.test.endswith("_bw") else ""
    layer = "-x posix -d memory" + " -D bcopy" * (cell.test == "get") if cell.test in TRANSPORT_TESTS else ""
    shared = re.sub("--nagle|--fresh|-O \\d+", "", cell.options)
    options = f"-t {cell.test} -s {cell.size} -n {count} -w {count // 10 + 1} {window} {layer} {shared}"
    env = {"LD_PRELOAD": str(tools.FRESH_LIBRARY)} if "--fresh" in cell.options else TUNED_TCP if tuned else {}
    return tools.run_ucx(program, cell.transport, options, 50 * duration_s, env)


def create_sides(cell: Cell, ucx: dict[str, str]) -> rounds.Sides:
    options = f"-x {cell.transport} -t {cell.test} -s {cell.size} {cell.options}"
    runners: rounds.Sides = {rounds.OURS: partial(tools.run_perftest, options)}
    if "ucx" in cell.peers:
        # The transport-layer tests of conda-forge's UCX 1.22 crash, so only Debian's version runs them.
        usable = list(ucx.items())[: 1 if cell.test in TRANSPORT_TESTS else None]
        runners.update({name: partial(run_ucx, program, cell) for name, program in usable})
        if cell.transport == "tcp" and cell.size >= KIB:
            runners.update({f"{name} tuned": partial(run_ucx, program, cell, tuned=True) for name, program in usable})
    if "sockperf" in cell.peers:
        mode = "pp" if cell.is_latency() else "tp" if "--nagle" in cell.options else "tp --tcp-avoid-nodelay"
        runners["sockperf"] = partial(tools.run_sockperf, cell.transport, mode, cell.size)
    if "iperf3" in cell.peers:
        runners["iperf3"] = partial(tools.run_iperf3, cell.transport, cell.size)
    if "iperf2" in cell.peers:
        runners["iperf2"] = partial(tools.run_iperf2, cell.transport, cell.size)
    flow = cell.test.split("_")[-1]
    if "qperf" in cell.peers:
        runners["qperf"] = partial(tools.run_qperf, cell.transport, flow, cell.size)
    if FLOOR in cell.peers:
        medium = "nagle" if "--nagle" in cell.options else cell.transport
        runners[FLOOR] = partial(tools.run_floor, medium, flow, cell.size, 1 if "-O 1" in cell.options else 32)
    return runners


def compare_cells(cells: list[Cell], arguments: argparse.Namespace) -> None:
    ucx = tools.find_ucx_versions()
    ratios: dict[str, list[float]] = {placement: [] for placement in rounds.PLACEMENTS}
    tools.print_header([
        "Cell", "Cores", "Rounds", "Unit", "Ours: best (median)", "Best peer", "Ratio", "Of medians", "Bare C", "Ratio to it"
    ])
    for cell in cells:
        if re.search(arguments.only, cell.format_name()):
            for comparison in rounds.compare_sides(cell.format_name(), create_sides(cell, ucx), arguments, cell.get_value):
                ratios[comparison.placement] += print_comparison(cell, comparison)
    for placement, each in ratios.items():
        if each:
            print(f"\nGeometric mean against the best peer, {len(each)} cells on {placement} cores: {statistics.geometric_mean(each):.2f}×")


def print_comparison(cell: Cell, comparison: rounds.Comparison) -> list[float]:
    """Prints a row, and returns its ratio to the best peer if it has one."""
    best: Callable[[list[float]], float] = min if cell.is_latency() else max
    placement, peers = comparison.placement, dict(comparison.values_by_side)
    ours, floor = peers.pop(rounds.OURS), peers.pop(FLOOR, None)

    def format_values(values: list[float]) -> str:
        return f"{tools.format_number(best(values))} ({tools.format_number(statistics.median(values))})"

    def compute_ratio(others: list[list[float]], summary: Callable[[list[float]], float]) -> float:
        other = best([summary(values) for values in others])
        return other / summary(ours) if cell.is_latency() else summary(ours) / other

    against_peers = ["", "", ""]
    if peers:
        name = next(name for name, values in peers.items() if best(values) == best([best(each) for each in peers.values()]))
        medians = compute_ratio(list(peers.values()), statistics.median)
        against_peers = [f"{name} {format_values(peers[name])}", f"{compute_ratio([peers[name]], best):.2f}×", f"{medians:.2f}×"]
    against_peers[0] += "".join(f"; {name} failed {times}×" for name, times in comparison.failures.items())
    against_floor = [format_values(floor), f"{compute_ratio([floor], best):.2f}×"] if floor else ["", ""]
    tools.print_row([
        cell.format_name(), placement, str(comparison.count_rounds()), cell.get_unit(), format_values(ours), *against_peers, *against_floor
    ])
    return [compute_ratio(list(peers.values()), best)] if peers else []


def compare_shared_memory(arguments: argparse.Namespace) -> None:
    """the 15 headline cells: shared memory against UCX, on equal work (the default)"""
    compare_cells(SHARED_MEMORY, arguments)


def compare_sockets(arguments: argparse.Namespace) -> None:
    """TCP, uds and UDP against UCX, sockperf, iperf3, iperf2, qperf and bare C loops, on equal work"""
    compare_cells(SOCKETS, arguments)


def compare_batched(arguments: argparse.Namespace) -> None:
    """the speedup from sending a window at once, which is not equal work"""
    compare_cells(BATCHED, arguments)


def compare_without_nagle(arguments: argparse.Namespace) -> None:
    """the two small TCP streams with Nagle's algorithm off in every tool, which is our default"""
    compare_cells([Cell("tcp", "tag_bw", 14, window, "ucx sockperf") for window in ("-O 32", "-O 1")], arguments)


def compare_other_tests(arguments: argparse.Namespace) -> None:
    """every other test name at 8 bytes against UCX, on shared memory and TCP"""
    cells = [Cell("shm", test, 8) for test in PROTOCOL_TESTS[2:] + TRANSPORT_TESTS]
    compare_cells(cells + [Cell("tcp", test, 8) for test in PROTOCOL_TESTS[2:]], arguments)


def compare_tail_latency(arguments: argparse.Namespace) -> None:
    """the 99.9th percentile of a 14-byte ping-pong against sockperf's"""
    tools.print_header(["Transport", "Ours, µs: best (median)", "sockperf, µs: best (median)"])
    for transport in ("tcp", "udp"):
        pairs = [
            (tools.run_perftest(f"-x {transport} -t tag_lat -s 14").p99_9_us, tools.run_sockperf(transport, "pp", 14).p99_9_us)
            for _ in range(arguments.rounds)
        ]
        tools.print_row([transport, *(f"{min(side):.1f} ({statistics.median(side):.1f})" for side in zip(*pairs))])
