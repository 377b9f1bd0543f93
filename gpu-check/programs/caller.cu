// Calls, variables and virtual functions across files. ENTRY names the check.

#include "check.h"

extern __device__ int counter;
__device__ int triple(int x);
void checkCallee();

struct Shape {
  __device__ virtual int area() const = 0;
};

struct Square : Shape {
  __device__ explicit Square(int side) : side(side) {}
  __device__ int area() const override { return triple(side); }
  int side;
};

static __device__ int own = 1;
static __constant__ int scale;

static __global__ void readOwn(int *out) { *out = own; }
static __global__ void calls(int *out) {
  atomicAdd(out, triple(counter) * scale);
}
static __global__ void measures(int *out) {
  Square square(*out + 6);
  Shape *volatile shape = &square;
  *out = shape->area();
}
template <int N> static __global__ void sums(int *out) {
  __shared__ int cells[N];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  atomicAdd(out, cells[N - 1 - threadIdx.x]);
}

extern "C" __attribute__((visibility("default"))) void ENTRY() {
  const int seven = 7, two = 2;
  EXPECT(GPU(MemcpyToSymbol)(counter, &seven, sizeof seven), GPU(Success));
  EXPECT(GPU(MemcpyToSymbol)(scale, &two, sizeof two), GPU(Success));
  EXPECT(resultOf(readOwn), 1);
  EXPECT(resultOf(calls, 4), 4 * 3 * 7 * 2);
  EXPECT(resultOf(measures), 18);
  EXPECT(resultOf(sums<32>, 32), 31 * 32 / 2);
  EXPECT(resultOf(sums<64>, 64), 63 * 64 / 2);
  checkCallee();
}
