"""Counts the CPU time of processes that outlive their command: preambles, and sccache's server."""

import contextlib
import ctypes
import os
import signal
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """They then become our children, and their times stay readable after they end."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError("cannot adopt orphaned processes")


def adopted(program: str) -> dict[int, int]:
    """Those whose name starts so, and their copies that compile, each with its ticks so far."""
    parents, ticks = {}, {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            name, _, rest = stat.read_text().rpartition(")")
            if f"({program}" in name:
                fields, number = rest.split(), int(stat.parent.name)
                parents[number], ticks[number] = int(fields[1]), sum(map(int, fields[11:15]))
    return {number: ticks[number] for number, parent in parents.items()
            if os.getpid() in (parent, parents.get(parent))}


def paused_seconds(program: str = "offload-") -> float:
    return sum(adopted(program).values()) / os.sysconf("SC_CLK_TCK")


def end_paused(program: str = "offload-") -> None:
    for number in adopted(program):
        with contextlib.suppress(ProcessLookupError):
            os.kill(number, signal.SIGKILL)
