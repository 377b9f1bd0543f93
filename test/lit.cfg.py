"""Configures lit. docs/testing.md lists the features and substitutions."""

import os
import shlex
import shutil
import site
import subprocess
import sys
from importlib import import_module
from pathlib import Path

config = globals()["config"]
lit_config = globals()["lit_config"]

config.name = "offload-clang"
config.suffixes = [".test"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")
site.addsitedir(config.test_source_root)
config.test_format = import_module("strict_shell").StrictShellTest()

site.addsitedir(os.path.join(config.source_dir, "bench"))
sdks = import_module("sdks")

# The python3 on PATH may be a version manager's script, which is slow to start.
python = Path(config.test_exec_root, "python", "python3")
python.parent.mkdir(exist_ok=True)
python.unlink(missing_ok=True)
python.symlink_to(sys.executable)

path = os.pathsep.join([
    str(python.parent),
    os.path.join(config.build_dir, "bin"),
    config.llvm_bin_dir,
    os.path.join(config.test_source_root, "tools"),
    os.path.join(config.test_exec_root, "executor"),
    sdks.TOOLS,
    os.path.join(config.source_dir, ".deps", "sccache", "bin"),
])
config.environment["PATH"] = path
config.environment["OMP_TARGET_OFFLOAD"] = "mandatory"
config.environment["LC_ALL"] = "C"
# The user may have built OpenMP's runtime for GPUs into the usual place.
config.environment["XDG_DATA_HOME"] = os.path.join(config.test_exec_root, "no-data")
# LLVM's allocators poison memory in our code, and its libraries do not undo that.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"
config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1"
config.environment["OFFLOAD_BIN"] = os.path.join(config.build_dir, "bin")
config.environment["PYTHONPATH"] = os.path.join(config.source_dir, "bench")

cuda_home = sdks.cuda_home()
cmake4 = os.path.join(config.source_dir, ".deps", "cmake4", "bin", "cmake")
minio = os.path.join(config.source_dir, ".deps", "minio", "bin", "minio")
more_sdks = Path(config.source_dir, ".deps", "sdks")
features = {
    **{name: (more_sdks / name / "complete").exists()
       for name in ("cuda-12.9", "hip-6.4", "llvm-source")},
    "minio": os.path.exists(minio),
    "cuda": cuda_home,
    "cuobjdump": shutil.which("cuobjdump", path=path),
    "nvcc": shutil.which("nvcc", path=path),
    "sccache": shutil.which("sccache", path=path),
    "cmake4": os.path.exists(cmake4),
    "mounts": subprocess.call("unshare -Urm mount -t tmpfs none /tmp", shell=True,
                              stderr=subprocess.DEVNULL) == 0,
    "hip": sdks.device_libraries() and Path("/usr/include/hip").exists(),
}
for name, present in features.items():
    if present:
        config.available_features.add(name)
    # That is a privilege, which nothing can install.
    elif lit_config.params.get("require-all") and name != "mounts":
        lit_config.fatal(f"{name} is missing, and every test is required")
    else:
        lit_config.warning(f"{name} is missing: its tests will not run")
if features["hip"]:
    # The recording runtime repeats each HIP registration to the real one.
    config.environment["OFFLOAD_RECORDER_REAL_HIP"] = "libamdhip64.so"
llvm_major = subprocess.check_output(
    [Path(config.llvm_bin_dir, "llvm-config"), "--version"], text=True).split(".")[0]
config.available_features.add("llvm-" + llvm_major)
if config.sanitized:
    config.available_features.add("sanitizers")


def in_source(*parts):
    return shlex.quote(os.path.join(config.source_dir, *parts))


recorder = shlex.quote(
    os.path.join(config.build_dir, "lib", "liboffload-recorder.so"))
executor = shlex.quote(
    os.path.join(config.build_dir, "lib", "liboffload-executor.so"))
# Without the SDK's headers, a pass takes milliseconds.
bare = "-nogpuinc -nogpulib -include " + in_source("test", "Inputs", "bare.h")
config.substitutions += [
    ("%{llvm}", llvm_major),
    ("%{inputs}", in_source("test", "Inputs")),
    ("%{examples}", in_source("examples")),
    ("%{build}", shlex.quote(config.build_dir)),
    ("%{toolchain}", shlex.quote(os.path.join(
        config.build_dir, "lib", "cmake", "OffloadClang", "toolchain.cmake"))),
    ("%{cmake4}", shlex.quote(cmake4)),
    ("%{minio}", shlex.quote(minio)),
    ("%{sdks}", shlex.quote(str(more_sdks))),
    ("%{kernels}", in_source("bench", "kernels.py")),
    ("%{recorder}", recorder),
    ("%{record}", f"env LD_PRELOAD={recorder}"),
    ("%{executor}", executor),
    ("%{execute}", f"env LD_PRELOAD={executor}"),
    ("%{cuda-compilers}", "nvcc offload-nvcc" if features["nvcc"] else "offload-nvcc"),
    ("%{cuda-home}", shlex.quote(str(cuda_home))),
    ("%{openmp}", f"-fopenmp -fopenmp-targets={config.host_triple}"),
    ("%{bare}", bare),
    ("%{rdc}", f"offload-clang++ {bare} -fgpu-rdc -fPIC -c"),
    ("%{kinds}", "--offload-arch=sm_80 '-x hip --offload-arch=gfx90a'"),
    ("%{linkers}", "bfd gold lld mold"),
    ("%{stock-cuda}", "clang++ -Wno-unknown-cuda-version"),
    ("%{stock-hip}", shlex.join(["clang++", *sdks.stock_hip_flags()])),
]
