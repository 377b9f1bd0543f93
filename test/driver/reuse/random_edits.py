"""Edit a small project at random, and hold each compile against the plain path."""

import argparse
import collections
import os
import random
import re
import subprocess
import sys
from pathlib import Path

# Each @ becomes a new number.
DECLARATIONS = [
    "inline __host__ __device__ int f@(int x) { return x * @ + LEVEL; }",
    "static __device__ int f@(int x) { asm volatile(\"\"); return x + __LINE__; }",
    "template <class T> __device__ T f@(T x) { return x * T(0.5) * x + @; }",
    "__device__ int f@(int x) { return \"text @\"[x] + __COUNTER__; }",
    "struct S@ { __device__ virtual int get() { return @; } };\n"
    "inline __device__ int f@(int) { S@ s; S@ *volatile p = &s; return p->get(); }",
    "inline __device__ int f@(int x) { "
    "return [x] { static __device__ int n; return x + ++n; }(); }",
    "__constant__ int table@[2] = {1, @};\ninline __device__ int f@(int x) { return table@[x]; }",
    "#if __CUDA_ARCH__ >= 860 || defined __gfx90a__\n#define W@ 2\n#else\n#define W@ 1\n#endif\n"
    "#define f@(x) ((x) * W@)",
    "inline __device__ int f@(int x) {\n#if __CUDA_ARCH__ > 860 || __gfx908__\n  x ^= @;\n#endif\n"
    "  return x;\n}",
    "void h@();\ninline __host__ __device__ void unused@() { h@(); }\n"
    "inline __host__ __device__ int f@(int x) { return x; }",
    "[[deprecated]] inline __device__ int f@(int x) { return x; }",
    "#if __has_include(<extra.h>)\n#define f@(x) 1\n#else\n#define f@(x) 2\n#endif",
    "template <class T> struct B@ { static int n; }; template <class T> int B@<T>::n = @;\n"
    "inline int g@ = B@<int>::n + 1;\nconstexpr int f@(int x) { return x - @; }",
]
FLAGS = ["-g", "-gline-tables-only", "-O2", "-fgpu-rdc", "-ffast-math", "-Wall", "-std=c++20",
         "-DLEVEL=2", "-fPIC", "-MP", "-fcolor-diagnostics", "-Wno-deprecated-declarations"]
ARCHS = {"cuda": ["sm_80", "sm_86", "sm_89", "sm_90"],
         "hip": ["gfx906", "gfx908", "gfx90a", "gfx1030"]}
HEADERS, SOURCES = ["one.h", "two.h"], ["a.cu", "b.cu", "c.cu"]


class Project:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.kind = list(ARCHS)[seed % 2]
        self.count = 0
        self.parts = {name: [] for name in HEADERS + SOURCES}
        self.shadowed = set()
        self.includes = {name: HEADERS[:self.rng.randint(1, 2)] for name in SOURCES}
        self.flags, self.archs = set(), set(ARCHS[self.kind][:2])
        for name in list(self.parts) * 3:
            self.declare(name)

    def declare(self, name):
        self.count += 1
        text = self.rng.choice(DECLARATIONS).replace("@", str(self.count))
        self.parts[name].append((self.count, text))

    def use(self, source):
        known = [number for name in [*self.includes[source], source]
                 for number, _ in self.parts[name] if number]
        self.count += 1
        self.parts[source].append((0, (
            f"template <class T> __global__ void k{self.count}(T *p) "
            f"{{ *p = f{self.rng.choice(known)}(*p); }}\n"
            f"void run{self.count}(int *p) {{ k{self.count}<<<1, 1>>>(p); }}")))

    def edit(self, source):
        """Makes one change, and returns its name."""
        rng = self.rng
        what = rng.choice(["nothing", "host", "host", "use", "use", "use", "declare", "undo",
                           "header", "flag", "arch", "shadow", "extra"])
        if what == "host":
            self.count += 1
            self.parts[source].insert(0, (0, f"int host{self.count}() {{ return __LINE__; }}"))
        elif what == "use":
            self.use(source)
        elif what in ("declare", "header"):
            self.declare(source if what == "declare" else rng.choice(HEADERS))
        elif what == "undo" and len(self.parts[source]) > 3:
            self.parts[source].pop()
        elif what == "flag":
            self.flags ^= {rng.choice(FLAGS)}
        elif what == "arch":
            self.archs ^= {rng.choice(ARCHS[self.kind][1:])}
        elif what in ("shadow", "extra"):
            self.shadowed ^= {rng.choice(HEADERS) if what == "shadow" else "extra.h"}
        return what

    def write(self, root):
        def body(name):
            return "".join(text + "\n" for _, text in self.parts.get(name, []))

        files = {f"far/{name}": "#pragma once\n#ifndef LEVEL\n#define LEVEL 1\n#endif\n"
                 + body(name) for name in HEADERS}
        for name in [*HEADERS, "extra.h"]:
            if name in self.shadowed:
                files[f"near/{name}"] = files.get(f"far/{name}", "").replace("LEVEL 1", "LEVEL 4")
            else:
                (root / "near" / name).unlink(missing_ok=True)
        for name in SOURCES:
            start = "".join(f'#include "{each}"\n' for each in self.includes[name])
            files[name] = start + body(name)
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()
    seen = collections.Counter()
    for seed in range(*args.seeds):
        project, root = Project(seed), Path(f"seed{seed}").absolute()
        os.environ["OFFLOAD_CLANG_CACHE_DIR"] = str(root / "cache")
        for step in range(args.steps):
            source = project.rng.choice(SOURCES)
            what = project.edit(source)
            project.write(root)
            command = ["same-as-plain", *args.flags, "-x", project.kind, "-Inear", "-Ifar", "-MD",
                       *sorted(project.flags), "--offload-arch=" + ",".join(sorted(project.archs)),
                       f"--offload-jobs={project.rng.randint(1, 3)}", "-c", source,
                       "-o", source + ".o"]
            done = subprocess.run(command, cwd=root, text=True, stdout=subprocess.PIPE)
            if done.returncode:
                sys.exit(f"seed {seed}, step {step} ({what}): {' '.join(command)}")
            seen.update(re.findall(r"(?:front end|backend|preamble): reused(?:: shared)?",
                                   done.stdout))
    print(dict(seen))
    if len(seen) != 4:
        sys.exit("some shortcut was never taken")


if __name__ == "__main__":
    main()
