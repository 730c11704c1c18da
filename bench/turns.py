"""Interleaves runs that do not depend on CPU placement, and prints results relative to the first side."""

import statistics
from typing import Callable

import tools


def run_interleaved(rounds: int, sides: dict[str, Callable[[], float]]) -> dict[str, list[float]]:
    values_by_side: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, side in sides.items():
            values_by_side[name].append(side())
    return values_by_side


def print_relative_table(values_by_side: dict[str, list[float]], unit: str, best: Callable[[list[float]], float]) -> None:
    tools.print_header(["Run", f"{unit}: best", "Median", "Best, against the first row's"])
    first = best(next(iter(values_by_side.values())))
    for name, values in values_by_side.items():
        tools.print_row([
            name, tools.format_number(best(values)), tools.format_number(statistics.median(values)), f"{best(values) / first:.2f}×"
        ])
