#include "histogram.h"

__device__ unsigned bins[4];

__device__ void count(unsigned value) { atomicAdd(&bins[value % 4], 1u); }
