#include "gpu.h"

extern "C" __global__ void inArchive(int *x) { *x = twice(*x); }

void runKernel() { inArchive<<<1, 1>>>(nullptr); }
