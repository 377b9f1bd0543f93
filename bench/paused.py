"""Counts the CPU time of preambles, whose processes outlive the command that starts them."""

import contextlib
import ctypes
import os
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """They then become our children, and their times stay readable after they end."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise OSError("cannot adopt orphaned processes")


def paused_seconds() -> float:
    """What those processes, and their copies that compile, have used so far."""
    parents, ticks = {}, {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            name, _, rest = stat.read_text().rpartition(")")
            if "(offload-" in name:
                fields, number = rest.split(), int(stat.parent.name)
                parents[number], ticks[number] = int(fields[1]), sum(map(int, fields[11:15]))
    ours = [number for number, parent in parents.items()
            if os.getpid() in (parent, parents.get(parent))]
    return sum(ticks[number] for number in ours) / os.sysconf("SC_CLK_TCK")
