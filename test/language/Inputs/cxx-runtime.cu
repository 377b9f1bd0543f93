// What a kernel takes from the C and C++ runtimes.

#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cassert>
#include <cstdio>
#include <new>

struct Base {
  __device__ virtual ~Base() {}
  __device__ virtual int pure() = 0;
  __device__ virtual int deleted() = delete;
};

struct Derived : Base {
  __device__ int pure() override { return 1; }
};

__global__ void kernel(int *out, Base **object) {
  assert(*out > 0);
  printf("%d %s\n", *out, "text");
  delete object[0];
  object[1] = new Derived;
  object[2] = new (malloc(sizeof(Derived))) Derived;
  free(object[3]);
  int *cells = new int[*out];
  memset(cells, 0, *out);
  memcpy(out, cells, *out);
  *out = object[4]->pure();
  delete[] cells;
}

int main() {}
