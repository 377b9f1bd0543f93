#!/usr/bin/env python3
"""Time one heavy file for one architecture beside stock Clang, and print Markdown.

    heavy.py [--edit FILE] -- SOURCE OPTIONS...

FILE has a number before the comment /* DEVICE_EDIT */, in the code of one kernel. Each edit
raises that number in place, so use a copy of your project.
"""

import argparse
import os
import random
import re
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from caches import cache_variables, edit, empty_cache
from compilers import OURS, STOCK
from database import Compile
from kernels import kernel_rows, verdict_of
from make_solver import expression
from measure import Contender, Cost, compare, measure
from projection import Task, fan_out, projection_headings, projection_row, read_jobs
from sdks import TOOLS
from tables import COSTS, print_costs, print_headings, print_table
from twins import code_objects

ARCHS = {"cuda": "sm_80", "hip": "gfx90a"}
PROJECTED = (16, 64)

KERNEL = """
__global__ void smooth{index}(const double *u, double *out, int n) {{
  using T = double;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 8 || i >= n - 8 || i >= 100000{marker})
    return;
  T flux = 0;
#pragma unroll
  for (int r = -8; r <= 8; ++r) {{
    T x = u[i + r];
    flux += {expression};
  }}
  out[i] = pressure(u[i], flux);
}}
"""

HOST_CODE = """
#include <regex>
template <class Text> int count(const Text &text, const Text &pattern) {
  std::basic_regex<typename Text::value_type> words(pattern);
  return std::regex_replace(text, words, pattern).size() + std::regex_match(text, words);
}
template int count(const std::string &, const std::string &);
template int count(const std::wstring &, const std::wstring &);
__global__ void fill(int *out) { *out = 1 /* DEVICE_EDIT */; }
"""


def write_sources(folder: Path) -> None:
    """Beside the generated project: 24 heavy kernels, and one light kernel with heavy host code."""
    rng = random.Random(1)
    kernels = [KERNEL.format(index=index, expression=expression(rng),
                             marker="" if index else " /* DEVICE_EDIT */") for index in range(24)]
    (folder / "kernels.cu").write_text("".join(['#include "solver.h"\n', *kernels]))
    (folder / "host.cu").write_text('#include "solver.h"' + HOST_CODE)


class HeavyFile:
    def __init__(self, work: Compile, scratch: Path) -> None:
        self.work = work
        self.scratch = scratch
        self.ours = self.contender("offload-clang", [OURS], work)
        self.whole = self.contender("--offload-whole-program", [OURS, "--offload-whole-program"],
                                    work)
        self.stock = self.contender("stock Clang", [STOCK], work.for_stock())

    def home(self, name: str) -> Path:
        """For a contender's cache and output."""
        return self.scratch / name.strip("-").replace(" ", "-")

    def contender(self, name: str, program: list[str], work: Compile) -> Contender:
        home = self.home(name)
        home.mkdir(parents=True)
        return Contender(name, work.command(program, home / "out.o"), work.folder,
                         cache_variables(home), lambda: empty_cache(home), home / "log")

    def cold(self, runs: int) -> dict[str, Cost]:
        return compare([self.ours, self.whole, self.stock], runs)

    def edited(self, file: str, runs: int) -> dict[str, Cost]:
        """The first edit builds the preambles, and is not timed."""
        ours, whole, stock = (
            replace(each, prepare=lambda: edit(self.work.folder, file, "DEVICE_EDIT"))
            for each in (self.ours, self.whole, self.stock))
        compare([ours, whole], 1)
        return compare([ours, whole, stock], runs)

    def kernel_rows(self) -> list[str]:
        """Of the last compiles."""
        return kernel_rows(*(image_in(self.home(each.name) / "out.o", self.work.kind)
                             for each in (self.ours, self.stock)))

    def jobs(self) -> list[Task]:
        """On one core, where ptxas tells how long each kernel takes."""
        home = self.home("traced")
        verbose = ["-Xcuda-ptxas", "-v"] if self.work.kind == "cuda" else []
        home.mkdir()
        command = self.work.adding(*verbose).command([OURS, "--offload-jobs=1"], home / "out.o")
        measure(Contender("traced", [*command, "--offload-explain",
                                     f"--offload-trace={home}/out.o.trace"],
                          self.work.folder, cache_variables(home), log=home / "out.o.log"))
        tasks = read_jobs(self.work.folder, [(str(home / "out.o"), command)])
        kernels = [Task("ptxas", float(each) / 1000) for each in re.findall(
            r"Compile time = ([\d.]+) ms", (home / "out.o.log").read_text())]
        for task in [each for each in tasks if each.name.startswith("assemble")]:
            tasks += fan_out(task, kernels, sum(each.seconds for each in kernels))
        return tasks


class HeavyFiles:
    """Prints the costs as it goes, and keeps the other tables for the end."""

    def __init__(self, root: Path, runs: int) -> None:
        self.root = root
        self.runs = runs
        self.checks: list[str] = []
        self.projections: list[str] = []

    def time(self, work: Compile, edited: str | None) -> None:
        title = f"{work.kind.upper()}, `{Path(work.source).name}`"
        file = HeavyFile(work, Path(tempfile.mkdtemp(dir=self.root)))
        cold = file.cold(self.runs)
        print_costs(f"{title}, empty cache", cold)
        self.checks.append(f"| {title} | {verdict_of(file.kernel_rows())} |")
        self.projections.append(projection_row(f"{title} | {cold[file.stock.name].wall:.1f} s",
                                               cold[file.ours.name].wall, file.jobs(), PROJECTED))
        if edited:
            print_costs(f"{title}, kernel edit", file.edited(edited, self.runs))

    def time_generated(self, kind: str, project: Path) -> None:
        write_sources(project)
        options = ("-c", "-O3", "-x", kind, f"--offload-arch={ARCHS[kind]}")
        for source in ["kernels.cu", "host.cu", "unit0.cu"]:
            self.time(Compile(project, source, options), source)

    def print_tables(self) -> None:
        print_table(["File", "Kernels beside stock's"], self.checks)
        print_table(["File", "Stock Clang", *projection_headings(PROJECTED)], self.projections)


def image_in(file: Path, kind: str) -> Path:
    if kind == "hip":
        return code_objects(file, "gfx*")[0]
    subprocess.run(["cuobjdump", "-xelf", "all", file.name], cwd=file.parent, env={"PATH": TOOLS},
                   check=True, stdout=subprocess.DEVNULL)
    return next(file.parent.glob("*.cubin"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--edit", metavar="FILE", help="time edits to this file too")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("source")
    parser.add_argument("options", nargs="*", help="Clang's, with one --offload-arch")
    args = parser.parse_args()
    work = Compile(Path.cwd(), args.source, ("-c", *args.options))
    if work.kind not in ("cuda", "hip"):
        parser.error(f"{args.source} is neither CUDA nor HIP")
    os.environ["OFFLOAD_CLANG_REMOTE"] = ""
    with tempfile.TemporaryDirectory(prefix="offload-bench-") as root:
        files = HeavyFiles(Path(root), args.runs)
        print_headings(COSTS)
        files.time(work, args.edit)
        files.print_tables()


if __name__ == "__main__":
    main()
