"""Measures what --samples costs the fastest ping-pong."""

import argparse
import statistics
from functools import partial

import rounds
import tools

TEST = "-x shm -t tag_lat -s 8 --duration 300ms"


def measure_sample_cost(arguments: argparse.Namespace) -> None:
    """an 8-byte shm ping-pong with and without --samples"""
    sides: rounds.Sides = {
        rounds.OURS: partial(tools.run_perftest, TEST),
        "samples": partial(tools.run_perftest, f"{TEST} --samples /dev/null"),
    }
    runs = rounds.run_rounds("tag_lat", sides, lambda metrics: metrics.rate, arguments.rounds, arguments.placement)
    tools.print_header(["Cores", "Pairs of rounds", "Rate with --samples, against without: median", "Lowest", "Highest"])
    for placement in rounds.PLACEMENTS:
        ratios = [
            logged.value / plain.value
            for plain, logged in zip(runs, runs[1:])
            if plain.side == rounds.OURS != logged.side and plain.placement == logged.placement == placement
            if plain.value and logged.value
        ]
        if ratios:
            summary = [f"{ratio:.3f}×" for ratio in (statistics.median(ratios), min(ratios), max(ratios))]
            tools.print_row([placement, str(len(ratios)), *summary])
