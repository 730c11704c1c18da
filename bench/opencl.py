"""Compares the OpenCL copy test with clpeak."""

import argparse
import re

import tools
from turns import print_relative_table

CLPEAK_BUFFER = 512 << 20


def compare_with_clpeak(arguments: argparse.Namespace) -> None:
    """write and read bandwidth against clpeak's, on the first OpenCL device"""
    bandwidths: dict[str, list[float]] = {name: [] for name in ("clpeak write", "our write", "clpeak read", "our read")}
    for _ in range(arguments.rounds):
        text = tools.run_command(["clpeak", "-p", "0", "-d", "0", "--transfer-bandwidth"])
        # clpeak times 20 transfers one by one and 20 queued at once. Each tool reports the faster mode.
        rows = tools.run_loopback(f"-x opencl -d 0 -s {CLPEAK_BUFFER} -n 20 --sweep window=1,20")
        for direction, direction_rows in (("write", rows[0::3]), ("read", rows[2::3])):
            speeds = re.findall(rf"enqueue{direction.title()}Buffer(?: non-blocking)?\s*: ([\d.]+)", text)
            bandwidths[f"clpeak {direction}"].append(max(map(float, speeds)) * 1e9 / tools.MIB)
            bandwidths[f"our {direction}"].append(max(row["bandwidth_mib_s"] for row in direction_rows))
    for direction in ("write", "read"):
        print_relative_table({name: values for name, values in bandwidths.items() if direction in name}, "MiB/s", max)
