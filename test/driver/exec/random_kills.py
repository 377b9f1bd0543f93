"""Kill builds with SIGKILL at random moments, in the current folder.

Whatever is left under an output's name must be whole, and make must then finish with
the plain path's bytes, from the cache that the killed builds wrote.
"""

import argparse
import contextlib
import os
import random
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--kills", type=int, required=True)
parser.add_argument("flags", nargs="+")
args = parser.parse_args()

Path("a.cu").write_text('#include "value.h"\n__device__ int value() { return VALUE; }\n')
Path("b.cu").write_text("__device__ int value();\n"
                        "__global__ void kernel(int *out) { *out = value(); }\n"
                        "int main() { kernel<<<1, 1>>>(nullptr); }\n")
Path("Makefile").write_text(f"""
app: a.o b.o
\toffload-clang++ $(MORE) $^ -o $@
%.o: %.cu
\toffload-clang++ $(MORE) {shlex.join(args.flags)} -fgpu-rdc -MD -c $< -o $@
""")
Path("tmp").mkdir(exist_ok=True)
os.environ["TMPDIR"] = str(Path("tmp").resolve())
OUTPUTS = [Path(name) for name in ("a.d", "a.o", "b.d", "b.o", "app")]
MAKE = ["make", "-s", "-j2"]


def take_outputs():
    found = {file: file.read_bytes() for file in OUTPUTS if file.exists()}
    for file in found:
        file.unlink()
    return found


interrupted = 0
for seed in range(args.kills):
    rng = random.Random(seed)
    Path("value.h").write_text(f"#define VALUE {seed}\n")
    start = time.monotonic()
    subprocess.run([*MAKE, "OFFLOAD_CLANG_CACHE=off"], check=True)
    duration, expected = time.monotonic() - start, take_outputs()

    build = subprocess.Popen(MAKE, process_group=0)
    time.sleep(rng.uniform(0, duration))
    with contextlib.suppress(ProcessLookupError):
        os.killpg(build.pid, signal.SIGKILL)
    interrupted += build.wait() != 0
    for file in OUTPUTS:
        if file.exists() and file.read_bytes() != expected[file]:
            sys.exit(f"seed {seed}: {file} is not whole")
        if file.suffix == ".o" and file.exists() and not file.with_suffix(".d").exists():
            sys.exit(f"seed {seed}: {file} has no dependency file")

    # A stuck lock would hold it up for a minute.
    subprocess.run(MAKE, check=True, timeout=50)
    if take_outputs() != expected:
        sys.exit(f"seed {seed}: the next build is wrong")
print(f"{interrupted} builds were cut short" if interrupted else "no build was reached")
