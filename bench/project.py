#!/usr/bin/env python3
"""Time a project's own compiles beside its compiler's, and print Markdown.

Commands of nvcc's go to offload-nvcc and nvcc, and others to offload-clang++ and stock Clang.
The figures are CPU seconds. Every ratio is the peer's figure divided by ours, so above 1
is better for us. Nothing in the project is written: edits are made to a copy.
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
from history import Checkout, Failure
from paused import adopt_orphans, end_paused, paused_seconds
from sdks import BIN

SCENARIOS = ["cold", "warm", "edit", "history"]
OUR_NVCC = str(BIN / "offload-nvcc")
KERNEL = "\n__global__ void edited_kernel(int *p) {{ *p = {}; }}\n"
REGION = "\nvoid edited_region(int *p) {{\n#pragma omp target map(p[:1])\n  *p = {};\n}}\n"
HOST = "\nint edited_function(void) {{ return {}; }}\n"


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
        is_ours = self.program[0] in (OURS, OUR_NVCC)
        if not is_ours:
            work = work.for_stock() if STOCK in self.program else work.for_nvcc()
        background = "offload-" if is_ours else self.program[0]
        self.folder.mkdir(exist_ok=True)
        command = work.command(self.program, self.folder / f"{Path(work.source).name}.o")
        before = paused_seconds(background)
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            child = subprocess.Popen(command, cwd=work.folder, stdout=log, stderr=log,
                                     env=os.environ | cache_variables(self.folder))
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            if child.returncode:
                raise Failure(f"{shlex.join(command)} failed:\n{log.read()[-4000:]}")
        own: float = usage.ru_utime + usage.ru_stime
        return own + paused_seconds(background) - before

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
        if works[0].is_nvcc:
            self.ours = Tool("offload-nvcc", [OUR_NVCC], root / "ours")
            self.peers = []
        else:
            self.ours = Tool("offload-clang", [OURS], root / "ours")
            self.peers = [Tool("stock Clang", [STOCK], root / "stock")]
        if args.together:
            self.ours.program.append("--offload-jobs=1")
        if args.nvcc or works[0].is_nvcc:
            self.peers.append(Tool("nvcc", nvcc(), root / "nvcc"))
        self.remarks: list[str] = []

    def behind(self, cache: str, folder: str) -> Tool:
        peer = self.peers[0]
        return Tool(f"{peer.name} behind {cache}", [cache, *peer.program], self.root / folder)

    def build(self, tools: list[Tool], works: list[Compile]) -> list[list[float]]:
        with ThreadPoolExecutor(2 if self.args.together else 1) as pool:
            return list(pool.map(Tool.each, tools, [works] * len(tools)))

    def each_file(self, works: list[Compile], peer: Tool, *times: list[float]) -> None:
        for work, ours, theirs in zip(works if self.args.each else [], *times):
            row(f"`{Path(work.source).name}`", peer.name, ours, theirs)

    def cold(self) -> None:
        ours, *theirs = self.build([self.ours, *self.peers], self.works)
        for peer, times in zip(self.peers, theirs):
            row(f"{files(ours)}, empty cache", peer.name, sum(ours), sum(times))
            middle = statistics.median_low((b / a, a, b) for a, b in zip(ours, times))
            row("The file with the median ratio", peer.name, *middle[1:])
        self.each_file(self.works, self.peers[0], ours, theirs[0])
        self.remarks += [self.ours.ask("--offload-cache-stats"), self.ours.ask("--offload-summary")]
        # The lightest come first from here on.
        self.works.sort(key=dict(zip(self.works, theirs[0])).__getitem__)

    def warm(self) -> None:
        """A hit's cost does not depend on the work that it saves, so a few files will do."""
        sample = self.works[:3]
        tools = [self.ours, self.behind("ccache", "ccache")]
        turns = [[sum(tool.each(sample)) for tool in tools] for _ in range(1 + 9)][1:]
        ours, theirs = (statistics.median(times) for times in zip(*turns))
        row(f"{files(sample)}, unchanged", tools[1].name, ours, theirs)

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
                       options=("-I" if work.is_nvcc else "-iquote", str(source.parent),
                                *work.options))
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

    def history(self) -> None:
        """The first commit fills the caches. No preamble is left from one build to the next."""
        first = self.works[0]
        tree = Checkout((first.folder / first.source).parent, self.root / "project")
        moved = [each.moved(tree.original, tree.copy) for each in self.works]
        if any(tree.copy not in (each.folder / each.source).resolve().parents for each in moved):
            raise Failure(f"a source is outside {tree.original}, or its path leads through a link")
        ours = replace(self.ours, folder=self.root / "ours-history")
        peers = [self.behind(cache, f"{cache}-history")
                 for cache in self.args.cache or ["ccache", "sccache"]]
        try:
            for step, commit in enumerate([tree.resolve(each) for each in self.args.commit]):
                tree.go_to(commit)
                end_paused()
                works = [each for each in moved if (each.folder / each.source).exists()]
                if not works:
                    raise Failure(f"{commit} has none of the sources")
                *theirs, own = self.build([*peers, ours], works)
                title = f"{files(works)}, {'then' if step else 'empty cache,'} at {commit}"
                for peer, times in zip(peers, theirs):
                    row(title, peer.name, sum(own), sum(times))
                self.each_file(works, peers[0], own, theirs[0])
        finally:
            end_paused("sccache")
        self.remarks.append(ours.ask("--offload-cache-stats"))

    def check(self) -> None:
        Tool("check", [*self.ours.program, "--offload-shortcuts=check"],
             self.root / "check").each(self.works)
        self.remarks.append(f"{files(self.works)} passed --offload-shortcuts=check.\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path, help="a compile_commands.json")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS,
                        help="run only this; the default is all that apply")
    parser.add_argument("--commit", action="append", default=[], metavar="NAME",
                        help="for the history scenario: the commits to build, in their order")
    parser.add_argument("--cache", action="append", choices=["ccache", "sccache"],
                        help="for the history scenario: the peer's cache; the default is both")
    parser.add_argument("--check", action="store_true",
                        help="build once more, untimed, with --offload-shortcuts=check; "
                             "with no --scenario, do only that")
    parser.add_argument("--files", default="", metavar="REGEX", help="only sources that match")
    parser.add_argument("--edit", default="", metavar="REGEX",
                        help="the source to edit; the default is the lightest")
    parser.add_argument("--flags", default="", help="add these to each compile, as in --flags=-g")
    parser.add_argument("--nvcc", action="store_true", help="time nvcc too, on Clang's commands")
    parser.add_argument("--each", action="store_true", help="print each file's figures too")
    parser.add_argument("--together", action="store_true",
                        help="run us and a peer at the same time, on one core each")
    args = parser.parse_args()
    if len(args.commit) == 1 or (not args.commit and "history" in (args.scenario or [])):
        parser.error("the history scenario takes two or more --commit options")
    return args


def main() -> None:
    args = parse_arguments()
    try:
        works = [each.adding(*shlex.split(args.flags)) for each in read_database(args.database)
                 if re.search(args.files, each.source)]
    except (OSError, ValueError, KeyError, TypeError) as problem:
        sys.exit(f"cannot use {args.database}: {problem}")
    if not works:
        sys.exit(f"{args.database} has no such CUDA, HIP or OpenMP offloading source")
    if len({each.is_nvcc for each in works}) > 1:
        sys.exit(f"only some commands of {args.database} are nvcc's; choose with --files")
    usual = [each for each in SCENARIOS if each != "history" or args.commit]
    scenarios = args.scenario or ([] if args.check else usual)
    adopt_orphans()
    with tempfile.TemporaryDirectory(prefix="offload-bench-") as root:
        benchmark = Benchmark(works, Path(root).resolve(), args)
        if scenarios:
            print("| Work | offload-clang | Peer | Its time | Ratio |\n|---|---|---|---|---|")
        try:
            for name in [*scenarios, *(["check"] if args.check else [])]:
                getattr(benchmark, name)()
        except (Failure, FileNotFoundError) as failure:
            sys.exit(str(failure))
        print("", *benchmark.remarks, sep="\n")


if __name__ == "__main__":
    main()
