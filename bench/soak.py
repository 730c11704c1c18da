"""Checks a --keep server for resource leaks over many sessions, some of whose clients are killed."""

import argparse
import os
import random
import subprocess
import tempfile
import time

import memory
import tools
import wall_time
from tools import PERFTEST

KILL_PROBABILITY = 0.1
TESTS = ["-t tag_lat", "-t tag_bw -s 64K", "-t get_bw -s 4K", "-t tag_lat -E sleep -T 2"]
ROUTES = ["-x tcp", "-x tcp --io epoll", "-x udp -t tag_lat -s 64", "-x uds", "-x shm"]


def run_soak_test(arguments: argparse.Namespace) -> None:
    """1,000 sessions against one --keep server, a tenth of the clients killed at random moments"""
    rng = random.Random(1)
    port = tools.find_free_port()
    with tempfile.TemporaryDirectory(dir="/dev/shm") as directory:
        common = ["-p", port, "--shm-dir", directory]
        with tools.run_server([PERFTEST, "--keep", "--bind", "127.0.0.1", *common], port) as server:

            def build_client_command(options: str) -> list[str]:
                return [PERFTEST, "127.0.0.1", *common, "-w", "0", "--duration", "50ms", *options.split()]

            def print_usage(sessions: int) -> None:
                time.sleep(2)
                counts = [len(os.listdir(path)) for path in (f"/proc/{server.pid}/fd", f"/proc/{server.pid}/task", directory)]
                tools.print_row([str(sessions), str(killed), *map(str, counts), f"{memory.read_resident_mib(server.pid):.0f}"])

            # The first row is taken once every kind of test has loaded its code and the young heap has been used.
            killed = 0
            kinds = [f"{test} {route}" for test in TESTS for route in ROUTES]
            typical_s = max(wall_time.measure_seconds(lambda: tools.run_command(build_client_command(kind))) for kind in kinds * 3) * 0.7
            tools.print_header(["Sessions", "Killed", "Descriptors", "Threads", "Files left", "Resident MiB"])
            print_usage(0)
            for session in range(1, arguments.sessions + 1):
                if rng.random() < KILL_PROBABILITY:
                    killed += 1
                    devnull = subprocess.DEVNULL
                    command = build_client_command(rng.choice(kinds) + " --duration 5s")
                    with subprocess.Popen(command, stdout=devnull, stderr=devnull) as client:
                        time.sleep(rng.uniform(0.1, typical_s + 0.2))
                        client.kill()
                else:
                    tools.run_command(build_client_command(rng.choice(kinds)))
                if session % max(1, arguments.sessions // 4) == 0:
                    print_usage(session)
