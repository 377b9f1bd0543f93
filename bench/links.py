"""The cost of finding and verifying device code in a link."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from compilers import OURS, STOCK, Compiler
from measure import Contender, Cost, compare
from sdks import ROOT

MEMBER = """\
__device__ int variableNNNNN;
__device__ __attribute__((noinline)) int helperNNNNN(int x) { return x * variableNNNNN; }
__global__ void kernelNNNNN(int *p) { *p = helperNNNNN(*p); }
extern "C" void launchNNNNN() { kernelNNNNN<<<1, 1>>>(nullptr); }
"""
PLAIN_MEMBER = """\
#include <vector>
std::vector<int> listNNNNN;
extern "C" void launchNNNNN() { listNNNNN.push_back(1); }
"""


def run(command: Sequence[str], folder: Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)


def checking_share(link: list[str], folder: Path, runs: int) -> tuple[Cost, float]:
    """The whole link, and the seconds of it that go into scanning and verifying.

    Those are what the inputs add to the planning, and the select and verify jobs,
    each run by itself. Starting the driver is taken off, since a real job is a fork.
    So is writing out the device code, which any link has to do.
    """
    kept = [*link, "-save-temps", "-o", "linked"]
    jobs = json.loads(run([*kept, "--offload-plan=json"], folder))["jobs"]
    run(kept, folder)

    idle = [OURS, "--offload-step=concatenate", "--output=/dev/null"]
    for job in jobs:
        if job["kind"] == "select":
            job["command"].insert(2, "--dry-run")
    steps = [Contender(str(job["id"]), job["command"], folder)
             for job in jobs if job["kind"] in ("select", "verify")]
    costs = compare([Contender("idle", idle, folder),
                     Contender("no plan", [OURS, "main.o", "-###"], folder),
                     Contender("plan", [*link, "-###"], folder), *steps], 10 * runs)
    seconds = costs["plan"].wall - costs["no plan"].wall
    seconds += sum(costs[step.name].wall - costs["idle"].wall for step in steps)
    return compare([Contender("link", link, folder)], runs)["link"], seconds


def project_rows(kind: str, folder: Path, runs: int) -> Iterator[str]:
    """For the project in folder, whose objects are built."""
    objects = sorted(path.name for path in folder.glob("*.o") if path.name != "main.o")
    run(["ar", "rc", "libsolver.a", *objects], folder)
    for form, inputs in [("objects", objects), ("an archive", ["libsolver.a"]),
                         ("an archive, with a trial link", ["libsolver.a", "-Wl,-u,main"])]:
        whole, checks = checking_share([OURS, "-O3", "main.o", *inputs], folder, runs)
        yield (f"| {kind.upper()}, from {form} | {whole.wall:.3f} s | {checks:.3f} s "
               f"| {100 * checks / (whole.wall - checks):.1f}% |")


def write_copies(source: str, command: list[str], folder: Path, members: int) -> list[str]:
    """One object is compiled. The others are copies with another number in their names."""
    (folder / "member.cu").write_text(source)
    run([*command, "-c", "member.cu", "-o", "member.o"], folder)
    model = (folder / "member.o").read_bytes()
    names = [f"member{number}.o" for number in range(members)]
    for number, name in enumerate(names):
        (folder / name).write_bytes(
            re.sub(b"NNNNN|(?<=__hip_cuid_).....", b"%05d" % number, model))
    return names


def write_library(source: str, command: list[str], folder: Path, members: int,
                  taken: int) -> None:
    """Writes libmany.a, and a main.o that uses its first members."""
    names = write_copies(source, command, folder, members)
    (folder / "libmany.a").unlink(missing_ok=True)
    run(["llvm-ar-22", "rc", "libmany.a", *names], folder)
    calls = [f"launch{number:05}()" for number in range(taken)]
    (folder / "main.c").write_text(
        "".join(f"void {call};\n" for call in calls) + f"int main() {{ {'; '.join(calls)}; }}\n")
    run([OURS, "-x", "c", "-c", "main.c"], folder)


def plain_links(folder: Path) -> Iterator[tuple[str, list[Contender]]]:
    """Links with no device code in them."""
    write_library(PLAIN_MEMBER, [OURS, "-O2", "-xc++"], folder, members=2000, taken=200)
    run([OURS, "-O2", "-c", str(ROOT / "bench/sources/plain.cpp")], folder)
    for title, inputs in [("one object", ["plain.o"]), ("`-static`", ["plain.o", "-static"]),
                          ("200 of 2,000 members", ["main.o", "libmany.a"]),
                          ("the same with lld", ["main.o", "libmany.a", "-fuse-ld=lld"])]:
        yield title, [Contender(name, [program, *inputs], folder)
                      for name, program in [("offload-clang", OURS), ("stock Clang", STOCK)]]


def member_rows(tool: Compiler, kind: str, folder: Path, runs: int) -> Iterator[str]:
    """Half of each library is used. The members have one architecture."""
    arch = next(word for word in tool.compile if word.startswith("--offload-arch"))
    command = [OURS, "-O2", "-fgpu-rdc", arch, "-x", kind]
    command += ["-include", "hip/hip_runtime.h"] if kind == "hip" else []
    for members in [200, 2000]:
        write_library(MEMBER, command, folder, members, members // 2)
        whole, checks = checking_share([OURS, "main.o", "libmany.a"], folder, runs)
        yield (f"| {kind.upper()} | {members:,} | {whole.wall:.3f} s | {whole.mib:.0f} MiB "
               f"| {checks:.3f} s |")
