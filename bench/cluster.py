"""Measures the overhead of cluster runs: 16 hosts on rig/cluster, and the coordinator with scripted hosts."""

import argparse
import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

import tools
from tools import PERFTEST, ROOT

HOST_COUNT = 16
RIG = str(ROOT / "rig" / "cluster")
NAME = f"perftest-bench-{os.getpid()}"
SCRIPTED_HOSTS_SOURCE = ROOT / "perftest-core/src/test/java/perftest/cluster/ScriptedHosts.java"


@contextlib.contextmanager
def start_rig(rate: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as directory:
        try:
            tools.run_command([RIG, "up", NAME, directory, str(HOST_COUNT), rate])
            yield directory
        finally:
            tools.run_command([RIG, "down", NAME, directory])


def measure_real_hosts(arguments: argparse.Namespace) -> None:
    """16 hosts over ssh on this machine: the overhead per round, and the verdict; needs root"""
    tools.print_header(["Test", "Start, s", "Rounds 1 and 2, s each", "Later rounds, s: median", "Overhead, s: median (worst)", "Verdict"])
    for rate, test in (("", "-t tag_lat --rate 1k -w 0"), ("", "-t tag_lat --rate 1k"), ("100mbit", "-t tag_bw -s 16K -w 0"),
                       ("100mbit", "-t tag_bw -s 16K")):
        if re.search(arguments.only, test):
            with start_rig(rate) as directory:
                tools.print_row([f"`{test}`" + (f", links of {rate[:-4]} Mbit/s" if rate else ""), *time_real_run(directory, test.split())])


def time_real_run(directory: str, test: list[str]) -> list[str]:
    """Returns the table cells for one run. A round ends when its rows appear in run.json."""
    saved = Path(directory, "run.json")
    command = ["ip", "netns", "exec", f"{NAME}-head", "env", f"PATH={directory}/bin:{os.environ['PATH']}", PERFTEST]
    command += ["--hosts", ",".join(f"node{host + 1}" for host in range(HOST_COUNT)), "--timeout", "30"]
    # The first run copies the program to the hosts, so it is not timed.
    tools.run_command([*command, "--pairs", "ring", "-t", "tag_lat", "-w", "0", "-n", "1"])
    launched = time.monotonic()
    pipes = subprocess.PIPE
    with subprocess.Popen([*command, *test, "--json", str(saved)], stdout=pipes, stderr=pipes, text=True) as run:
        assert run.stderr is not None
        next(line for line in run.stderr if "round 1 of" in line)
        ends = [time.monotonic()]
        while len(ends) <= 2 * (HOST_COUNT - 1) and run.poll() is None:
            time.sleep(0.02)
            if saved.read_bytes().count(b"\n") > len(ends) * HOST_COUNT // 2:
                ends.append(time.monotonic())
        table = run.communicate()[0]
    if run.returncode != 0:
        raise RuntimeError(table)
    durations_s = [json.loads(line)["elapsed_s"] for line in saved.read_text().splitlines()[1:]]
    rounds = [end - start for start, end in zip(ends, ends[1:])]
    overheads_s = [seconds - max(durations_s[index * HOST_COUNT // 2:][:HOST_COUNT // 2]) for index, seconds in enumerate(rounds)][2:]
    verdict = [line for line in table.splitlines()[1:] if line and not line.startswith(" ")][0]
    return [f"{ends[0] - launched:.1f}", f"{statistics.mean(rounds[:2]):.2f}", f"{statistics.median(rounds[2:]):.2f}",
            f"{statistics.median(overheads_s):.2f} ({max(overheads_s):.2f})", verdict]


def measure_coordinator(arguments: argparse.Namespace) -> None:
    """the coordinator's time and memory with up to 1,000 scripted hosts, and the time for its page to open; needs 10 GB of disk"""
    tools.print_header(["Hosts", "Rows", "s", "µs per row", "Peak MiB", "JSON, MB", "Page, MB", "Opens in, s", "Verdict"])
    with tempfile.TemporaryDirectory() as directory:
        jars = str(next((ROOT / "perftest-cli/target/launcher/dist").glob("*/lib")) / "*")
        tools.run_command(["javac", "-d", directory, "-cp", jars, str(SCRIPTED_HOSTS_SOURCE)])
        tools.run_command([PERFTEST, "-l", "-t", "tag_bw", "-s", "64K", "--json", f"{directory}/usual.json"])
        for hosts in (125, 250, 500, 1000):
            if re.search(arguments.only, str(hosts)):
                tools.print_row([f"{hosts:,}", f"{hosts * (hosts - 1):,}", *time_scripted_run(hosts, directory, jars)])


def time_scripted_run(hosts: int, directory: str, jars: str) -> list[str]:
    for old in Path(directory).glob("run.*"):
        old.unlink()
    java = ["java", "-XX:+UseSerialGC", "-Xms40m", "-Xmn24m", "-XX:MinHeapFreeRatio=5"]
    java += ["-cp", f"{directory}:{jars}", "perftest.cluster.ScriptedHosts"]
    start = time.monotonic()
    _, status, usage = os.wait4(os.spawnvp(os.P_NOWAIT, "java", [*java, str(hosts), f"{directory}/usual.json", directory]), 0)
    seconds = time.monotonic() - start
    if status != 0:
        raise RuntimeError(f"the run of {hosts} hosts failed")
    sizes = [f"{Path(directory, name).stat().st_size / 1e6:,.1f}" for name in ("run.json", "run.html")]
    return [f"{seconds:.1f}", f"{1e6 * seconds / hosts / (hosts - 1):.0f}", f"{usage.ru_maxrss / 1024:.0f}", *sizes,
            time_page_load(directory), Path(directory, "table").read_text().strip().splitlines()[-1]]


def time_page_load(directory: str) -> str:
    if not shutil.which("chromium"):
        return "needs chromium"
    quiet = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
    browser = ["chromium", "--headless", *quiet, "--disable-sync", f"--user-data-dir={directory}/profile", "--dump-dom"]
    start = time.monotonic()
    page = tools.run_command([*browser, *["--no-sandbox"] * (os.geteuid() == 0), f"file://{directory}/run.html"])
    return f"{time.monotonic() - start:.1f}" if 'class="heat"' in page else "did not open"
