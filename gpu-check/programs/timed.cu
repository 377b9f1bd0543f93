// Times four kernels, and checks their results. With an argument, the problems
// are small enough for an interpreter.

#include "timed_attention.cuh"
#include "timed_gemm.cuh"
#include "timed_hash_table.cuh"
#include "timed_reduction.cuh"

int main(int words, char **) {
  const bool small = words > 1;
  const int runs = small ? 1 : 50;
  attention::run(small ? 2 : 32, small ? 96 : 2048, runs);
  gemm::run(small ? 128 : 4096, runs);
  reduction::run(small ? 3 : 8192, small ? 1500 : 8192, runs);
  hash_table::run(small ? 2048 : 1 << 24, runs);
}
