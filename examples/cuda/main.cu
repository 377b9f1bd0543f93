// Throws balls upwards, and asks how high each is after a second.
#include "field.cuh"
#include <cstdio>

__global__ void throwBalls(float *heights) {
  heights[threadIdx.x] = height(threadIdx.x, 1.0f);
}

int main() {
  const int balls = 32;
  const float earth = 10.0f;
  float *onDevice = nullptr, heights[balls] = {};
  if (cudaMalloc(&onDevice, sizeof heights) != cudaSuccess) {
    std::puts("no CUDA device");
    return 2;
  }
  cudaMemcpyToSymbol(gravity, &earth, sizeof earth);
  throwBalls<<<1, balls>>>(onDevice);
  cudaMemcpy(heights, onDevice, sizeof heights, cudaMemcpyDeviceToHost);
  cudaFree(onDevice);
  std::printf("the ball thrown at 20 m/s is at %g m\n", heights[20]);
  return heights[20] == 15.0f ? 0 : 1;
}
