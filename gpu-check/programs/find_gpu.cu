// Prints the GPU that the other programs will use, or fails.

#include "check.h"

int main() {
#ifdef __HIP__
  hipDeviceProp_t gpu;
#else
  cudaDeviceProp gpu;
#endif
  auto status = GPU(GetDeviceProperties)(&gpu, 0);
  std::puts(status == GPU(Success) ? gpu.name : GPU(GetErrorString)(status));
  return status != GPU(Success);
}
