# rattler-build build --recipe packaging/conda -c conda-forge
#
# If OFFLOAD_CLANG_LLVM_SOURCE holds the full path of LLVM's source, the package
# includes OpenMP's runtime for GPUs.

package:
  name: offload-clang
  version: 0.1.0

source:
  path: ../..

build:
  script:
    env:
      LLVM_SOURCE: ${{ env.get("OFFLOAD_CLANG_LLVM_SOURCE", default="") }}
    content:
      - >-
        cmake -G Ninja -B out -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
        -DCMAKE_C_COMPILER="$PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++"
        -DOFFLOAD_CLANG_TESTS=OFF -DOFFLOAD_CLANG_LLVM_SOURCE="${LLVM_SOURCE:-}"
      - cmake --build out --parallel "$CPU_COUNT"
      - cmake --install out --strip

requirements:
  build: [cmake >=3.25, ninja]
  host:
    - clangdev 22.1.*
    - clangxx 22.1.*
    - llvmdev 22.1.*
    - lld 22.1.*
    - libcurl
    - lz4-c
    - zlib
    - zstd
  run:
    # The driver reaches into Clang's classes, so it needs the same release.
    - ${{ pin_compatible("clangxx", upper_bound="x.x.x") }}
    - ${{ pin_compatible("libclang-cpp22.1", upper_bound="x.x.x") }}
    - ${{ pin_compatible("lld", upper_bound="x.x.x") }}
    - clang-tools
    - llvm-tools
    - llvm-openmp

tests:
  - script:
      - offload-clang --offload-doctor
      - echo '__attribute__((global)) void k() {}' > k.hip
      - offload-clang++ -nogpuinc -nogpulib --offload-arch=gfx942 --offload-device-only -c k.hip -o k.co
      - offload-inspect kernels k.co | grep 'k()'

about:
  summary: Compiler driver for CUDA, HIP and OpenMP offloading
