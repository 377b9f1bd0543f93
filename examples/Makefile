# Builds the examples into the current folder:
#
#   make -f path/to/examples/Makefile openmp-area cuda-throw hip-histogram
#   make -f path/to/examples/Makefile severed-cuda severed-hip

HERE := $(dir $(lastword $(MAKEFILE_LIST)))
OFFLOAD_CC ?= $(or $(wildcard $(HERE)../build/bin/offload-clang),offload-clang)
OFFLOAD_CXX ?= $(OFFLOAD_CC)++
CUDA_ARCHS ?= sm_80,sm_90
HIP_ARCHS ?= gfx90a,gfx1030
# For GPUs, set this to --offload-arch=sm_90,gfx90a.
OPENMP_TARGETS ?= -fopenmp-targets=$(shell $(OFFLOAD_CC) -dumpmachine)

CUDA := -O2 -fgpu-rdc --offload-arch=$(CUDA_ARCHS)
HIP := -O2 -fgpu-rdc --offload-arch=$(HIP_ARCHS)
OPENMP := -O2 -fopenmp $(OPENMP_TARGETS)

VPATH := $(HERE)

# A link needs no flags: it finds the device code, and adds the runtime.
openmp-area: main.openmp.o curve.openmp.o
	$(OFFLOAD_CC) $^ -lm -o $@
cuda-throw: main.cuda.o field.cuda.o
	$(OFFLOAD_CXX) $^ -o $@
hip-histogram: main.hip.o histogram.hip.o
	$(OFFLOAD_CXX) $^ -o $@

%.openmp.o: openmp/%.c openmp/curve.h
	$(OFFLOAD_CC) $(OPENMP) -c $< -o $@
%.cuda.o: cuda/%.cu cuda/field.cuh
	$(OFFLOAD_CXX) $(CUDA) -c $< -o $@
%.hip.o: hip/%.hip hip/histogram.h
	$(OFFLOAD_CXX) $(HIP) -c $< -o $@

# The device code of a severed library is finished, so g++ can link it.
squares-cuda.o: severed/squares.cu severed/square.cu
	$(OFFLOAD_CXX) $(CUDA) --offload-link -r $^ -o $@
squares-hip.o: severed/squares.cu severed/square.cu
	$(OFFLOAD_CXX) $(HIP) --offload-link -r -x hip $^ -o $@
lib%.a: %.o
	$(AR) rcs $@ $<

# The folder in which the driver found the runtime of the SDK $(1).
runtime_dir = "$$($(OFFLOAD_CC) --offload-sdks | \
  sed -n '/"$(1)": {/,/^  }/s/.*"library_dir": "\(.*\)".*/\1/p')"

severed-cuda: severed/main.cpp libsquares-cuda.a
	dir=$(call runtime_dir,cuda); g++ $^ -L"$$dir" -Wl,-rpath,"$$dir" -lcudart -o $@
severed-hip: severed/main.cpp libsquares-hip.a
	dir=$(call runtime_dir,hip); g++ $^ -L"$$dir" -Wl,-rpath,"$$dir" -lamdhip64 -o $@
