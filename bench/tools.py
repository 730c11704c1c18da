"""Finds, installs and runs the tools. Each run starts a new server on CPU 0 and a new client on CPU 1."""

import contextlib
import json
import math
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Optional

ROOT = Path(__file__).resolve().parent.parent
PERFTEST = str(ROOT / "perftest")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "perftest-bench"
CONDA_UCX = CACHE / "ucx"
FRESH_LIBRARY = CACHE / "fresh.so"
PACKAGES = {"gcc": "gcc", "ucx_perftest": "ucx-utils", "sockperf": "sockperf", "iperf3": "iperf3", "clpeak": "clpeak"}
PACKAGES |= {"iperf": "iperf", "qperf": "qperf", "ethtool": "ethtool", "nft": "nftables", "tc": "iproute2"}
PINNED = ["-c", "1", "--server-cpus", "0"]
MIB = 1 << 20
RUN_TIMEOUT_S = 600
MIN_FAR_LATENCY_US = 0.15


class Metrics(NamedTuple):
    """A run's messages per second, its latency in microseconds, and the CPU placements that the tool reported."""

    rate: float
    latency_us: float = math.nan
    p99_9_us: float = math.nan
    placements: frozenset[str] = frozenset()


def prepare_tools(with_peers: bool) -> None:
    run_command([PERFTEST, "--version"])
    if with_peers:
        install_peers()
    # Every benchmark that compares rounds probes the CPUs' placement with this.
    CACHE.mkdir(parents=True, exist_ok=True)
    run_command(["gcc", "-O2", "-o", str(CACHE / "floor"), str(ROOT / "bench" / "floor.c")])


def install_peers() -> None:
    missing = [package for program, package in PACKAGES.items() if not shutil.which(program)]
    missing += [] if Path("/usr/include/openssl/ssl.h").exists() else ["libssl-dev"]
    if missing and os.geteuid() != 0:
        sys.exit("install the peers first: sudo apt-get install " + " ".join(missing))
    if missing:
        run_command(["apt-get", "update"])
        run_command(["apt-get", "install", "-y", *missing], {"DEBIAN_FRONTEND": "noninteractive"})
    CACHE.mkdir(parents=True, exist_ok=True)
    run_command(["gcc", "-O2", "-shared", "-fPIC", "-o", str(FRESH_LIBRARY), str(ROOT / "bench" / "fresh.c")])
    if not CONDA_UCX.exists() and shutil.which("micromamba"):
        run_command(["micromamba", "create", "-y", "-p", str(CONDA_UCX), "-c", "conda-forge", "ucx"])


def find_ucx_versions() -> dict[str, str]:
    """Returns the path of each installed ucx_perftest by version name; no single version is the fastest everywhere."""
    programs = [shutil.which("ucx_perftest"), shutil.which("ucx_perftest", path=CONDA_UCX / "bin")]
    return {
        "UCX " + find_group(r"(\d+\.\d+)\.\d", run_command([program.replace("ucx_perftest", "ucx_info"), "-v"])): program
        for program in programs
        if program
    }


def describe_hardware(congestion: str) -> str:
    cpu = find_group(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    if congestion == "system":
        congestion = Path("/proc/sys/net/ipv4/tcp_congestion_control").read_text().strip()
    return f"{cpu}, {os.cpu_count()} CPUs, Linux {os.uname().release}, {congestion}, {describe_jvm()}"


def describe_jvm(env: Optional[dict[str, str]] = None) -> str:
    header = run_command([PERFTEST, "-l", "-n", "1", "-w", "0", "-t", "tag_lat", "--json", "-"], env).splitlines()[0]
    return "Java " + find_group(r" (\d[\d.]*)", json.loads(header)["client"]["jvm"].replace("64-Bit", ""))


def find_group(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    if not match:
        raise RuntimeError(f"pattern {pattern} not found in: {text[-500:]}")
    return match.group(1)


def run_command(command: list[str], env: Optional[dict[str, str]] = None, timeout_s: float = RUN_TIMEOUT_S) -> str:
    completed = subprocess.run(command, env={**os.environ, **(env or {})}, capture_output=True, text=True, timeout=timeout_s, check=False)
    if completed.returncode != 0:
        reasons = re.findall(r'"reason":"[^"]*"', completed.stdout) or [completed.stdout[-300:]]
        raise RuntimeError(f"{' '.join(command)} failed: {' '.join(reasons)} {completed.stderr[-500:]}")
    return completed.stdout


def find_free_port() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@contextlib.contextmanager
def run_server(command: list[str], port: str, env: Optional[dict[str, str]] = None) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a server until the block ends. Polls /proc/net, because connecting would consume a single-client server."""
    devnull = subprocess.DEVNULL
    with subprocess.Popen(command, env={**os.environ, **(env or {})}, stdout=devnull, stderr=devnull) as process:
        try:
            tables = [Path("/proc/net", name) for name in ("tcp", "tcp6", "udp")]
            while not any(f":{int(port):04X} 0000" in table.read_text() for table in tables if table.exists()):
                if process.poll() is not None:
                    raise RuntimeError(f"{' '.join(command)} did not start")
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def run_json(command: list[str], env: Optional[dict[str, str]] = None) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run_command([*command, "--json", "-"], env).splitlines()[1:]]


def run_loopback(options: str, env: Optional[dict[str, str]] = None) -> list[dict[str, Any]]:
    return run_json([PERFTEST, "-l", *PINNED, *options.split()], env)


def to_metrics(result: dict[str, Any]) -> Metrics:
    distances_ns = re.findall(r"\d+", result["facts"].get("core_distance_ns", ""))
    placements = frozenset(classify_distance(int(each) / 1e3) for each in distances_ns)
    return Metrics(result["rate_msg_s"], result["mean_us"], result["p99_9_us"], placements)


def run_perftest(options: str, duration: str = "500ms") -> Metrics:
    return to_metrics(run_loopback(f"--duration {duration} {options}")[0])


def run_floor(transport: str, flow: str, size: int, window: int, milliseconds: int = 500) -> Metrics:
    medium = "line" if transport == "shm" else transport
    rate = float(run_command([str(CACHE / "floor"), medium, flow, str(size), str(window), str(milliseconds)]))
    return Metrics(rate, 1e6 / rate)


def classify_distance(distance_us: float) -> str:
    return "near" if distance_us < MIN_FAR_LATENCY_US else "far"


def probe_placement() -> str:
    """Returns "near" if CPUs 0 and 1 currently share a cache, else "far"."""
    return classify_distance(run_floor("shm", "lat", 8, 1, 10).latency_us)


def capture_ucx_output(
    program: str, transport: str, options: str, timeout_s: float = RUN_TIMEOUT_S, extra_env: Optional[dict[str, str]] = None
) -> str:
    env = {"UCX_TLS": "tcp" if transport == "tcp" else "sm,self", "UCX_NET_DEVICES": "lo", **(extra_env or {})}
    port = find_free_port()
    batch = re.findall(r"-b \S+", options)
    with run_server([program, "-c", "0", "-p", port, *" ".join(batch).split()], port, env):
        return run_command([program, "127.0.0.1", "-c", "1", "-p", port, "-f", "-v", *options.split()], env, timeout_s)


def run_ucx(program: str, transport: str, options: str, timeout_s: float, env: dict[str, str]) -> Metrics:
    rows = [line for line in capture_ucx_output(program, transport, options, timeout_s, env).splitlines() if re.match(r"\s*\d+,", line)]
    numbers = [float(cell) for cell in rows[-1].split(",")]
    return Metrics(numbers[7], numbers[3])


def run_sockperf(transport: str, mode: str, size: int) -> Metrics:
    port = find_free_port()
    common = ["-i", "127.0.0.1", "-p", port, "--nonblocked"] + (["--tcp"] if transport == "tcp" else [])
    with run_server(["taskset", "-c", "0", "sockperf", "sr", *common], port):
        text = run_command(["taskset", "-c", "1", "sockperf", *mode.split(), *common, "-m", str(size), "-t", "1"])
    if mode != "pp":
        return Metrics(float(find_group(r"Message Rate is (\d+)", text)))
    latency = float(find_group(r"avg-latency=([\d.]+)", text))
    return Metrics(1e6 / latency, latency, float(find_group(r"percentile 99.900 =\s*([\d.]+)", text)))


def run_iperf3(transport: str, size: int) -> Metrics:
    port = find_free_port()
    udp = ["-u", "-b", "0"] if transport == "udp" else []
    with run_server(["taskset", "-c", "0", "iperf3", "-s", "-1", "-B", "127.0.0.1", "-p", port], port):
        text = run_command(["taskset", "-c", "1", "iperf3", "-c", "127.0.0.1", "-p", port, "-l", str(size), "-t", "1", "-J", *udp])
    received = json.loads(text)["end"]["sum_received"]
    return Metrics(received["bytes"] / received["seconds"] / size)


def run_iperf2(transport: str, size: int) -> Metrics:
    """The last line is the receiver's for UDP. For TCP it is the sender's, which is ahead by a socket buffer."""
    port = find_free_port()
    common = ["-p", port, "-l", str(size)] + ["-u"] * (transport == "udp")
    with run_server(["taskset", "-c", "0", "iperf", "-s", "-B", "127.0.0.1", *common], port):
        text = run_command(
            ["taskset", "-c", "1", "iperf", "-c", "127.0.0.1", "-t", "0.5", "-y", "C", *common] + ["-b", "1000G"] * ("-u" in common)
        )
    return Metrics(float(text.splitlines()[-1].split(",")[8]) / 8 / size)


def run_qperf(transport: str, flow: str, size: int) -> Metrics:
    port = find_free_port()
    with run_server(["taskset", "-c", "0", "qperf", "-lp", port], port):
        text = run_command([
            "taskset", "-c", "1", "qperf", "127.0.0.1", "-lp", port, "-m", str(size), "-t", "1", "-uu", f"{transport}_{flow}"
        ])
    if flow == "bw":
        return Metrics(float(find_group(r"(?m)^\s*(?:recv_)?bw\s*=\s*([\d.]+)", text)) / size)
    latency = float(find_group(r"latency\s*=\s*([\d.]+) ns", text)) / 1e3
    return Metrics(1e6 / latency, latency)


def print_header(header: list[str]) -> None:
    print_row(header)
    print_row(["---"] * len(header))


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def format_number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
