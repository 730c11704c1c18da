"""Times perftest against its peers and against itself. All traffic stays on this machine. Run nothing else meanwhile."""

import argparse
import os
import subprocess
import sys
from typing import Callable, NamedTuple

import cells
import cluster
import evenness
import gate
import memory
import opencl
import pacing
import paths
import samples
import service
import soak
import tools
import wall_time
import wide


class Benchmark(NamedTuple):
    run: Callable[[argparse.Namespace], None]
    with_peers: bool = True
    own_namespaces: bool = False


BENCHMARKS = {
    "shm": Benchmark(cells.compare_shared_memory),
    "sockets": Benchmark(cells.compare_sockets),
    "batched": Benchmark(cells.compare_batched),
    "paths": Benchmark(paths.compare_with_iperf3, own_namespaces=True),
    "directions": Benchmark(paths.compare_directions, own_namespaces=True),
    "pacing": Benchmark(pacing.compare_with_iperf3, own_namespaces=True),
    "search": Benchmark(pacing.check_rate_search, own_namespaces=True),
    "service": Benchmark(service.compare_with_bare_loops),
    "gate": Benchmark(gate.measure_false_alarms, with_peers=False),
    "cluster": Benchmark(cluster.measure_real_hosts, with_peers=False, own_namespaces=True),
    "coordinator": Benchmark(cluster.measure_coordinator, with_peers=False),
    "no-nagle": Benchmark(cells.compare_without_nagle),
    "other-tests": Benchmark(cells.compare_other_tests),
    "wide": Benchmark(wide.compare_with_ucx),
    "variants": Benchmark(wide.compare_variants, with_peers=False),
    "tail": Benchmark(cells.compare_tail_latency),
    "opencl": Benchmark(opencl.compare_with_clpeak),
    "sweep-time": Benchmark(wall_time.measure_sweep_time),
    "start-up": Benchmark(wall_time.measure_start_up, with_peers=False),
    "library": Benchmark(evenness.compare_library, with_peers=False),
    "cliffs": Benchmark(evenness.measure_size_thresholds, with_peers=False),
    "order": Benchmark(evenness.compare_batch_positions, with_peers=False),
    "options": Benchmark(evenness.compare_options, with_peers=False),
    "samples": Benchmark(samples.measure_sample_cost, with_peers=False),
    "memory": Benchmark(memory.measure_memory, with_peers=False),
    "soak": Benchmark(soak.run_soak_test, with_peers=False),
}
NAMESPACE_VARIABLE = "PERFTEST_BENCH_NAMESPACE"


def enter_namespace(congestion: str) -> None:
    """Re-executes in a new network namespace: UCX and sockperf have no option for the congestion control."""
    setup = 'ip link set lo up && echo "$0" >/proc/sys/net/ipv4/tcp_congestion_control && exec "$@"'
    unshare = ["unshare", "--net"] + ([] if os.geteuid() == 0 else ["--map-root-user"]) + ["sh", "-c", setup]
    if subprocess.run([*unshare, congestion, "true"], check=False).returncode != 0:
        sys.exit(f"cannot create a network namespace with congestion control {congestion}; use --congestion system")
    os.execvpe("unshare", [*unshare, congestion, sys.executable, "-B", *sys.argv], {**os.environ, NAMESPACE_VARIABLE: "1"})


def main() -> None:
    listing = "\n".join(f"  {name:12} {benchmark.run.__doc__}" for name, benchmark in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="bench/run", description=__doc__, epilog=listing, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("benchmark", nargs="?", default="shm", choices=BENCHMARKS, metavar="BENCHMARK")
    parser.add_argument("--rounds", type=int, default=7, help="interleaved rounds for each side (7)")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the cells whose names match")
    parser.add_argument("--congestion", default="reno", help="for all tools alike (reno); 'system' leaves it as it is")
    parser.add_argument("--placement", choices=["any", "near", "far"], default="any", help="whether the CPUs must share a cache (any)")
    parser.add_argument("--java", default="", metavar="HOME", help="a second JDK, for variants")
    parser.add_argument("--seconds", type=int, default=300, help="duration of the memory run (300)")
    parser.add_argument("--sessions", type=int, default=1000, help="number of sessions in the soak test (1000)")
    arguments = parser.parse_args()
    benchmark = BENCHMARKS[arguments.benchmark]
    if NAMESPACE_VARIABLE not in os.environ:
        tools.prepare_tools(with_peers=benchmark.with_peers)
        if arguments.congestion != "system" and not benchmark.own_namespaces:
            enter_namespace(arguments.congestion)
    print(tools.describe_hardware(arguments.congestion) + "\n", flush=True)
    benchmark.run(arguments)


if __name__ == "__main__":
    main()
