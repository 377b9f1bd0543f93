"""How each compiler is told to build the same program."""

from dataclasses import dataclass

from sdks import BIN, LLVM, ROOT, cuda_home, stock_hip_flags

BENCH = ROOT / "bench"
OURS = str(BIN / "offload-clang++")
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


def stock_flags(kind: str) -> list[str]:
    """What stock Clang needs to use these SDKs, and to round sqrtf. We add the same."""
    if kind == "hip":
        return [*stock_hip_flags(), "-include", str(ROOT / "runtime-glue/include/hip_compat.h")]
    if kind == "cuda":
        return ["-Wno-unknown-cuda-version", "-isystem", f"{cuda_home()}/include/cccl",
                "-Xarch_device", "-mllvm=-nvvm-reflect-add=__CUDA_PREC_SQRT=1"]
    return []


def compilers(kind: str, rdc: bool = False) -> list[Compiler]:
    """Ours first, stock Clang second, and then nvcc if it applies."""
    common = ["-O3", *(f"--offload-arch={arch}" for arch in ARCHS[kind])]
    common += ["-fgpu-rdc"] if rdc else []
    ours = Compiler("offload-clang", [OURS, *common, "-x", kind], [OURS, *common])
    needs = stock_flags(kind)
    if kind == "hip":
        return [ours, Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                               [STOCK, *common, "--hip-link"])]

    home = cuda_home()
    stock = Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                     [STOCK, "--offload-link", f"-L{home}/lib64", "-lcudart"])
    nvcc = [f"{home}/bin/nvcc", "-O3", *(["-rdc=true"] if rdc else [])]
    nvcc += [f"-gencode=arch=compute_{arch[3:]},code={arch}" for arch in ARCHS[kind]]
    return [ours, stock, Compiler("nvcc", nvcc, nvcc)]
