#!/usr/bin/env python3
"""Compare what the SDK's functions compute, on edge values and on seeded ones.

    sdk_values.py write FOLDER < PREPROCESSED > SOURCE
    sdk_values.py compare THEIRS OURS

The source is a program that prints a line for each function of numbers: its results, and what it
left behind its pointers. THEIRS and OURS are what two builds of it printed.
"""

import math
import re
import struct
import sys
from pathlib import Path

from sdk_functions import declarations, function_in, tokens_below

PER_KERNEL = 25
# Their results depend on time or on addresses, or they are no part of CUDA's interface.
SKIPPED = re.compile(r"""\w+_impl|\w*Atomic\w*|__internal\w+|__nv_(?!bswap).*
    |_*cuda\w+|cg\w+|clock(64)?|__pm\d
    |__(trap|brkpt|nanosleep|prof_trigger|assert_fail)|(__)?(any|all|ballot)|__barrier_sync\w*|__cluster\w*
    |__threadfence_cluster|__(finite|isinf|isnan|signbit)l|nanf?|make_\w+|syncthreads_\w+""", re.X)
TYPE = re.compile(r"(?:(?:unsigned|signed|int|long|short|char|float|double|const|bool|volatile"
                  r"|(?:__|__nv_|u)?"
                  r"(?:half|bfloat16|float|double|int|char|short|long|longlong)[24]?)\b ?)+")

PROLOGUE = r"""
#include <cstdio>
#include <cstring>
#include <type_traits>
enum { Threads = 96, Slot = 16, Slots = 6 };
struct alignas(16) Cell { unsigned char bytes[Slot]; };
struct Row { Cell cells[Threads][Slots]; };
template <class T> __device__ T &as(Cell &cell) { return *(T *)&cell; }
#define ARG(n, ...) as<std::remove_cv_t<__VA_ARGS__>>(rows[at].cells[threadIdx.x][n + 1])
struct Sink { Cell &cell; };
template <class T> __device__ void operator,(const T &value, Sink sink) {
  as<T>(sink.cell) = value;
}
#define RESULT Sink{rows[at++].cells[threadIdx.x][0]}

static unsigned long long next() {
  static unsigned long long state = 1;
  return (state = state * 6364136223846793005 + 1442695040888963407) ^ state >> 32;
}
// Each kind of number has edge values, then values of a usual size, then any bits.
static void fill(Cell &cell, char kind, int thread, int place) {
  static const double edges[] = {
    0, -0.0, 1, -1, 0.5, 2.5, -1.5, 1e-40, 1e-310, 3e9, -3e9, 1e19, 1e38,
                                 INFINITY, -INFINITY, NAN};
  static const long long whole[] = {0, 1, -1, 2, 31, 32, 33, 0x7f807f80, 0x7fff8000, 0x7fffffff,
    -0x80000000ll, 0x80808080, 1ll << 40, LLONG_MAX, LLONG_MIN, -300};
  int size = kind == 'd' || kind == 'i' ? 8 : kind == 'f' ? 4 : 2;
  for (int at = 0; at < Slot; at += size) {
    unsigned long long bits = next();
    int edge = thread < 16 ? thread : bits >> 40 & 15;
    double real = thread < 40 ? edges[edge]
                              : ((long long)bits >> 11) / 9e15 * (thread % 2 ? 2 : 40);
    float single = real;
    __half half = real;
    __nv_bfloat16 brain = real;
    if (kind == 'i' && thread < 64)
      bits = thread < 40 ? whole[edge] : (long long)bits >> 57;
    const void *from = thread >= 80 || kind == 'i' ? (void *)&bits : kind == 'd' ? (void *)&real
                       : kind == 'f' ? (void *)&single : kind == 'h' ? (void *)&half : &brain;
    memcpy(cell.bytes + at, from, size);
  }
}
struct Function { const char *name, *kinds; };
static void run(void (*kernel)(Row *), const Function *functions, int count) {
  Row *rows;
  cudaMallocManaged(&rows, count * sizeof(Row));
  memset(rows, 0, count * sizeof(Row));
  for (int at = 0; at < count; ++at)
    for (int thread = 0; thread < Threads; ++thread)
      for (int place = 1; functions[at].kinds[place]; ++place)
        fill(rows[at].cells[thread][place], functions[at].kinds[place], thread, place);
  kernel<<<1, Threads>>>(rows);
  if (cudaDeviceSynchronize())
    exit(1);
  for (int at = 0; at < count; ++at) {
    printf("%s|%s|", functions[at].name, functions[at].kinds);
    for (auto &thread : rows[at].cells)
      for (int place = 0; functions[at].kinds[place]; ++place)
        for (unsigned char byte : thread[place].bytes)
          putchar("0123456789abcdef"[byte >> 4]), putchar("0123456789abcdef"[byte & 15]);
    putchar('\n');
  }
  cudaFree(rows);
}
"""


def kind_of(spelt):
    return next((letter for word, letter in [("bfloat16", "b"), ("half", "h"), ("float", "f"),
                                             ("double", "d")] if word in spelt), "i")


def call_of(name, parameters):
    """The arguments and the kind of each, or None unless all are numbers or point to one."""
    arguments, kinds = [], ""
    for at, parameter in enumerate(parameters):
        match = TYPE.match(parameter)
        if not match or not re.fullmatch(r"[*&]? ?(const )?\w*", parameter[match.end():]):
            return None
        argument = f"{'&' * ('*' in parameter)}ARG({at}, {match[0]})"
        if at == 0 and re.search(r"_sync$|^__syncwarp", name):
            argument = "~0u"
        elif "shfl" in name and at > 1:
            argument = f"{argument} & 31" if at == 2 else "16"
        elif at == 0 and re.fullmatch(r"[jy]nf?|r?normf?", name):
            argument = f"({argument} & 1) + 1"
        elif name == "__fns" and at:
            argument += " & 15"
        arguments.append(argument)
        kinds += kind_of(match[0])
    return ", ".join(arguments), kinds


def write(folder):
    rows = {}
    for words in declarations(tokens_below(sys.stdin.read(), [Path(folder).resolve()])):
        if (found := function_in(words)) and not SKIPPED.fullmatch(found[0]):
            if len(found[1]) < 6 and (call := call_of(*found)):
                result = " ".join(each for each in words[:words.index(found[0])]
                                  if isinstance(each, str))
                rows[f"::{found[0]}({call[0]})"] = (f"{found[0]}({', '.join(found[1])})",
                                                    kind_of(result) + call[1])
    print("#include <climits>\n#include <cuda_bf16.h>\n#include <cuda_fp16.h>", PROLOGUE)
    starts = range(0, len(rows), PER_KERNEL)
    for start in starts:
        some = list(rows.items())[start:start + PER_KERNEL]
        print(f"__global__ void calls{start}(Row *rows) {{\n  int at = 0;",
              *(f"  {call}, RESULT;" for call, _ in some), "}", sep="\n")
        print(f"static const Function functions{start}[] = {{",
              *(f'  {{"{name}", "{kinds}"}},' for _, (name, kinds) in some), "};", sep="\n")
    print("int main() {",
          *(f"  run(calls{at}, functions{at}, sizeof functions{at} / sizeof(Function));"
            for at in starts), "}", sep="\n")


def numbers(cell, kind):
    """A NaN's sign and payload are the compiler's choice."""
    size, infinity = {"d": (8, 0x7ff << 52), "f": (4, 0xff << 23), "h": (2, 0x7c00),
                      "b": (2, 0x7f80),
                      "i": (8, 1 << 64)}[kind]
    words = (int.from_bytes(cell[at:at + size], "little") for at in range(0, len(cell), size))
    return ["nan" if each & ~(1 << 8 * size - 1) > infinity else hex(each) for each in words]


def is_close(name, right, mine):
    """The compilers fuse different products in these two, as CUDA lets them."""
    if not name.startswith(("y1(", "yn(")) or "nan" in (right[0], mine[0]):
        return False
    a, b = (struct.unpack("d", struct.pack("Q", int(each[0], 16)))[0] for each in (right, mine))
    return math.isclose(a, b, rel_tol=1e-14)


def compare(theirs, ours):
    wrong = []
    lines = list(zip(*(Path(each).read_text().splitlines() for each in (theirs, ours)),
                     strict=True))
    for right, mine in (pair for pair in lines if pair[0] != pair[1]):
        name, kinds, _ = right.split("|")
        cells = [[numbers(bytes.fromhex(cell), kinds[at % len(kinds)])
                  for at, cell in enumerate(re.findall(".{32}", line.split("|")[2]))]
                 for line in (right, mine)]
        differing = [at - at % len(kinds) for at, (a, b) in enumerate(zip(*cells))
                     if a != b and not is_close(name, a, b)]
        for at in differing[:1]:
            shown = [" ".join(cell[0] for cell in side[at:at + len(kinds)]) for side in cells]
            wrong.append(f"{name}: {len(differing)} differ, such as {shown[1]}; "
                         f"nvcc has {shown[0]}")
    print(len(lines), "functions")
    sys.exit("\n".join(wrong) or None)


write(sys.argv[2]) if sys.argv[1] == "write" else compare(*sys.argv[2:])
