__device__ int level;
__global__ void raise() { ++level; }
void finished() { writeSymbol(&level), raise<<<1, 1>>>(); }
