"""Compares --connections, connect_lat and --tls with the bare C loops of service.c."""

import argparse
import re
import statistics
from functools import partial

import rounds
import tools
from tools import Metrics

PROGRAM = str(tools.CACHE / "service")

# perftest's options, and the equivalent arguments of service.c.
CELLS = [
    ("-t connect_lat -s 200", "connect 1 200 200"),
    ("-t connect_lat -s 200 --reply-size 16K", "connect 1 200 16384"),
    ("-t tag_lat -s 200 --connections 1000", "requests 1000 200 200"),
    ("-t tag_lat -s 200 --connections 10000", "requests 10000 200 200"),
    ("-t tag_lat -s 200 --reply-size 16K --connections 1000", "requests 1000 200 16384"),
    ("-t tag_lat -s 200 --reply-size 16K --connections 10000", "requests 10000 200 16384"),
    ("-t tag_lat -s 70 --reply-size 3000 --connections 7", "requests 7 70 3000"),
    ("-t tag_bw -s 1K --connections 1000", "streams 1000 1024 0"),
    ("-t tag_bw -s 1K --connections 10000", "streams 10000 1024 0"),
    ("-t tag_bw -s 64K --tls", "tls 1 65536 0"),
]


def run_bare_loop(loop_arguments: str) -> Metrics:
    return Metrics(float(tools.run_command([PROGRAM, *loop_arguments.split(), "1000"])))


def compare_with_bare_loops(arguments: argparse.Namespace) -> None:
    """--connections, connect_lat and --tls against bare C loops"""
    tools.run_command(["gcc", "-O2", "-o", PROGRAM, str(tools.ROOT / "bench" / "service.c"), "-lssl", "-lcrypto"])
    tools.print_header(["Test", "Cores", "Rounds", "Ours, per second: best", "Median", "C: best", "Median", "Ratio"])
    for options, loop_arguments in CELLS:
        if re.search(arguments.only, options):
            sides: rounds.Sides = {rounds.OURS: partial(tools.run_perftest, options, "1s"), "bare": partial(run_bare_loop, loop_arguments)}
            for comparison in rounds.compare_sides(f"`{options}`", sides, arguments):
                our_rates, bare_rates = comparison.values_by_side.values()
                cells = [tools.format_number(rate) for each in (our_rates, bare_rates) for rate in (max(each), statistics.median(each))]
                ratio = f"{max(our_rates) / max(bare_rates):.2f}×"
                tools.print_row([f"`{options}`", comparison.placement, str(comparison.count_rounds()), *cells, ratio])
