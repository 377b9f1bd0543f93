#!/usr/bin/env python3
"""Measures the PTX executor in thread-instructions a second, on one core.

A thread-instruction is one PTX instruction in one thread. The time is the CPU time of the
launches. Each kernel's result is checked against the host's.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from sdks import BIN, ROOT, TOOLS

TARGET = 20e6
KERNELS = {
    "stream": "short threads that load and store",
    "tiles": "a matrix product in shared memory",
    "shuffles": "sums within warps",
    "math": "sinf, expf and sqrtf",
    "halves": "half arithmetic",
    "diverges": "loops that differ in every thread",
    "calls": "recursion",
    "alone": "a single thread",
}

SOURCE = r"""
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <cuda_fp16.h>
#define BOTH __host__ __device__
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
constexpr int Side = 256;

BOTH float input(int i) { return i % 7; }
BOTH float waves(int i) {
  float sum = 0;
  for (int k = 0; k < 20; ++k) sum += sinf(i % 100 + k) + expf(k * 0.1f) + sqrtf(i + k);
  return sum;
}
BOTH float narrow(int i) {
  __half sum = input(i);
  for (int k = 0; k < 50; ++k) sum = sum * __half(0.5f) + __half(input(i + k));
  return sum;
}
BOTH float collatz(unsigned long long n) {
  int steps = 0;
  for (; n > 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}
BOTH __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__global__ void stream(float *out, const float *in) { out[INDEX] = 2 * in[INDEX] + 1; }
__global__ void tiles(float *out, const float *in) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  int row = blockIdx.x / 16 * 16 + y, column = blockIdx.x % 16 * 16 + x;
  float sum = 0;
  for (int start = 0; start < Side; start += 16) {
    a[y][x] = in[row * Side + start + x];
    b[y][x] = in[(start + y) * Side + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * Side + column] = sum;
}
__global__ void shuffles(float *out, const float *in) {
  float sum = in[INDEX];
  for (int by = 16; by; by /= 2) sum += __shfl_xor_sync(~0u, sum, by);
  out[INDEX] = sum;
}
__global__ void math(float *out, const float *) { out[INDEX] = waves(INDEX); }
__global__ void halves(float *out, const float *) { out[INDEX] = narrow(INDEX); }
__global__ void diverges(float *out, const float *) { out[INDEX] = collatz(INDEX); }
__global__ void calls(float *out, const float *) { out[INDEX] = fibonacci(8 + INDEX % 3); }
__global__ void alone(float *out, const float *) {
  for (int i = 0; INDEX == 0 && i < 8192; ++i) out[i] = collatz(i);
}

float product(int i) {
  float sum = 0;
  for (int k = 0; k < Side; ++k) sum += input(i / Side * Side + k) * input(k * Side + i % Side);
  return sum;
}
float warpSum(int i) {
  float sum = 0;
  for (int k = 0; k < 32; ++k) sum += input(i / 32 * 32 + k);
  return sum;
}

void run(void (*kernel)(float *, const float *), int count, float (*expected)(int)) {
  float *in, *out;
  if (cudaMallocManaged(&in, count * 4) || cudaMallocManaged(&out, count * 4)) exit(1);
  for (int i = 0; i < count; ++i) in[i] = input(i);
  kernel<<<count / 256, 256>>>(out, in);
  if (cudaDeviceSynchronize()) exit(1);
  for (int i = 0; i < count; ++i)
    if (!(fabsf(out[i] - expected(i)) <= 1e-5f * fabsf(out[i]))) exit(1);
  exit(0);
}

int main(int, char **arguments) {
#define RUN(kernel, count, value) \
  if (!strcmp(arguments[1], #kernel)) run(kernel, count, [](int i) -> float { return value; });
  RUN(stream, 1 << 22, 2 * input(i) + 1)
  RUN(tiles, Side * Side, product(i))
  RUN(shuffles, 1 << 20, warpSum(i))
  RUN(math, 1 << 16, waves(i))
  RUN(halves, 1 << 15, narrow(i))
  RUN(diverges, 1 << 16, collatz(i))
  RUN(calls, 1 << 15, fibonacci(8 + i % 3))
  RUN(alone, 8192, collatz(i))
  return 1;
}
"""


def measure(program: Path, kernel: str, library: Path) -> tuple[int, float]:
    """The kernel's thread-instructions, and their rate."""
    environment = {**os.environ, "LD_PRELOAD": str(library), "OFFLOAD_EXECUTOR": "statistics"}
    done = subprocess.run([program, kernel], env=environment, capture_output=True, text=True)
    found = re.search(r"(\d+) thread-instructions, (\S+) CPU seconds", done.stderr)
    if done.returncode or not found:
        sys.exit(f"{kernel} failed, or gave a wrong result:\n{done.stderr}")
    return int(found[1]), int(found[1]) / float(found[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compiler", default=str(BIN / "offload-nvcc"),
                        help="one that takes nvcc's options")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/liboffload-executor.so")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "kernels.cu"), Path(folder, "kernels")
        source.write_text(SOURCE)
        subprocess.run([args.compiler, "-O2", "-gencode", "arch=compute_80,code=compute_80",
                        "-cudart", "shared", source, "-o", program],
                       env={**os.environ, "PATH": TOOLS}, check=True)
        print("| Kernel | Million thread-instructions | Million a second |\n|---|--:|--:|")
        rates = []
        for kernel, description in KERNELS.items():
            runs = [measure(program, kernel, args.library.resolve()) for _ in range(args.runs)]
            rates.append(statistics.median(rate for _, rate in runs))
            print(f"| `{kernel}`: {description} | {runs[0][0] / 1e6:.0f} | {rates[-1] / 1e6:.0f} |")
    print(f"| Geometric mean | | {statistics.geometric_mean(rates) / 1e6:.0f} |")
    if min(rates) < TARGET:
        sys.exit(f"a kernel is below the target of {TARGET / 1e6:.0f} million")


if __name__ == "__main__":
    main()
