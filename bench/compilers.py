"""How each compiler is told to build the same program."""

from dataclasses import dataclass

from sdks import LLVM, ROOT, cuda_home, stock_hip_flags

BENCH = ROOT / "bench"
OURS = str(ROOT / "build/bin/offload-clang++")
STOCK = str(LLVM / "clang++")

ARCHS = {
    "cuda": ["sm_80", "sm_86", "sm_89", "sm_90"],
    "hip": ["gfx906", "gfx908", "gfx90a", "gfx1030"],
}


@dataclass(frozen=True)
class Compiler:
    name: str
    compile: list[str]
    link: list[str]


def compilers(kind: str, rdc: bool = False) -> list[Compiler]:
    """Ours first, stock Clang second, and then nvcc if it applies."""
    common = ["-O3", *(f"--offload-arch={arch}" for arch in ARCHS[kind])]
    common += ["-fgpu-rdc"] if rdc else []
    ours = Compiler("offload-clang", [OURS, *common, "-x", kind], [OURS, *common])
    if kind == "hip":
        needs = [*stock_hip_flags(), "-include", str(ROOT / "runtime-glue/include/hip_compat.h")]
        return [ours, Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                               [STOCK, *common, "--hip-link"])]

    home = cuda_home()
    needs = ["-Wno-unknown-cuda-version", "-isystem", f"{home}/include/cccl"]
    stock = Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                     [STOCK, "--offload-link", f"-L{home}/lib64", "-lcudart"])
    nvcc = [f"{home}/bin/nvcc", "-O3", *(["-rdc=true"] if rdc else [])]
    nvcc += [f"-gencode=arch=compute_{arch[3:]},code={arch}" for arch in ARCHS[kind]]
    return [ours, stock, Compiler("nvcc", nvcc, nvcc)]
