// Device code that field.cu defines and main.cu calls, which takes -fgpu-rdc.
#pragma once

extern __constant__ float gravity;

__device__ float height(float speed, float time);
