#include "gpu.h"

extern "C" __global__ void inPlugin(int *x) { *x = twice(*x); }

void runPlugin() { inPlugin<<<1, 1>>>(nullptr); }
