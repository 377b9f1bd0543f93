// Found before Clang's own omp.h, where that one will not do for offload-nvcc.

#ifdef __OFFLOAD_HOST_OMP_H
// GCC's locks and other types have another layout.
#include __OFFLOAD_HOST_OMP_H
#else
// A device pass has the host's macro, but does not read OpenMP's pragmas.
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
#endif
