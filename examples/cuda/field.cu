#include "field.cuh"

__constant__ float gravity;

__device__ float height(float speed, float time) {
  return speed * time - 0.5f * gravity * time * time;
}
