"""Run OpenMP programs that compare and subtract addresses across kernels, from a split link.

In a case, one kernel takes an object's address and another takes it by another route. Each
must print what it does from the whole-program link, and what g++ makes of it without OpenMP
if the language defines the result. A program holds many cases, since a link is the slow part.
"""

import argparse
import collections
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

UNITS = 3
LEVELS = [["-O2"], ["-O0"], ["-O3"], ["-O1"], ["-O2", "-g"], ["-O2", "-fuse-ld=lld"], ["-Os"]]


@dataclass
class Kind:
    """In the texts, @ is the object's name, and TEXT and NUMBER are its content."""
    address: str
    header: str = ""
    home: str = ""
    is_defined: bool = True
    is_data: bool = True


KINDS = {
    "literal behind a static pointer": Kind("@", home="static const char *const @ = TEXT;"),
    "literal behind an exported pointer":
        Kind("@", "extern const char *const @;", "const char *const @ = TEXT;"),
    "literal behind a variable": Kind("@", "extern const char *@;", "const char *@ = TEXT;"),
    "wide literal": Kind("@", home='static const wchar_t *const @ = L"" TEXT;'),
    "empty literal": Kind("@", home=r'static const char *const @ = "\0\0\0\0";'),
    "literal in a table": Kind("@[1]", home='static const char *const @[] = {"x", TEXT};'),
    "literal in a structure":
        Kind("@.text", home="static const struct { int n; const char *text; } @ = {1, TEXT};"),
    "literal in a header": Kind("@", "inline constexpr const char *@ = TEXT;", is_defined=False),
    "literal written twice": Kind("TEXT", "//", is_defined=False),
    "literal of a function":
        Kind("@()", "const char *@();", "const char *@() { return TEXT; }", is_defined=False),
    "literal of an inline function":
        Kind("@()", "inline const char *@() { return TEXT; }", is_defined=False),
    "function's name": Kind("@()", home="static const char *@() { return __func__; }"),
    "static constant": Kind("@", home="static const int @[] = {NUMBER, 2};"),
    "static characters": Kind("@", home='static const char @[] = "array " TEXT;'),
    "static variable": Kind("@", home="namespace { int @[2] = {NUMBER}; }"),
    "constant of each unit": Kind("@", "static const int @[] = {NUMBER, 2};"),
    "exported constant": Kind("@", "extern const int @[2];", "const int @[2] = {NUMBER};"),
    "hidden constant": Kind("@", 'extern __attribute__((visibility("hidden"))) const int @[2];',
                            "const int @[2] = {NUMBER};"),
    "weak constant": Kind("@", "extern __attribute__((weak)) const int @[2] = {NUMBER};"),
    "inline variable": Kind("@", "inline int @[2] = {NUMBER};"),
    "inline constant": Kind("@", "inline constexpr int @[2] = {NUMBER};"),
    "variable template": Kind("@<NUMBER>", "template <int N> int @[2] = {N};\n"
                              "template <> inline int @<NUMBER>[2] = {1};"),
    "static of a template": Kind("@<NUMBER>()", "template <int N> const int *@() "
                                 "{ static constexpr int all[2] = {N}; return all; }"),
    "static member": Kind("@::all", "struct @ { static constexpr int all[2] = {NUMBER}; };"),
    "local static":
        Kind("@()", "inline const int *@() { static const int all[2] = {NUMBER}; return all; }"),
    "temporary": Kind("&@", home="static const long &@ = NUMBER;"),
    "static function": Kind("@", home="static int @() { return NUMBER; }", is_data=False),
    "exported function": Kind("@", "int @();", "int @() { return NUMBER; }", is_data=False),
    "inline function": Kind("@", "inline int @() { return NUMBER; }", is_data=False),
    "function template":
        Kind("&@<NUMBER>", "template <int N> int @() { return N; }", is_data=False),
    "lambda": Kind("+@", "inline auto @ = [] { return NUMBER; };", is_data=False),
    "virtual table": Kind("tableOf(@())", "struct @ { virtual int get() { return NUMBER; } };",
                          is_data=False),
}

# How a kernel gets the address FROM into `p`. The second text is declared beside the kernel.
ROUTES = [
    ("p = FROM;", ""),
    ("p = @();", "static Address @() { return FROM; }"),
    ("p = @();", "__attribute__((noinline)) Address @() { return FROM; }"),
    ("p = @(FROM);", "__attribute__((noinline)) static Address @(Address a) { return a; }"),
    ("Address all[] = {0, FROM}; p = all[one];", ""),
    ("p = one ? FROM : 0;", ""),
    ("p = (Address)((long)FROM * one);", ""),
    ("Address a = FROM;\n#pragma omp parallel num_threads(1) firstprivate(a)\np = a;\n", ""),
    ('asm volatile("movq %1, %0" : "=r"(p) : "r"(FROM));', ""),
    (r'p = FROM; asm volatile("incq %0 # there\n\tsubq $1, %0; nop" : "+r"(p));', ""),
]

# What the first kernel does with `p`, and what the second then makes of its own.
OBSERVATIONS = [
    ("KEPT = p + STEP;", "r = KEPT - STEP == p;"),
    ("KEPT = p + STEP;", "r = KEPT - p;"),
    ("KEPT = p;", "r = !(KEPT < p) && !(KEPT > p);"),
    ("r = (long)(p + STEP);", "r -= (long)p;"),
    ("r = (long)p;", "r ^= (long)p;"),
]

# Assembly that keeps a link whole: a declaration, and the two kernels.
COUNTS = r'asm volatile("%s\nincq 1b(%%%%rip)\nmovq 1b(%%%%rip), %%0" : "=r"(r));'
ACTIVE = [
    ("__attribute__((noinline)) long @() { long r; %s return r; }" % (COUNTS % text),
     "r = @();", "r = @();")
    for text in (r".pushsection .data\n1: .quad 0\n.popsection",
                 r".bss\n1: .zero 8\n.previous")
] + [
    ('__attribute__((used)) static long @ asm("@") = 4;',
     'asm volatile("incq @(%%rip)" ::: "memory");', 'asm volatile("movq @(%%rip), %0" : "=r"(r));'),
    ("__attribute__((noinline)) long @() { long r; "
     'asm volatile("leaq 0(%%rip), %0" : "=r"(r)); return r; }', "r = @();", "r -= @();"),
    ("__attribute__((noinline)) long in@() { return (long)__builtin_return_address(0); }"
     "__attribute__((noinline)) long @() { volatile long r = in@(); return r; }",
     "r = @();", "r -= @();"),
]

PRELUDE = """\
typedef const char *Address;
template <class T> Address tableOf(T object) { return *(const Address volatile *)&object; }
"""


class Program:
    def __init__(self, seed, count):
        self.rng = random.Random(seed)
        self.header, self.devices, self.hosts = [PRELUDE], *(
            [[] for _ in range(UNITS)] for _ in range(2))
        # For each case, its kind and whether g++ can judge it.
        self.cases = []
        self.splits = seed % 6 != 5
        for _ in range(count if self.splits else 4):
            self.add_case()
        if not self.splits:
            self.add_active_case(ACTIVE[seed // 6 % len(ACTIVE)])

    def add_kernel(self, unit, name, body):
        self.hosts[unit].append(f"long {name}(long r, int one) {{\n#pragma omp target map(r)\n"
                                f"{{ Address p; {body} }}\nreturn r; }}")

    def add_active_case(self, texts):
        number = len(self.cases)
        declared, first, second = (text.replace("@", f"o{number}") for text in texts)
        self.devices[0].append(declared)
        self.add_kernel(0, f"first{number}", first)
        self.add_kernel(0, f"second{number}", second)
        self.cases.append(("active assembly", True))

    def add_case(self):
        rng, number = self.rng, len(self.cases)
        title, kind = rng.choice(list(KINDS.items()))
        text = rng.choice(['"text %d"', r'"\1\0\2\0 %d"']) % number
        home = rng.randrange(UNITS)

        def fill(template):
            return (template.replace("@", f"o{number}").replace("TEXT", text)
                    .replace("NUMBER", str(number + 3)))

        address = f"((Address)({fill(kind.address)}))"
        self.header += [fill(kind.header), f"extern Address kept{number}; Address get{number}();"]
        self.devices[home] += [fill(kind.home), f"Address kept{number};",
                               f"Address get{number}() {{ return {address}; }}"]
        step, places = str(rng.randrange(3) * kind.is_data), set()
        for side, observe in zip(["first", "second"], rng.choice(OBSERVATIONS)):
            unit = rng.choice([home, rng.randrange(UNITS)])
            is_direct = (kind.header or unit == home) and rng.random() < 0.8
            places.add(unit if is_direct else home)
            take, helper = (each.replace("@", f"{side}Route{number}")
                            .replace("FROM", address if is_direct else f"get{number}()")
                            for each in rng.choice(ROUTES))
            self.devices[unit].append(helper)
            self.add_kernel(unit, f"{side}{number}", take + observe.replace(
                "KEPT", f"kept{number}").replace("STEP", step))
        is_two = len(places) > 1 and title == "constant of each unit"
        self.cases.append((title, kind.is_defined and not is_two))

    def write(self, root):
        start, end = "#pragma omp declare target", "#pragma omp end declare target"
        files = {"all.h": [start, *self.header, end]}
        for unit in range(UNITS):
            files[f"u{unit}.cpp"] = ['#include "all.h"', start, *self.devices[unit], end,
                                     *self.hosts[unit]]
        # How far apart two objects are depends on the layout.
        files["main.cpp"] = ['extern "C" int printf(const char *, ...);', "int main() { long r;", *(
            f"long first{n}(long, int), second{n}(long, int); r = second{n}(first{n}(0, 1), 1);"
            + ("" if is_defined else " if (r < 0 || r > 2) r = -1;") + r' printf("%ld\n", r);'
            for n, (_, is_defined) in enumerate(self.cases)), "}"]
        for name, lines in files.items():
            (root / name).write_text("\n".join(lines) + "\n")
        return [name for name in files if name.endswith(".cpp")]


def run(command, root):
    done = subprocess.run(command, cwd=root, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"in {root}: {' '.join(command)} failed:\n{done.stderr}")
    return done


def judge(seed, args, seen):
    program, root = Program(seed, args.cases), Path(f"seed{seed}")
    root.mkdir()
    sources = program.write(root)
    driver = ["offload-clang++", *args.flags, *LEVELS[seed % len(LEVELS)], "-w", "-foffload-lto"]
    objects = [name.replace(".cpp", ".o") for name in sources]
    run(["g++", "-w", "-std=c++17", *sources, "-o", "host"], root)
    # That pass gives a function a second address, before any link sees the code.
    run([*driver, "-mllvm", "-openmp-opt-disable-internalization", "-c", *sources], root)
    run([*driver, *objects, "--offload-whole-program", "-o", "whole"], root)
    said = run([*driver, *objects, "--offload-explain", "-o", "split"], root).stderr
    if ("kept whole" not in said and " kernels in " in said) != program.splits:
        print(f"seed {seed} is {'not ' * program.splits}split:\n{said}", file=sys.stderr)
        seen["wrong"] += 1
    seen["parts"] += sum(map(int, re.findall(r"kernels in (\d+) part", said)))
    printed = [run([f"./{name}"], root).stdout.split() for name in ("split", "whole", "host")]
    for number, ((title, is_defined), split, whole, host) in enumerate(
            zip(program.cases, *printed, strict=True)):
        seen["cases"] += 1
        seen["judged by g++ too"] += is_defined
        seen["in links kept whole"] += not program.splits
        if split != whole or (is_defined and split != host):
            seen["wrong"] += 1
            print(f"seed {seed}, case {number} ({title}): split {split}, whole {whole}, "
                  f"g++ {host}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("--cases", type=int, default=50, help="in each program that is split")
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()
    seen = collections.Counter(cases=0, wrong=0)
    for seed in range(*args.seeds):
        judge(seed, args, seen)
    print(", ".join(f"{count} {what}" for what, count in seen.items()))
    sys.exit(seen["wrong"] > 0 or seen["cases"] == 0)


if __name__ == "__main__":
    main()
