"""Where the SDKs are, and what stock Clang needs to use them.

The tests share this with the benchmark.
"""

import functools
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The build that is measured.
BIN = Path(os.environ.get("OFFLOAD_BIN", ROOT / "build/bin"))
LLVM = min(Path("/usr/lib").glob("llvm-2[23]/bin"))

# PATH, and then the folders where scripts/install-packages looks.
TOOLS = os.pathsep.join([
    os.environ["PATH"], "/usr/local/cuda/bin",
    str(ROOT / ".deps/cuda/bin"), str(ROOT / ".deps/cuda-judges/bin")])


@functools.cache
def cuda_home() -> Path | None:
    """Asks Clang, since the ptxas on PATH may be a script outside the toolkit."""
    report = subprocess.run([LLVM / "clang", "-v"], env={"PATH": TOOLS}, check=True,
                            capture_output=True, text=True).stderr
    found = re.search(r"^Found CUDA installation: (.*), version", report, re.MULTILINE)
    return Path(found[1]) if found else None


def device_libraries() -> Path | None:
    return next(Path("/usr/lib").glob("*/amdgcn/bitcode"), None)


def stock_hip_flags() -> list[str]:
    return [f"--rocm-device-lib-path={device_libraries()}", "-mcode-object-version=4",
            # Clang 23 defaults to the other driver.
            "--no-offload-new-driver",
            "-include", str(ROOT / "bench/wavefront.h"),
            # The one flag that adds a device library. __syncthreads needs this one.
            f"--gpu-instrument-lib={device_libraries()}/hip.bc"]
