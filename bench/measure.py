"""Measures commands: wall time, CPU time and the largest process's memory."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paused import adopt_orphans, paused_seconds


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    mib: float


def nothing() -> None:
    pass


@dataclass(frozen=True)
class Contender:
    name: str
    command: Sequence[str]
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)
    # Runs, untimed, before each measurement.
    prepare: Callable[[], None] = nothing
    # Gets what it prints. A relative path starts at the folder.
    log: Path = Path("measure.log")


def measure(contender: Contender) -> Cost:
    """Runs it once. The figures cover its descendants, and the CPU time its preambles too."""
    adopt_orphans()
    contender.prepare()
    before = paused_seconds()
    log = contender.folder / contender.log
    with log.open("w") as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            contender.command,
            cwd=contender.folder,
            env={**os.environ, **contender.environment},
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(f"{shlex.join(contender.command)} failed:\n{log.read_text()}")
    cpu = usage.ru_utime + usage.ru_stime + paused_seconds() - before
    return Cost(wall, cpu, usage.ru_maxrss / 1024)


def compare(contenders: Sequence[Contender], runs: int) -> dict[str, Cost]:
    """The medians. Contenders take turns, so that drift hits them all alike."""
    costs: dict[str, list[Cost]] = {each.name: [] for each in contenders}
    for _ in range(runs):
        for each in contenders:
            costs[each.name].append(measure(each))
    return {
        name: Cost(
            statistics.median(cost.wall for cost in samples),
            statistics.median(cost.cpu for cost in samples),
            statistics.median(cost.mib for cost in samples),
        )
        for name, samples in costs.items()
    }
