"""How each compiler is told to build the same program."""

import shutil
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
LLVM = Path("/usr/lib/llvm-22/bin")
OURS = str(BENCH.parent / "build/bin/offload-clang++")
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


def cuda_home() -> Path | None:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    return Path(nvcc).resolve().parent.parent if nvcc else None


def device_libraries() -> Path | None:
    return next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)


def compilers(kind: str, rdc: bool = False) -> list[Compiler]:
    """Ours first, stock Clang second, and then nvcc if it applies."""
    common = ["-O3", *(f"--offload-arch={arch}" for arch in ARCHS[kind])]
    common += ["-fgpu-rdc"] if rdc else []
    ours = Compiler("offload-clang", [OURS, *common, "-x", kind], [OURS, *common])
    if kind == "hip":
        needs = [f"--rocm-device-lib-path={device_libraries()}", "-mcode-object-version=5"]
        needs += ["-include", str(BENCH / "wavefront.h"),
                  "-include", str(BENCH.parent / "runtime-glue/include/hip_compat.h")]
        # The one flag that adds a device library. __syncthreads needs this one.
        needs += [f"--gpu-instrument-lib={device_libraries()}/hip.bc"]
        return [ours, Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                               [STOCK, *common, "--hip-link"])]

    home = cuda_home()
    needs = ["-Wno-unknown-cuda-version", "-isystem", f"{home}/include/cccl"]
    stock = Compiler("stock Clang", [STOCK, *common, *needs, "-x", kind],
                     [STOCK, "--offload-link", f"-L{home}/lib64", "-lcudart"])
    nvcc = [f"{home}/bin/nvcc", "-O3", *(["-rdc=true"] if rdc else [])]
    nvcc += [f"-gencode=arch=compute_{arch[3:]},code={arch}" for arch in ARCHS[kind]]
    return [ours, stock, Compiler("nvcc", nvcc, nvcc)]
