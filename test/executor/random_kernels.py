#!/usr/bin/env python3
"""Run random kernels on the executor, through each kind of compile and link.

    random_kernels.py --executor LIBRARY [--seeds FIRST END] [--kernels N] [--ways whole,rdc]

The kernels are full of what CUDA code does although C++ forbids it. Each prints a hash of its
results, which must be what nvcc's build prints. The hash of all of those is printed for each seed,
so that a test can check it where nvcc is missing. Run it with the recording toolkit.
"""

import argparse
import hashlib
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

HEADER = """
enum { Threads = 64, Blocks = 2, Words = 256 };
struct Pair { unsigned short low, high; float weight; };
struct Counted {
  __device__ Counted(unsigned value) : value(value) {}
  __device__ Counted(const Counted &other) : value(other.value + 1) {}
  unsigned value;
};
struct Shape { __device__ virtual unsigned area(unsigned x) const = 0; };
typedef unsigned (*Step)(unsigned);
extern __device__ Step steps[3];
extern __constant__ unsigned weights[8];
extern __device__ const unsigned char table[16];
extern __device__ unsigned total;
__device__ unsigned mix(unsigned, unsigned), unwrap(Counted), depth(unsigned);
__device__ Pair swap(Pair);
"""

LIBRARY = """
__device__ unsigned mix(unsigned a, unsigned b) { return (a ^ b >> 3) * 2654435761u + b; }
__device__ unsigned unwrap(Counted given) { return given.value * 3; }
__device__ unsigned depth(unsigned n) { return n < 2 ? n : depth(n - 1) + 2 * depth(n / 3); }
__device__ Pair swap(Pair p) { return {p.high, p.low, -p.weight}; }
static __device__ unsigned twice(unsigned x) { return 2 * x; }
static __device__ unsigned turn(unsigned x) { return x << 7 | x >> 25; }
static __device__ unsigned flip(unsigned x) { return ~x; }
__device__ Step steps[3] = {twice, turn, flip};
__constant__ unsigned weights[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__device__ const unsigned char table[16] = {9, 8, 7, 200, 5, 4, 3, 255, 1};
__device__ unsigned total;
"""

PROLOGUE = """
#include <cstdio>
#include <cstring>
#include "heavy.h"
struct Square : Shape { __device__ unsigned area(unsigned x) const override { return x * x; } };
struct Line : Shape { __device__ unsigned area(unsigned x) const override { return x + 1; } };
struct Fields { unsigned a : 3; int b : 7; unsigned c : 22; };
static __constant__ unsigned gain;
static __device__ int keep(unsigned *to, unsigned value) { *to += value; }
template <class T> __device__ T broadcast(T value, int lane) {
  return __shfl_sync(~0u, value, lane);
}
__device__ inline unsigned readIf(bool wanted, const unsigned &value) { return wanted ? value : 1; }

static void run(const char *name, void (*kernel)(const unsigned *, unsigned *, unsigned *)) {
  unsigned *in, *out, state = 1, hash = 0, sum = 0;
  cudaMallocManaged(&in, Words * 4), cudaMallocManaged(&out, (Threads * Blocks + 1) * 4);
  for (int i = 0; i < Words; ++i)
    state = state * 1664525 + 1013904223, in[i] = i % 7 ? state : i % 3;
  out[Threads * Blocks] = 0;
  cudaMemcpyToSymbol(total, &sum, 4);
#ifndef __CUDA_ARCH__
  cudaMemcpyToSymbol(gain, &state, 4);
#endif
  kernel<<<Blocks, Threads>>>(in, out, out + Threads * Blocks);
  if (cudaDeviceSynchronize() || cudaMemcpyFromSymbol(&sum, total, 4))
    exit(1);
  for (int i = 0; i <= Threads * Blocks; ++i)
    hash = hash * 31 + out[i];
  printf("%s %08x %08x\\n", name, hash, sum);
  cudaFree(in), cudaFree(out);
}
"""

# E is an expression, V a variable, C a condition, and N a small number. F is a float that may lie
# outside every integer type. Each thread of a warp or a block must come to the collective ones.
PRIVATE = [
    "V = E;", "V += E;", "V ^= E;",
    "{ unsigned w[2] = {}; for (unsigned i = 0; i < (E & 3) + 1; "
    "++i) ((unsigned short *)w)[i] = E + i; V += w[0] ^ w[1]; }",
    "{ float f = (E & 1023) - 511.5f; *(unsigned *)&f &= 0x7fffffff; V += f; }",
    "{ unsigned long long w = E; ((unsigned *)&w)[E & 1] += E; V = w >> 20; }",
    "{ union { unsigned u; signed char c[4]; } x; x.u = E; x.c[E & 3] = N; V = x.u + x.c[0]; }",
    "{ uint4 q = ((const uint4 *)in)[E % (Words / 4)]; V += ((unsigned *)&q)[E & 3]; }",
    "V += (int)F;", "V ^= (unsigned)F;", "V += (short)F;",
    "V += (unsigned long long)(double)F >> 32;",
    "keep(&V, E);",
    "V += ((const bool *)in)[E % Words] ? N : 77;",
    "{ unsigned at = E % (2 * Words); V += readIf(at < Words, in[at]); }",
    "{ unsigned d = E & 3, q = E / d; V += d ? q : N; }",
    "{ unsigned last; for (int i = 0; i < 3; ++i) { if (i) V += last; last = E; } }",
    "{ unsigned early; bool is = C; if (is) early = in[E % Words]; V ^= E; if (is) V += early; }",
    "V += (in + Words / 2)[size_t(0) - (E & 63)];",
    "{ Fields f; f.a = E; f.b = E; f.c = E; V += f.a + f.b + f.c; }",
    "{ unsigned x = E; Pair p; memcpy(&p, &x, 4); p.weight = N; p = swap(p); "
    "V += p.low - (int)p.weight; }",
    "{ Counted c = E; V += unwrap(c); }", "V += depth(E & 7);",
    "{ auto add = [&](unsigned x) { V += x * N; }; add(E); add(E); }",
    "switch (E & 7) { case 0: V += E; case 1: V ^= N; break; case 5: V = E; break; default: --V; }",
    "{ unsigned x = E; asm(\"{ .reg .u32 t; mov.u32 t, %laneid; xor.b32 %0, %0, t; "
    "}\" : \"+r\"(x)); V += x; }",
    "V += (unsigned __int128)(E * 0x100000001ull) * (E * 0x10001ull) >> 70;",
    "V += float(E & 255) * float(E & 255) - float(E & 4095) + 4096;",
    "V += __float_as_uint(__fdiv_rn(E, (E | 1))) + (unsigned)sqrtf(E);",
    "atomicAdd(&total, E);", "atomicMax(counter, E);",
]
# Kernels with these stay in one part, so few have them.
INDIRECT = ["V = steps[E % 3](E);", "{ Square s; Line l; V += (C ? (Shape *)&s : &l)->area(E); }"]
COLLECTIVE = [
    "{ unsigned first; if (lane == 5) first = E; V += broadcast(first, 5); }",
    "{ unsigned base; if (lane == 0) base = atomicAdd(&total, N) * 0 + E; "
    "V ^= broadcast(base, 0); }",
    "{ float x; if (lane < 16) x = in[E % Words] & 255; x = __shfl_sync(~0u, x, lane / 2); "
    "V += x; }",
    "for (int s = 16; s; s /= 2) u0 += __shfl_xor_sync(~0u, u0, s);",
    "{ unsigned x = __shfl_up_sync(~0u, E, N, 8); V += x; }",
    "V += __popc(__ballot_sync(~0u, C) << (31 - lane));",
    "V += __any_sync(~0u, C) + 2 * __all_sync(~0u, C);", "V ^= __match_any_sync(~0u, E & 3);",
    "V += __reduce_min_sync(~0u, (int)E) < 0 ? N : __reduce_add_sync(~0u, E);",
    "V += __syncthreads_count(C);",
    "tile[tid] = E; __syncthreads(); V += ((unsigned char *)tile)[E % (4 * Threads)]; "
    "__syncthreads();",
    "((float *)tile)[tid] = E & 255; __syncthreads(); V += tile[tid ^ N]; __syncthreads();",
    "if (!tid) tile[0] = 0; __syncthreads(); if (C) atomicOr(tile, E); __syncthreads(); "
    "V += tile[0]; __syncthreads();",
]
LEAVES = ["V", "V", "V", "tid", "Nu", "gain", "weights[V & 7]", "unsigned(table[V & 15])",
          "in[V % Words]",
          "blockIdx.x"]
OPERATIONS = ["(E + E)", "(E - E)", "(E * E)", "(E ^ E)", "(E & E)", "(E | E)", "(E >> (E & 31))",
              "(E << N)",
              "(E % (E | 1))", "(C ? E : E)", "mix(E, E)", "min(E, E)", "unsigned((int)E >> N)",
              "unsigned((short)E)", "__byte_perm(E, E, 0x5140)", "__vsubss4(E, E)",
              "__umulhi(E, E)",
              "unsigned(__clz(E))", "__funnelshift_l(E, E, E)"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, choices):
        return choices[int(self.random.random() * len(choices))]

    def fill(self, text, depth=2):
        def replace(match):
            name = match[0]
            if name == "E":
                return self.fill(self.pick(self.pick([LEAVES, OPERATIONS]) if depth else LEAVES),
                                 depth - 1)
            if name == "C":
                return self.fill(self.pick(["E < E", "(E & 1)", "(int)E > 0", "lane < N"]), 0)
            if name == "F":
                return self.fill(self.pick(["((int)E * 1e3f)", "((int)E * 1e-4f)", "3e9f",
                                            "-1e30f"]), 0)
            if name == "V":
                return "u" + self.pick("0123")
            return str(self.pick(range(1, 8))) + "u" * (name == "Nu")
        return re.sub(r"\b(?:[ECFVN]|Nu)\b", replace, text)

    def statement(self, depth, together):
        kind = self.pick(range(10)) if depth else 9
        if kind == 0:
            return (self.fill("if (C) ") + self.block(depth - 1, False)
                    + " else " + self.block(depth - 1, False))
        if kind == 1:
            return (self.fill("for (unsigned k = 0, n = E & 3; k < n; ++k) { if (C) continue; ")
                    + self.block(depth - 1, False) + self.fill(" if (C) break; }"))
        if kind == 2:
            return ("\n#pragma unroll\nfor (int k = 0; k < 3; ++k) "
                    + self.block(depth - 1, together))
        if kind == 3 and together:
            return "if (blockIdx.x) " + self.block(depth - 1, True)
        if together and kind < 7:
            return self.fill(self.pick(COLLECTIVE))
        return self.fill(self.pick(PRIVATE))

    def block(self, depth, together, size=2):
        return "{ " + "\n  ".join(self.statement(depth, together) for _ in range(size)) + " }"

    def program(self, count):
        kernels = [f"""
__global__ void k{number}(const unsigned *in, unsigned *out, unsigned *counter) {{
  __shared__ unsigned tile[Threads];
  unsigned tid = threadIdx.x, lane = tid % 32, u0 = in[tid], u1 = in[tid + 64], u2 = tid,
      u3 = {number};
  {self.block(2, True, 8)}
  {self.fill(self.pick(INDIRECT)) if number % 5 == 0 else "u3 = heavy(u3);"}
  out[blockIdx.x * Threads + tid] = u0 + 3 * u1 + 5 * u2 + 7 * u3;
}}""" for number in range(count)]
        calls = "".join(f'  run("k{number}", k{number});\n' for number in range(count))
        return (f"{HEADER}#ifdef WHOLE{LIBRARY}#endif{PROLOGUE}{''.join(kernels)}\n"
                f"int main() {{\n{calls}}}\n")


def ways(compiler):
    start = [compiler, "-arch=sm_80", "-w", "-cudart", "shared",
             f"-I{Path(__file__).parents[1]}/Inputs"]
    explains = ["--offload-explain"] * (compiler != "nvcc")
    both = ["-rdc=true", "a.cu", "b.cu"]
    runtime = Path(os.environ["CUDA_PATH"], "lib64")
    return {
        "whole": [start + ["--offload-whole-program"] * bool(explains)
                  + ["-DWHOLE", "-rdc=false", "whole.cu"]],
        "split": [start + explains + ["-DWHOLE", "whole.cu"]],
        "rdc": [start + both],
        "lto": [start + explains + ["-dlto"] + both],
        "severed": [start + both + ["--offload-link", "-r", "-o", "severed.o"],
                    ["g++", "severed.o", f"-L{runtime}", "-lcudart"]],
    }


def run(commands, executor, environment):
    for command in commands:
        built = subprocess.run(command, capture_output=True, text=True, env=environment)
        if built.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{built.stderr}")
        if "--offload-explain" in command and " kernels in " not in built.stderr:
            sys.exit(f"{' '.join(command)} did not split its code:\n{built.stderr}")
    done = subprocess.run(["./a.out"], capture_output=True, text=True, env=environment | {
        "LD_PRELOAD": executor, "LD_LIBRARY_PATH": os.path.join(os.environ["CUDA_PATH"], "lib64")})
    if done.returncode:
        sys.exit(f"the program of {' '.join(commands[0])} failed:\n{done.stderr}")
    return done.stdout.splitlines()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--executor", required=True)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 1])
    parser.add_argument("--kernels", type=int, default=25)
    parser.add_argument("--ways", default="whole,split,rdc,lto,severed")
    args = parser.parse_args()
    for seed in range(*args.seeds):
        source = Writer(seed).program(args.kernels)
        Path("a.cu").write_text(source)
        Path("b.cu").write_text(HEADER + LIBRARY)
        # Without relocatable code, an extern variable is a definition.
        Path("whole.cu").write_text("".join(line for line in source.splitlines(True)
                                            if not line.startswith("extern")))
        right = None
        if shutil.which("nvcc"):
            right = run(ways("nvcc")["whole"], args.executor,
                        os.environ | {"CUDA_FORCE_PTX_JIT": "1"})
        for way in args.ways.split(","):
            ours = run(ways("offload-nvcc")[way], args.executor, dict(os.environ))
            right = right or ours
            if ours != right or len(ours) != args.kernels:
                sys.exit(f"seed {seed}, {way}: these differ: {sorted(set(ours) ^ set(right))}")
        print(f"seed {seed}:", hashlib.sha256(" ".join(right).encode()).hexdigest()[:16],
              flush=True)


main()
