"""Builds a project's CUDA sources with nvcc and with offload-nvcc, and compares each kernel."""

import hashlib
import os
import resource
import subprocess
import sys
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import geometric_mean

from database import Compile, nvcc
from sass import Figures, read_kernels

HEADINGS = ["Kernel", "Stack", "Spills", "Registers", "Warps", "Instructions", "In loops",
            "Generic", "Local", "Fences", "Calls", "New warnings"]


@dataclass(frozen=True)
class Pair:
    name: str
    ours: Figures
    theirs: Figures

    @property
    def new_warnings(self) -> frozenset[str]:
        return self.ours.warnings - self.theirs.warnings

    @property
    def needs_more_memory(self) -> bool:
        return max(self.ours.stack - self.theirs.stack, self.ours.spills - self.theirs.spills) > 16

    @property
    def has_fewer_warps(self) -> bool:
        return self.ours.warps < self.theirs.warps

    @property
    def size_ratio(self) -> float:
        return self.ours.instructions / self.theirs.instructions

    def harm(self) -> tuple[bool, bool, float]:
        return (bool(self.new_warnings), self.needs_more_memory,
                self.size_ratio * max(1, self.theirs.warps / self.ours.warps))

    def row(self) -> str:
        """A cell has one figure if the two agree, and else ours and then nvcc's."""
        cells = [f"{a}" if a == b else f"{a} / {b}"
                 for a, b in zip(astuple(self.ours)[:-1], astuple(self.theirs))]
        warnings = " ".join(sorted(self.new_warnings))
        return f"| `{self.name[:100]}` | {' | '.join(cells)} | {warnings} |"


def cpu_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def build(work: Compile, compiler: list[str], output: Path) -> float:
    """Returns its CPU time. Without a cache, the driver leaves no process behind."""
    start = cpu_seconds()
    done = subprocess.run(work.adding("-Xptxas", "-v").command(compiler, output), cwd=work.folder,
                          env=os.environ | {"OFFLOAD_CLANG_CACHE": "off"}, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        sys.exit(f"{done.stdout}{compiler[0]} does not compile {work.source}")
    output.with_suffix(".log").write_text(done.stdout)
    return cpu_seconds() - start


def totals(pairs: list[Pair], unmatched: int) -> list[str]:
    def share(count: int) -> str:
        return f"{count} ({count / len(pairs):.1%})"

    in_loops = geometric_mean(max(1, each.ours.in_loops) / max(1, each.theirs.in_loops)
                              for each in pairs)
    return [
        f"{len(pairs)} kernels, and {unmatched} of nvcc's without a namesake",
        f"With a new warning from ptxas: {share(sum(bool(each.new_warnings) for each in pairs))}",
        "With over 16 more bytes of stack or spills: "
        + share(sum(each.needs_more_memory for each in pairs)),
        f"With fewer warps: {share(sum(each.has_fewer_warps for each in pairs))}",
        f"With over 1.15x the instructions: {share(sum(e.size_ratio > 1.15 for e in pairs))}",
        f"Instructions: {geometric_mean(each.size_ratio for each in pairs):.3f}x, and "
        f"{in_loops:.3f}x in loops (geometric means)"]


def compare(works: list[Compile], ours: list[str], folder: Path, rows: int) -> list[str]:
    """An object of nvcc's that is in the folder already is used again, and is not timed."""
    pairs, unmatched, times = [], 0, []
    for work in works:
        stem = f"{Path(work.source).stem}-{hashlib.sha256(repr(work).encode()).hexdigest()[:8]}"
        objects = [folder / f"{stem}-{side}.o" for side in ("ours", "nvcc")]
        seconds = build(work, ours, objects[0])
        if not objects[1].with_suffix(".log").exists():
            times.append((seconds, build(work, nvcc(), objects[1])))
        our_kernels, their_kernels = (read_kernels(each, each.with_suffix(".log").read_text())
                                      for each in objects)
        unmatched += len(their_kernels.keys() - our_kernels.keys())
        pairs += [Pair(" ".join(key), our_kernels[key], figures)
                  for key, figures in their_kernels.items() if key in our_kernels]
    if not pairs:
        sys.exit("the two builds have no kernel's machine code in common")
    pairs.sort(key=Pair.harm, reverse=True)
    lines = [f"| {' | '.join(HEADINGS)} |", "|---" * len(HEADINGS) + "|",
             *(each.row() for each in pairs[:rows]), "", *totals(pairs, unmatched)]
    if times:
        our_time, their_time = map(sum, zip(*times))
        lines.append(f"CPU time of {len(times)} compiles: {our_time / their_time:.2f}x nvcc's")
    return lines
