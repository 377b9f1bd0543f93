"""Starts each HIP program that a test leaves behind on the real libamdhip64.

That runtime takes registrations without a GPU, and aborts on a bad one. With
StartOnly.cpp preloaded, the constructors and destructors run, and main does not.
"""

import mmap
import os
import subprocess

SECONDS = 60


def is_hip_program(path):
    if path.is_symlink() or not path.is_file() or not os.access(path, os.X_OK):
        return False
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            return False
        with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            # Both names come early, and a shared library has no use for the first.
            return all(data.find(name, 0, 2**24) >= 0
                       for name in [b"\0__libc_start_main\0", b"\0libamdhip64.so."])


def start_programs(folder, build_dir, log):
    """Returns how many of the programs under folder did not start."""
    preload = os.path.join(build_dir, "lib", "liboffload-start-only.so")
    if not os.path.exists(preload):
        print(f"{preload} has not been built", file=log)
        return 1
    failures = 0
    for path in filter(is_hip_program, sorted(folder.rglob("*"))):
        # Tests name their libraries relative to either folder.
        environment = {"LD_PRELOAD": preload,
                       "LD_LIBRARY_PATH": f"{path.parent}:{folder}"}
        status = subprocess.call(
            [path], cwd=path.parent, env=environment, timeout=SECONDS,
            stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        print(f"on the real HIP runtime, {path} ends with {status}",
              file=log, flush=True)
        failures += status != 0
    return failures
