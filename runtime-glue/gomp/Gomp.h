// Clang turns OpenMP into calls of LLVM's runtime, and a program that g++ links
// has GCC's. This library defines the first's entry points on the second. Each
// object gets its own copy of those that it calls, so all that objects must
// share lies in libgomp.
//
// The first two parameters of most entry points are a place in the source and
// a thread's number, which libgomp does without.

#ifndef OFFLOAD_RUNTIME_GLUE_GOMP_GOMP_H
#define OFFLOAD_RUNTIME_GLUE_GOMP_GOMP_H

// Within one function, LLVM takes the answers of omp_get_level and its like to
// be constant.
#define ENTRY extern "C" [[gnu::noinline]]

using Size = __SIZE_TYPE__;
using Count = unsigned long long;

extern "C" {
void *aligned_alloc(Size, Size);
void *calloc(Size, Size);
void free(void *);
int sched_yield();

int omp_get_level();
int omp_get_num_teams();
int omp_get_num_threads();
int omp_get_team_num();
int omp_get_thread_num();

void GOMP_barrier();
void *GOMP_single_copy_start();
void GOMP_single_copy_end(void *);
}

inline void *orStop(void *Memory) {
  if (!Memory)
    __builtin_trap();
  return Memory;
}

#endif
