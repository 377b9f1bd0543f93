// rocPRIM's algorithms over a whole device, each of which has several kernels.
#include <hip/hip_runtime.h>
#include <rocprim/rocprim.hpp>

template <class T> void use(void *scratch, size_t &bytes, T *in, T *out) {
  size_t size = bytes;
  (void)rocprim::radix_sort_keys(scratch, bytes, in, out, size);
  (void)rocprim::merge_sort(scratch, bytes, in, out, size);
  (void)rocprim::inclusive_scan(scratch, bytes, in, out, size);
  (void)rocprim::reduce(scratch, bytes, in, out, size);
}

template void use(void *, size_t &, int *, int *);
template void use(void *, size_t &, double *, double *);

int main() {}
