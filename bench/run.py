#!/usr/bin/env python3
"""Time offload-clang beside stock Clang 22, nvcc and ccache, and print Markdown.

Every ratio is the peer's figure divided by ours, so above 1 is better for us.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from caches import after, cache_mib, cache_variables, edit, empty_cache
from compilers import BENCH, OURS, STOCK, Compiler, compilers
from heavy import HeavyFiles
from kernels import HEADINGS, verdict_of
from links import member_rows, plain_links, project_rows
from listings import listing
from make_solver import write_project
from measure import Contender, Cost, compare, measure
from projection import (RECORDING, commands, critical_path, projection_headings, projection_row,
                        read_commands, read_jobs)
from relinks import Relink
from scale import growth_rows
from sdks import cuda_home, device_libraries
from servers import free_ports, start_nginx
from tables import COSTS, print_costs, print_headings, print_table
from twins import same_code

SCENARIOS = ["plain", "file", "library", "overhead", "heavy", "project", "rdc", "shared",
             "relink", "kernels", "plain-link", "checks", "members", "scale", "inspect"]
LIBRARIES = {"cuda": "thrust.cu", "hip": "rocprim.hip"}


class Benchmark:
    def __init__(self, root: Path, args: argparse.Namespace) -> None:
        self.root = root
        self.runs: int = args.runs
        self.long_runs: int = args.long_runs
        self.units: int = args.units
        self.checks: list[str] = []
        self.sizes: list[str] = []
        self.shares: list[str] = []
        self.members: list[str] = []
        self.growth: list[str] = []
        self.projections: list[str] = []
        self.paths: list[str] = []
        self.kernels: dict[str, list[str]] = {}
        self.heavy = HeavyFiles(root, self.runs)

    def folder(self, name: str, rdc: bool = False, units: int = 0) -> Path:
        """A new copy of the sources."""
        folder = Path(tempfile.mkdtemp(prefix=name.replace(" ", "-"), dir=self.root))
        write_project(folder, units or self.units, seed=1, rdc=rdc)
        shutil.copytree(BENCH / "sources", folder, dirs_exist_ok=True)
        return folder

    def plain(self) -> None:
        folder = self.folder("plain")
        for source in ["plain.cpp", "main.cpp"]:
            contenders = [Contender(name, [program, "-O2", "-c", source], folder)
                          for name, program in [("offload-clang", OURS), ("stock Clang", STOCK)]]
            print_costs(f"C++, `{source}`", compare(contenders, 10 * self.runs))

    def compile(self, source: str, name: str, command: list[str]) -> Contender:
        folder = self.folder(name)
        return Contender(name, [*command, "-c", source, "-o", "out.o"], folder,
                         cache_variables(folder))

    def overhead(self, kind: str) -> None:
        """What the shortcuts cost when there is nothing to reuse."""
        ours = compilers(kind)[0]
        for source in ["unit0.cu", LIBRARIES[kind]]:
            pair = [self.compile(source, ours.name, ours.compile),
                    self.compile(source, "shortcuts off",
                                 [*ours.compile, "--offload-shortcuts=none"])]
            print_costs(f"{kind.upper()}, `{source}`, empty cache",
                        compare(after(empty_cache, pair), 2 * self.runs))

    def one_file(self, kind: str, source: str, runs: int) -> list[Contender]:
        """Returns ours, stock Clang and ccache, with the source in their caches."""
        contender = partial(self.compile, source)
        tools = compilers(kind)
        ours, stock, *others = (contender(tool.name, tool.compile) for tool in tools)
        others += [contender("nvcc --threads 0", [*tool.compile, "--threads", "0"])
                   for tool in tools[2:]]
        ccache = contender("ccache", ["ccache", *tools[1].compile])
        scenario = f"{kind.upper()}, `{source}`"
        print_costs(f"{scenario}, empty cache",
                    compare(after(empty_cache, [ours, stock, *others, ccache]), runs))
        code = same_code(kind, ours.folder / "out.o", stock.folder / "out.o")
        self.checks.append(f"| {scenario} | {code} |")
        return [ours, stock, ccache]

    def edits(self, scenario: str, source: str, contenders: list[Contender],
              runs: int) -> dict[str, Cost]:
        """Returns the costs after a host-only edit."""
        costs = []
        for title, marker in [("host-only", "HOST_EDIT"), ("kernel", "DEVICE_EDIT")]:
            edited = after(partial(edit, source=source, marker=marker), contenders)
            costs.append(compare(edited, runs))
            print_costs(f"{scenario}, {title} edit", costs[-1])
        return costs[0]

    def library(self, kind: str) -> None:
        source = LIBRARIES[kind]
        ours, stock, ccache = self.one_file(kind, source, self.long_runs)
        scenario = f"{kind.upper()}, `{source}`"
        # A source by itself gets its preambles at its first edit. For the peers,
        # that edit is like any other.
        edit(ours.folder, source, "HOST_EDIT")
        first = {ours.name: measure(ours)}
        costs = self.edits(scenario, source, [ours, stock, ccache], self.long_runs)
        print_costs(f"{scenario}, first edit", costs | first)
        print_costs(f"{scenario}, warm cache", costs | compare([ours, ccache], self.runs))
        self.sizes.append(f"| {scenario}, after 3 edits | {cache_mib(ours.folder):.0f} MiB "
                          f"| {cache_mib(ccache.folder):.1f} MiB |")

    def build(self, tool: Compiler, rdc: bool, launcher: str = "", more: str = "") -> Contender:
        """`more` ends each command, which a shell runs in the project's folder."""
        folder = self.folder(tool.name, rdc)
        sources = [*sorted(folder.glob("unit*.cu")), *folder.glob("physics.cu")]
        objects = [f"{source.stem}.o" for source in sources]
        (folder / "build.ninja").write_text("\n".join([
            f"rule gpu\n  command = {launcher} {shlex.join(tool.compile)} -c $in -o $out {more}",
            f"rule cxx\n  command = {launcher} {shlex.quote(tool.compile[0])} -c $in -o $out"
            f" {more}",
            f"rule link\n  command = {shlex.quote(tool.link[0])} $in"
            f" {shlex.join(tool.link[1:])} -o $out {more}",
            *(f"build {out}: gpu {source.name}" for out, source in zip(objects, sources)),
            "build main.o: cxx main.cpp",
            f"build solver: link main.o {' '.join(objects)}\n",
        ]))

        return Contender(launcher or tool.name, ["ninja", f"-j{cores()}"], folder,
                         cache_variables(folder))

    def project(self, kind: str, rdc: bool) -> None:
        def clean(folder: Path) -> None:
            subprocess.run(["ninja", "-t", "clean"], cwd=folder, check=True,
                           stdout=subprocess.DEVNULL)

        def start_afresh(folder: Path) -> None:
            clean(folder)
            empty_cache(folder)

        tools = compilers(kind, rdc)
        contenders = [self.build(tool, rdc) for tool in tools]
        if not rdc:
            contenders.append(self.build(tools[1], rdc, launcher="ccache"))
        scenario = f"{kind.upper()}, {self.units} units{', RDC' if rdc else ''}"
        cold = compare(after(start_afresh, contenders), self.long_runs)
        print_costs(f"{scenario}, empty cache", cold)

        ours, stock = (each.folder for each in contenders[:2])
        # With RDC, HIP's functions lie elsewhere than stock's. The kernels scenario compares them.
        if not rdc or kind == "cuda":
            code = same_code(kind, ours / "solver", stock / "solver")
            self.checks.append(f"| {scenario} | {code} |")
        if rdc:
            return

        # For a compiler with no cache, a clean rebuild is the build above.
        caching = [contenders[0], contenders[-1]]
        self.sizes.append(f"| {scenario} | {cache_mib(ours):.0f} MiB "
                          f"| {cache_mib(caching[1].folder):.1f} MiB |")
        print_costs(f"{scenario}, warm cache", cold | compare(after(clean, caching), self.runs))
        self.edits(f"{kind.upper()}, one of {self.units} units", "unit0.cu",
                   [replace(each, command=["ninja", "unit0.o"])
                    for each in [*contenders[:2], contenders[-1]]], self.runs)

    def shared(self, kind: str) -> None:
        """Fresh checkouts, after another has filled the shared cache."""
        ours, stock = compilers(kind)[:2]
        folder = self.folder("server")
        port, tls_port = free_ports(2)
        server = start_nginx(folder, port, tls_port)
        trusted = folder / "certificate.pem"
        mapped = '"-ffile-prefix-map=$$PWD=."'

        def checkout(url: str) -> Contender:
            fresh = self.build(ours, rdc=False, more=mapped)
            return replace(fresh, environment={
                **fresh.environment, "OFFLOAD_CLANG_REMOTE": f"{url}/cache",
                "OFFLOAD_CLANG_REMOTE_CA": str(trusted), "no_proxy": "127.0.0.1"})

        peer = self.build(stock, rdc=False, more=mapped)
        slow = {peer.name: measure(peer)}
        scenario = f"{kind.upper()}, {self.units} units"
        try:
            first = checkout(f"http://127.0.0.1:{port}")
            print_costs(f"{scenario}, empty shared cache", {first.name: measure(first)} | slow)
            for url in [f"http://127.0.0.1:{port}", f"https://127.0.0.1:{tls_port}"]:
                others = [checkout(url) for _ in range(self.runs)]
                costs = sorted(map(measure, others), key=lambda cost: cost.wall)
                print_costs(f"{scenario}, warm shared cache, {url.split(':')[0].upper()}",
                            {first.name: costs[len(costs) // 2]} | slow)
        finally:
            server.kill()
        code = same_code(kind, others[0].folder / "solver", peer.folder / "solver")
        self.checks.append(f"| {scenario}, from the shared cache | {code} |")

        traced = self.build(ours, rdc=False, more=RECORDING)
        wall, jobs = measure(traced).wall, read_jobs(traced.folder, commands(traced.folder))
        self.projections += [
            projection_row(f"{scenario} | {ours.name}", wall, jobs, projected()),
            projection_row(f"| {peer.name}", slow[peer.name].wall, read_commands(peer.folder),
                           projected())]
        steps = [f"{task.name} {task.seconds:.2f} s" for task in critical_path(jobs)]
        self.paths.append(f"| {scenario} | {', '.join(steps)} |")

    def relink(self, units: int) -> Relink:
        return Relink(self.folder("relink", rdc=True, units=units),
                      ["main.cpp", "physics.cu", *(f"unit{n}.cu" for n in range(units))], cores())

    def relinks(self) -> None:
        for units, long_runs in [(self.units, self.runs), (10 * self.units, self.long_runs)]:
            for title, costs in self.relink(units).costs(self.runs, long_runs):
                print_costs(f"HIP link, {units} units, {title}", costs)

    def same_kernels(self) -> None:
        rocprim = Relink(self.folder("rocprim"), ["rocprim.hip", "rocprim-device.hip"], cores())
        for title, link in [(f"{self.units} units", self.relink(self.units)), ("rocPRIM", rocprim)]:
            for arch, rows in link.kernel_tables():
                self.kernels[f"{title}, {arch}"] = rows
                self.checks.append(f"| HIP link, {title}, {arch} | {verdict_of(rows)} |")

    def run(self, scenario: str, kinds: list[str]) -> None:
        if scenario == "plain":
            self.plain()
            return
        if scenario == "plain-link":
            for title, contenders in plain_links(self.folder("link")):
                print_costs(f"C++ link, {title}", compare(contenders, 10 * self.runs))
            return
        if scenario in ("relink", "kernels"):
            if "hip" in kinds:
                (self.relinks if scenario == "relink" else self.same_kernels)()
            return
        for kind in kinds:
            ours = compilers(kind, rdc=True)[0]
            if scenario in ("project", "rdc"):
                self.project(kind, rdc=scenario == "rdc")
            elif scenario == "shared":
                self.shared(kind)
            elif scenario == "checks":
                project = self.build(ours, rdc=True)
                measure(project)
                self.shares += project_rows(kind, project.folder, self.runs)
            elif scenario == "members":
                self.members += member_rows(ours, kind, self.folder("members"), self.runs)
            elif scenario == "scale":
                self.growth += growth_rows(kind, self.folder("scale"))
            elif scenario == "inspect":
                case = listing(kind, self.folder("inspect"))
                self.checks.append(f"| {case.title} | {case.agreement()} |")
                print_costs(case.title, compare([case.ours, case.peer], 3 * self.runs))
            elif scenario == "overhead":
                self.overhead(kind)
            elif scenario == "heavy":
                self.heavy.time_generated(kind, self.folder("heavy"))
            elif scenario == "file":
                self.one_file(kind, "unit0.cu", self.runs)
            else:
                self.library(kind)


def cores() -> int:
    return len(os.sched_getaffinity(0))


def projected() -> list[int]:
    return [cores(), 16, 256]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", action="append", choices=SCENARIOS)
    parser.add_argument("--kind", action="append", choices=list(LIBRARIES))
    parser.add_argument("--runs", type=int, default=3, help="of one file, and of links")
    parser.add_argument("--long-runs", type=int, default=1, help="of libraries and projects")
    parser.add_argument("--units", type=int, default=24)
    args = parser.parse_args()

    subprocess.run([BENCH.parent / "scripts/install-packages", "bench"], check=True,
                   stdout=sys.stderr)
    kinds = args.kind or list(LIBRARIES)
    if not Path(OURS).exists():
        parser.error("build the driver first, with ./setup")
    for kind, sdk in [("cuda", cuda_home()), ("hip", device_libraries())]:
        if kind in kinds and not sdk:
            parser.error(f"the {kind} SDK is missing; choose the other with --kind")

    print(f"On {cores()} cores.")
    print_headings(COSTS)
    with tempfile.TemporaryDirectory(prefix="offload-bench-") as root:
        # A contender that is to have a cache gets its own.
        os.environ.update(TMPDIR=root, OFFLOAD_CLANG_CACHE="off", OFFLOAD_CLANG_REMOTE="")
        benchmark = Benchmark(Path(root), args)
        for scenario in args.scenario or SCENARIOS:
            benchmark.run(scenario, kinds)
    for title, rows in benchmark.kernels.items():
        print_table([f"{HEADINGS[0]}: {title}", *HEADINGS[1:]], rows)
    print_table(["Scenario", "Device code beside stock's"], benchmark.checks)
    print_table(["Scenario", "Compiler", *projection_headings(projected())], benchmark.projections)
    benchmark.heavy.print_tables()
    print_table(["Scenario", "Our critical path"], benchmark.paths)
    print_table(["Scenario", "Our cache", "ccache's"], benchmark.sizes)
    print_table(["RDC link", "Whole link", "Scanning and verifying", "Added"], benchmark.shares)
    print_table(["Kind", "Members", "Whole link", "Largest process", "Scanning and verifying"],
                benchmark.members)
    print_table(["Work", "Kind", "Size", "Wall time", "CPU time", "Largest process"],
                benchmark.growth)
    return int(any("DIFFERENT" in check or "WORSE" in check
                   for check in [*benchmark.checks, *benchmark.heavy.checks]))


if __name__ == "__main__":
    sys.exit(main())
