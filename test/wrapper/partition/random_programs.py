"""Run OpenMP programs with random call graphs on the host plugin, from a split link.

Each must print what g++ makes of it without OpenMP, before an edit and after.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
from pathlib import Path

UNITS, FUNCTIONS, KERNELS, VARIABLES = 3, 18, 12, 3
HEADER = """\
#pragma omp declare target
typedef unsigned (*Pointer)(unsigned, int);
extern Pointer slots[2];
extern const unsigned primes[4];
struct Base { virtual unsigned get(unsigned x) = 0; };
template <int N> struct Derived : Base { unsigned get(unsigned x) override { return x ^ N; } };
struct Starter { Starter(unsigned value); unsigned value; };
extern Starter started;
"""
DEFINITIONS = """\
Pointer slots[2];
const unsigned primes[4] = {2, 3, 5, 7};
Starter::Starter(unsigned seed) { volatile unsigned opaque = seed; value = opaque * 3; }
Starter started(14);
"""
# Each line has a weight. Those that join parts are rare, or all would be one.
STATEMENTS = [
    (8, "x = x * {n} + 1;"),
    (14, "if (depth) x += {callee}(x, depth - 1);"),
    (4, "x += (exported{variable} += x);"),
    (3, "x += primes[x % 4] + primes[{variable}];"),
    (2, "x += \"text {n}\"[x % 5];"),
    (2, "{{ static const unsigned table[] = {{{n}, 1, 2}}; x += table[x % 3]; }}"),
    (1, "{{ static unsigned calls; x += ++calls; }}"),
    (1, "{{ static const unsigned mark = {n}; x += remembered == &mark; remembered = &mark; }}"),
    (1, "x += started.value;"),
    (0.5, "x += slots[x % 2] == {callee}; slots[x % 2] = {callee};"),
    (0.5, "if (depth && slots[x % 2]) x += slots[x % 2](x, depth - 1);"),
    (0.5, "{{ Derived<{n}> own; Base *volatile base = &own; x += base->get(x); }}"),
]
LINKAGES = ["", "", "static", "inline", '__attribute__((visibility("hidden")))',
            "__attribute__((weak))"]


class Program:
    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.places = [(rng.randrange(UNITS), rng.choice(LINKAGES)) for _ in range(FUNCTIONS)]
        self.bodies = [self.body(*place) for place in self.places]
        self.noinline = [rng.random() < 0.4 for _ in self.places]
        self.kernels = [self.body(number % UNITS, "") for number in range(KERNELS)]

    def body(self, unit, linkage):
        rng = self.rng
        visible = [f"f{number}" for number, (home, theirs) in enumerate(self.places)
                   if theirs != "static" or (home == unit and linkage != "inline")]
        weights, lines = zip(*STATEMENTS)
        return " ".join(line.format(n=rng.randint(2, 99), callee=rng.choice(visible),
                                    variable=rng.randrange(VARIABLES))
                        for line in rng.choices(lines, weights, k=rng.randint(1, 3)))

    def edit(self):
        number = self.rng.randrange(FUNCTIONS)
        self.bodies[number] = self.body(*self.places[number])
        self.kernels[0] = self.body(0, "")

    def write(self, root):
        variables = [f"unsigned exported{number}" for number in range(VARIABLES)]
        variables.append("const unsigned *remembered")
        declared = collections.defaultdict(list, {None: [f"extern {v};" for v in variables]})
        defined = collections.defaultdict(list, {0: [DEFINITIONS, *(f"{v};" for v in variables)]})
        for number, (unit, linkage) in enumerate(self.places):
            attribute = "__attribute__((noinline))" if self.noinline[number] else ""
            head = f"{attribute} {linkage} unsigned f{number}(unsigned x, int depth)"
            declared[unit if linkage == "static" else None].append(f"{head};")
            defined[None if linkage == "inline" else unit].append(
                f"{head} {{ {self.bodies[number]} return x; }}")

        end = "#pragma omp end declare target"
        files = {"all.h": [HEADER, *declared[None], *defined[None], end]}
        for unit in range(UNITS):
            files[f"u{unit}.cpp"] = ['#include "all.h"', "#pragma omp declare target",
                                     *declared[unit], *defined[unit], end]
        for number, body in enumerate(self.kernels):
            parallel = "#pragma omp parallel num_threads(1)" if number % 4 == 0 else ""
            files[f"u{number % UNITS}.cpp"] += [
                f"unsigned k{number}(unsigned x) {{", "#pragma omp target map(x)", parallel,
                f"{{ int depth = 4; {body} }}", "return x; }"]
        calls = "".join(f' unsigned k{n}(unsigned); printf("%u\\n", x = k{n}(x));'
                        for n in range(KERNELS))
        files["main.cpp"] = ["#include <stdio.h>", "int main() { unsigned x = 1;",
                             f"for (int turn = 0; turn < 3; ++turn) {{{calls}}} }}"]
        for name, lines in files.items():
            (root / name).write_text("\n".join(lines) + "\n")
        return [name for name in files if name.endswith(".cpp")]


def run(command, root):
    done = subprocess.run(command, cwd=root, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"in {root}: {' '.join(command)} failed:\n{done.stderr}")
    return done


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()
    seen = collections.Counter()
    for seed in range(*args.seeds):
        program, root = Program(seed), Path(f"seed{seed}")
        root.mkdir()
        level = [["-O2"], ["-O0"], ["-O3"], ["-O1", "-g"]][seed % 4]
        for _ in range(2):
            sources = program.write(root)
            run(["g++", "-w", *sources, "-o", "expected"], root)
            said = run(["offload-clang++", *args.flags, *level, "-w", "-foffload-lto", *sources,
                        "--offload-explain", "-o", "split"], root).stderr
            if f"split: {KERNELS} kernels in" not in said:
                sys.exit(f"seed {seed} was not split:\n{said}")
            if run(["./split"], root).stdout != run(["./expected"], root).stdout:
                sys.exit(f"seed {seed} prints something else")
            groups = re.findall(r"kept together: (.*)", said)
            seen.update(re.findall(r"' ((?:is|has|calls) [a-z ]+)(?:;|$)", "\n".join(groups), re.M))
            seen["kernels stood alone"] += KERNELS - sum(
                group.count("(the target region") + sum(map(int, re.findall(r"(\d+) more", group)))
                for group in groups)
            program.edit()
    for what, count in (+seen).items():
        print(count, what)


if __name__ == "__main__":
    main()
