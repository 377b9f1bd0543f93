#!/usr/bin/env python3
"""Links seeded random programs, and holds what registers against the linkers' maps.

Each unit has a section of its own, so a map shows whether it was taken, whatever
its name and even after LTO.
"""

import argparse
import collections
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

LINKERS = ["bfd", "gold", "lld", "mold"]
UNITS = 10
CASES_PER_PROGRAM = 20
BARE = Path(__file__).resolve().parent.parent / "Inputs/bare.h"


def run(*command, check=True, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                            **options)
    assert not (check and result.returncode), f"{shlex.join(result.args)}\n{result.stderr}"
    return result


@dataclass
class Unit:
    number: int
    # "full" has a kernel, "data" only a variable, "plain" no device code, and
    # "pure" nothing but a device function.
    shape: str
    # The number in the names of its functions, which two units may share.
    defines: int
    weak: bool = False
    calls: list = field(default_factory=list)
    weak_calls: list = field(default_factory=list)
    device_calls: list = field(default_factory=list)

    @property
    def on_host(self):
        return self.shape != "pure"

    @property
    def on_device(self):
        return self.shape != "plain"

    def source(self):
        n, weak = self.number, "__attribute__((weak)) " * self.weak
        lines = ['extern "C" {']
        if self.on_device:
            lines += [f"__device__ int device{k}();" for k in self.device_calls]
            total = "".join(f" + device{k}()" for k in self.device_calls)
            lines += [f"{weak}__device__ int device{self.defines}() {{ return 1{total}; }}"]
        if self.shape in ("full", "data"):
            lines += [f"__device__ int variable{n}x;"]
        if self.shape == "full":
            lines += [f"__global__ void kernel{n}x() {{ variable{n}x = device{self.defines}(); }}"]
        if self.on_host:
            lines += [f'__attribute__((used, retain, section("unit{n}x"))) static int mark = 1;']
            lines += [f"void host{k}();" for k in self.calls]
            lines += [f"__attribute__((weak)) void host{k}();" for k in self.weak_calls]
            called = "".join(f"host{k}, " for k in self.calls + self.weak_calls)
            lines += [f"__attribute__((used)) static void (*called[])() = {{{called}nullptr}};",
                      f"{weak}void host{self.defines}() {{}}"]
        return "\n".join([*lines, "}", "int main() {}" if n == 0 else ""])


class Program:
    """Some compiled units, of which the first has main."""

    def __init__(self, dice):
        self.hip = dice.random() < 0.5
        self.lto = dice.choice(["", "", "", "-flto", "-flto=thin"])
        self.older = self.hip and not self.lto and dice.random() < 0.3
        shapes = ["full"] * 5 + ["data", "plain", "pure"]
        self.units = [Unit(n, dice.choice(shapes[:-1] if n == 0 else shapes), n)
                      for n in range(UNITS)]
        for rival in dice.sample(self.units[2:], dice.randrange(3)):
            other = self.units[dice.randrange(1, rival.number)]
            rival.defines, rival.weak, other.weak = other.defines, True, True

        def some(wanted, most):
            names = sorted({unit.defines for unit in self.units[1:] if wanted(unit)})
            return dice.sample(names, min(len(names), dice.randint(0, most)))

        for unit in self.units:
            own = unit.defines
            unit.calls = some(lambda u: u.on_host and u.defines != own, 2)
            unit.weak_calls = some(lambda u: u.defines != own and u.defines not in unit.calls, 1)
            unit.device_calls = some(lambda u: u.on_device and u.defines > own, 1)
        for unit in self.units:
            self.compile(unit, dice)

    def compile(self, unit, dice):
        # Some members share a name.
        folder = Path(f"dir{unit.number}")
        folder.mkdir()
        name = dice.choice(["same", f"unit{unit.number}", f"a rather long name ({unit.number})"])
        unit.object = folder / f"{name}.o"
        (folder / "unit.cu").write_text(unit.source())
        flags = ["-x", "c++"]
        if unit.on_device:
            flags = ["-nogpuinc", "-nogpulib", "-include", BARE, "-fgpu-rdc"]
            flags += ["-xhip", "--offload-arch=gfx90a"] if self.hip else ["--offload-arch=sm_80"]
        if self.lto and dice.random() < 0.8:
            flags.append(self.lto)
        compiler = "clang++" if self.older and dice.random() < 0.6 else "offload-clang++"
        run(compiler, dice.choice(["-O0", "-O2"]), "-fPIC", *flags, "-c", folder / "unit.cu",
            "-o", unit.object)

    def reachable(self, start):
        """Every unit that these could cause to be linked."""
        found = set(start)
        while True:
            host = {k for n in found if self.units[n].on_host for k in self.units[n].calls}
            device = {k for n in found if self.units[n].on_device
                      for k in self.units[n].device_calls}
            more = {unit.number for unit in self.units
                    if (unit.on_host and unit.defines in host)
                    or (unit.on_device and unit.defines in device)}
            if more <= found:
                return found
            found |= more

    def is_closed_on_device(self, numbers):
        units = [self.units[n] for n in numbers if self.units[n].on_device]
        return {k for unit in units for k in unit.device_calls} <= {u.defines for u in units}


def library(dice, linker, index, units):
    """Archives the units, and returns one of the ways to name them."""
    objects = [unit.object for unit in units]
    if linker != "bfd" and dice.random() < 0.1:
        return ["-Wl,--start-lib", *objects, "-Wl,--end-lib"]
    path = Path(f"lib{index}.a")
    path.unlink(missing_ok=True)
    run("llvm-ar", "qcsT" if dice.random() < 0.25 else "qcs", path, *objects)
    Path(f"{index}.ld").write_text(f"GROUP({path})")
    Path(f"{index}.rsp").write_text(f"@{index}-inner.rsp")
    Path(f"{index}-inner.rsp").write_text(f"-l{index}")
    words = dice.choice([
        [path], [path.resolve()], [f"-l{index}"], [f"-l:{path}"], [f"-Wl,-l,{index}"],
        ["-Xlinker", f"-l{index}"], [f"{index}.ld"], [f"@{index}.rsp"],
        [f"-Wl,@{index}.rsp"], ["-Wl,-Bstatic", f"-l{index}", "-Wl,-Bdynamic"], [path, path]])
    if len(words) == 1 and dice.random() < 0.1:
        return ["-Wl,--whole-archive", *words, "-Wl,--no-whole-archive"]
    return words


def link_line(dice, program, linker):
    units = dice.sample(program.units[1:], UNITS - 1)
    direct = [program.units[0]] + [units.pop() for _ in range(dice.randrange(3))]
    count = dice.randint(1, 3)
    program.libraries = [units[index::count] for index in range(count)]
    libraries = [word for index, members in enumerate(program.libraries)
                 for word in library(dice, linker, index, members)]
    if dice.random() < 0.8 and not any(str(word).endswith((".ld", "-lib")) for word in libraries):
        libraries = ["-Wl,--start-group", *libraries, "-Wl,--end-group"]
    flags = [f"-fuse-ld={linker}", "-L.", *filter(None, [program.lto])]
    asked = [unit for unit in units if unit.on_host and dice.random() < 0.05]
    flags += [f"-Wl,-u,host{unit.defines}" for unit in asked]
    flags += [flag for flag in ["-Wl,--gc-sections", "-s", "-Wl,-u,main"] if dice.random() < 0.3]
    return [*flags, *(unit.object for unit in direct), *libraries]


def numbers(prefix, text):
    return {int(number) for number in re.findall(prefix + r"(\d+)x", text)}


def image_text(program):
    if not program.hip:
        return run("cuobjdump", "-symbols", "ours", check=False).stdout
    run("llvm-objcopy", "-O", "binary", "-j", ".hip_fatbin", "ours", "image")
    return Path("image").read_text(encoding="latin-1")


def check_link(program, line, mode, recorder):
    """Returns what became of the link, if all is well."""
    # Plain Clang runs the host linker alone, which must bear with the older
    # objects' undefined symbols.
    Path("stubs.c").write_text("".join(
        f"long {name};" for unit in program.units if program.older
        for name in re.findall(r"__hip_\w+", run("llvm-nm", "-uj", unit.object).stdout)))
    plain = run("clang", mode, "-fPIC", "-xc", "stubs.c", "-xnone", *line, recorder,
                "-Wl,--no-undefined,-Map=plain.map", "-o", "plain", check=False)
    ours = run("offload-clang++", mode, *line, recorder, "-Wl,--no-undefined,-Map=ours.map",
               "-o", "ours", check=False)
    by_host = set() if plain.returncode else numbers("unit", Path("plain.map").read_text())
    # GNU ld's LTO plugin lets in the first member of a library that is searched for,
    # which the driver prevents.
    leaks = {units[0].number for units in program.libraries
             if program.lto and "-fuse-ld=bfd" in line}
    # No map shows whether a unit with nothing but device code is on the line.
    pure = {unit.number for unit in program.units if not unit.on_host}
    closed = (not plain.returncode and not any(program.units[n].device_calls for n in pure)
              and all(program.is_closed_on_device(each) for each in [by_host, by_host - leaks]))
    if ours.returncode:
        # Only the order of the libraries can be at fault, and only for the host.
        assert not closed and "offload-clang:" not in ours.stderr, ours.stderr
        assert re.search("undefined (reference|symbol)", ours.stderr), ours.stderr
        return "refused by the host linker"

    taken = numbers("unit", Path("ours.map").read_text())
    command = ["./ours"] if mode != "-shared" else ["env", "LD_PRELOAD=./ours", "true"]
    log = run(*command).stderr
    with_data = {n for n in taken if program.units[n].on_device}
    assert numbers("kernel kernel", log) == {n for n in taken if program.units[n].shape == "full"}
    assert numbers("variable variable", log) == with_data, log
    assert numbers("variable", image_text(program)) == with_data
    assert log.count("recorder: image") <= 1, log
    if plain.returncode:
        return "linked, though the host linker alone would not"
    if closed:
        assert by_host - leaks <= taken <= by_host, (taken, by_host)
    assert taken <= program.reachable(by_host | pure), (taken, by_host)
    return "linked the host's choice" if taken == by_host else "linked more for the device"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recorder", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--per-program", type=int, default=CASES_PER_PROGRAM)
    args = parser.parse_args()

    outcomes = collections.Counter()
    for seed in range(args.first_seed, args.first_seed + args.cases // args.per_program):
        dice = random.Random(seed)
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            program = Program(dice)
            for case in range(args.per_program):
                line = link_line(dice, program, LINKERS[case % len(LINKERS)])
                mode = dice.choice(["-pie", "-no-pie", "-shared"])
                try:
                    outcomes[check_link(program, line, mode, args.recorder)] += 1
                except AssertionError as failure:
                    outcomes["FAILED"] += 1
                    print(f"Seed {seed}, case {case}: {mode} {shlex.join(map(str, line))}")
                    print(f"line {failure.__traceback__.tb_next.tb_lineno}: {failure}", flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count} {outcome}")
    return outcomes["FAILED"] > 0


if __name__ == "__main__":
    sys.exit(main())
