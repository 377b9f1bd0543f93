#!/usr/bin/env python3
"""Time a project's own compiles beside stock Clang, nvcc and ccache, and print Markdown.

The figures are CPU seconds. Every ratio is the peer's figure divided by ours, so above 1
is better for us. Nothing in the project is written: edits are made to a copy of a source.
"""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from caches import cache_variables
from compilers import OURS, STOCK
from database import Compile, nvcc, read_database
from paused import adopt_orphans, paused_seconds

SCENARIOS = ["cold", "warm", "edit"]
KERNEL = "\n__global__ void edited_kernel(int *p) {{ *p = {}; }}\n"
REGION = "\nvoid edited_region(int *p) {{\n#pragma omp target map(p[:1])\n  *p = {};\n}}\n"
HOST = "\nint edited_function(void) {{ return {}; }}\n"


class Failure(Exception):
    pass


@dataclass(frozen=True)
class Tool:
    name: str
    program: list[str]
    # For its cache and its outputs.
    folder: Path

    def ask(self, option: str) -> str:
        return subprocess.run([OURS, option], env=os.environ | cache_variables(self.folder),
                              cwd="/", check=True, capture_output=True, text=True).stdout

    def seconds(self, work: Compile) -> float:
        is_ours = self.program[0] == OURS
        if not is_ours:
            work = work.for_nvcc() if self.name == "nvcc" else work.for_stock()
        self.folder.mkdir(exist_ok=True)
        command = work.command(self.program, self.folder / f"{Path(work.source).name}.o")
        before = paused_seconds()
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            child = subprocess.Popen(command, cwd=work.folder, stdout=log, stderr=log,
                                     env=os.environ | cache_variables(self.folder))
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            if child.returncode:
                raise Failure(f"{shlex.join(command)} failed:\n{log.read()[-4000:]}")
        own: float = usage.ru_utime + usage.ru_stime
        return own + (paused_seconds() - before if is_ours else 0)

    def each(self, works: Sequence[Compile]) -> list[float]:
        return [self.seconds(work) for work in works]


def files(items: Sized) -> str:
    return f"{len(items)} file{'s' * (len(items) != 1)}"


def row(work: str, peer: str, ours: float, theirs: float) -> None:
    print(f"| {work} | {ours:.3g} s | {peer} | {theirs:.3g} s | {theirs / ours:.2f}x |", flush=True)


class Benchmark:
    def __init__(self, works: list[Compile], root: Path, args: argparse.Namespace) -> None:
        self.works = works
        self.root = root
        self.args = args
        self.ours = Tool("offload-clang", [OURS], root / "ours")
        if args.together:
            self.ours.program.append("--offload-jobs=1")
        self.peers = [Tool("stock Clang", [STOCK], root / "stock")]
        if args.nvcc:
            self.peers.append(Tool("nvcc", nvcc(), root / "nvcc"))
        self.remarks: list[str] = []

    def cold(self) -> None:
        def build(tool: Tool) -> list[float]:
            return tool.each(self.works)

        with ThreadPoolExecutor(2 if self.args.together else 1) as pool:
            ours, *theirs = pool.map(build, [self.ours, *self.peers])
        for peer, times in zip(self.peers, theirs):
            row(f"{files(ours)}, empty cache", peer.name, sum(ours), sum(times))
            middle = statistics.median_low((b / a, a, b) for a, b in zip(ours, times))
            row("The file with the median ratio", peer.name, *middle[1:])
        if self.args.each:
            for work, *times in zip(self.works, ours, theirs[0]):
                row(f"`{Path(work.source).name}`", self.peers[0].name, *times)
        self.remarks += [self.ours.ask("--offload-cache-stats"), self.ours.ask("--offload-summary")]
        # The lightest come first from here on.
        self.works.sort(key=dict(zip(self.works, theirs[0])).__getitem__)

    def warm(self) -> None:
        """A hit's cost does not depend on the work that it saves, so a few files will do."""
        sample = self.works[:3]
        tools = [self.ours, Tool("ccache", ["ccache", STOCK], self.root / "ccache")]
        turns = [[sum(tool.each(sample)) for tool in tools] for _ in range(1 + 9)][1:]
        ours, theirs = (statistics.median(times) for times in zip(*turns))
        row(f"{files(sample)}, unchanged", "ccache", ours, theirs)

    def edit(self) -> None:
        """It starts from an empty cache, so that no other file helps."""
        matches = [each for each in self.works if re.search(self.args.edit, each.source)]
        if not matches:
            raise Failure(f"no source matches '{self.args.edit}'")
        work = matches[0]
        source = work.folder / work.source
        copy = self.root / "edited" / source.name
        copy.parent.mkdir()
        work = replace(work, source=str(copy),
                       options=("-iquote", str(source.parent), *work.options))
        tools = [replace(self.ours, folder=self.root / "editing"), *self.peers]

        def build(kernel: int, host: int) -> list[float]:
            added = (REGION if work.kind == "openmp" else KERNEL).format(kernel) + HOST.format(host)
            copy.write_bytes(source.read_bytes() + added.encode())
            return [tool.seconds(work) for tool in tools]

        for title, reduce, turns in [
                ("first build and first kernel edit", sum, [build(0, 0), build(1, 0)]),
                ("a later kernel edit", statistics.median, [build(n, 0) for n in (2, 3, 4)]),
                ("a later host edit", statistics.median, [build(4, n) for n in (1, 2, 3)])]:
            ours, *theirs = map(reduce, zip(*turns))  # type: ignore[call-overload]
            for peer, seconds in zip(self.peers, theirs):
                row(f"`{source.name}`, {title}", peer.name, ours, seconds)

    def check(self) -> None:
        Tool("check", [*self.ours.program, "--offload-shortcuts=check"],
             self.root / "check").each(self.works)
        self.remarks.append(f"{files(self.works)} passed --offload-shortcuts=check.\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json with Clang's options")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS,
                        help="run only this; the default is all of them")
    parser.add_argument("--check", action="store_true",
                        help="build once more, untimed, with --offload-shortcuts=check; "
                             "with no --scenario, do only that")
    parser.add_argument("--files", default="", metavar="REGEX", help="only sources that match")
    parser.add_argument("--edit", default="", metavar="REGEX",
                        help="the source to edit; the default is the lightest")
    parser.add_argument("--flags", default="", help="add these to each compile, as in --flags=-g")
    parser.add_argument("--nvcc", action="store_true", help="time nvcc too")
    parser.add_argument("--each", action="store_true", help="print each file's figures too")
    parser.add_argument("--together", action="store_true",
                        help="run us and a peer at the same time, on one core each")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    try:
        works = [each.adding(*shlex.split(args.flags)) for each in read_database(args.database)
                 if re.search(args.files, each.source)]
    except (OSError, ValueError, KeyError, TypeError) as problem:
        sys.exit(f"cannot use {args.database}: {problem}")
    if not works:
        sys.exit(f"{args.database} has no such CUDA, HIP or OpenMP offloading source")
    scenarios = args.scenario or ([] if args.check else SCENARIOS)
    adopt_orphans()
    with tempfile.TemporaryDirectory(prefix="offload-bench-") as root:
        benchmark = Benchmark(works, Path(root), args)
        if scenarios:
            print("| Work | offload-clang | Peer | Its time | Ratio |\n|---|---|---|---|---|")
        try:
            for name in [*scenarios, *(["check"] if args.check else [])]:
                getattr(benchmark, name)()
        except Failure as failure:
            sys.exit(str(failure))
        print("", *benchmark.remarks, sep="\n")


if __name__ == "__main__":
    main()
