// Sorts and reduces with rocPRIM: a source whose cost is in the back end.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

template <class T, unsigned Items> __global__ void sortAndScan(T *data) {
  T items[Items], total;
  for (unsigned i = 0; i < Items; ++i)
    items[i] = data[threadIdx.x * Items + i];
  rocprim::block_radix_sort<T, 256, Items>().sort(items);
  __syncthreads();
  rocprim::block_scan<T, 256>().inclusive_scan(items, items);
  __syncthreads();
  rocprim::block_reduce<T, 256>().reduce(items, total);
  for (unsigned i = 0; i < Items; ++i)
    data[threadIdx.x * Items + i] =
        threadIdx.x ? items[i] : total + 1 /* DEVICE_EDIT */;
}

template __global__ void sortAndScan<int, 4>(int *);
template __global__ void sortAndScan<float, 8>(float *);
template __global__ void sortAndScan<double, 4>(double *);

void run(int *data) { sortAndScan<int, 4><<<1 /* HOST_EDIT */, 256>>>(data); }
