"""Measure whole processes: wall time, CPU time with their children, and peak memory."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

# A child's peak memory starts at its parent's, so a small process does the starting. It samples the
# sum over the process tree, since the kernel reports only the largest single process.
_LAUNCHER = """
import json, os, sys, threading, time
def resident(pid):
    try:
        tasks = os.listdir(f"/proc/{pid}/task")
        children = [child for task in tasks for child in open(f"/proc/{pid}/task/{task}/children").read().split()]
        return int(open(f"/proc/{pid}/statm").read().split()[1]) * 4 + sum(map(resident, children))
    except OSError:
        return 0
def watch():
    while not time.sleep(0.1):
        peaks.append(resident(pid))
peaks, start = [0], time.perf_counter()
pid = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ)
threading.Thread(target=watch, daemon=True).start()
_, status, used = os.wait4(pid, 0)
figures = [time.perf_counter() - start, used.ru_utime + used.ru_stime, max(used.ru_maxrss, *peaks) / 1024]
print(json.dumps([status, figures]), file=sys.stderr)
"""


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(command: Sequence[object], expect: str = "", **options: Any) -> Cost:
    """Run a command that must succeed, and print `expect`."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, encoding="utf-8", check=True, **options)
    status, figures = json.loads(done.stderr.splitlines()[-1])
    if status or expect not in done.stdout:
        raise SystemExit(f"{command} failed:\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}")
    return Cost(*figures)


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
