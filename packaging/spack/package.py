"""Spack's recipe. docs/installing.md says how to use it."""

from spack.package import conflicts, depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class OffloadClang(CMakePackage):
    """Compiler driver for CUDA, HIP and OpenMP offloading."""

    # Spack builds it from a checkout, with dev-build.
    has_code = False
    version("0.1.0")

    variant("llvm_source", default="none", values=str,
            description="LLVM's source, from which to build OpenMP's runtime for GPUs")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("llvm@22.1 +clang +lld +llvm_dylib +link_llvm_dylib +zstd",
               type=("build", "link", "run"))
    depends_on("curl@7.87:")
    depends_on("lz4")
    depends_on("zlib-api")
    depends_on("zstd")

    conflicts("platform=darwin")
    conflicts("platform=windows")

    def cmake_args(self) -> list[str]:
        llvm = self.spec["llvm"].prefix
        source = self.spec.variants["llvm_source"].value
        return [
            self.define("CMAKE_C_COMPILER", llvm.bin.clang),
            self.define("CMAKE_CXX_COMPILER", llvm.bin.join("clang++")),
            self.define("LLVM_ROOT", llvm),
            self.define("OFFLOAD_CLANG_TESTS", False),
            self.define("OFFLOAD_CLANG_LLVM_SOURCE", "" if source == "none" else source),
        ]
