"""Measures heap allocation per message and the resident memory of both processes."""

import argparse
import subprocess
import time
from pathlib import Path

import tools
from tools import PERFTEST


def read_resident_mib(pid: int) -> float:
    return int(tools.find_group(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())) / 1024


def measure_memory(arguments: argparse.Namespace) -> None:
    """bytes allocated per message, and resident memory over a long run"""
    tools.print_header(["Test", "Bytes allocated per message: client", "Server"])
    for row in tools.run_loopback("--counters --sweep transport=tcp,udp,uds,shm --sweep test=tag_lat,tag_bw") + tools.run_loopback(
        "--counters --sweep io=epoll,io_uring,nio --sweep transport=tcp,udp -t tag_lat"
    ):
        tools.print_row([row["name"], f"{row['client_allocated_bytes']:.4f}", f"{row['server_allocated_bytes']:.4f}"])
    port = tools.find_free_port()
    command = [PERFTEST, "127.0.0.1", "-p", port, "-t", "tag_lat", "--duration", str(arguments.seconds + 5)]
    with tools.run_server([PERFTEST, "--bind", "127.0.0.1", "-p", port], port) as server:
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as client:
            print()
            tools.print_header(["Seconds into tag_lat", "Resident MiB: client", "Server"])
            for step in range(1, 6):
                time.sleep(arguments.seconds / 5)
                tools.print_row([
                    str(step * arguments.seconds // 5), *(f"{read_resident_mib(process.pid):.0f}" for process in (client, server))
                ])
