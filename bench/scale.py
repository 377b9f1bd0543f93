"""How our time and memory grow with the size of the work."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from caches import cache_variables
from compilers import OURS
from links import run, write_copies
from listings import INSPECT
from measure import Contender, Cost, measure
from sdks import ROOT

BARE = ["-nogpuinc", "-nogpulib", "-include", str(ROOT / "test/Inputs/bare.h")]
ARCHS = {
    "cuda": [f"sm_{number}" for number in "80 86 75 87 88 89 90 90a 100 100a 103 103a 110 120 "
             "120a 121".split()],
    "hip": [f"gfx{number}" for number in "90a 1030 900 906 908 942 950 1010 1031 1100 1101 1102 "
            "1150 1151 1200 1201".split()],
}
MIB = 2**20


@dataclass(frozen=True)
class Case:
    """A command to time, and the kernels that each image of its output must have."""
    command: list[str]
    kernels: int
    images: int = 1


def kernels(count: int, table: int = 1) -> str:
    """A source with that many kernels, which read a table of that many bytes."""
    text = "x" * table
    return f'__device__ char tableNNNNN[] = "{text}";\n' + "".join(
        f"__global__ void kernelNNNNN_{n}(int *p) {{ *p = tableNNNNN[*p] * {n + 2}; }}\n"
        for n in range(count))


def compiler(kind: str, archs: int = 1) -> list[str]:
    return [OURS, *BARE, "-O2", "-fgpu-rdc", "-fPIC",
            f"--offload-arch={','.join(ARCHS[kind][:archs])}", "-x", kind]


def objects(kind: str, folder: Path, count: int) -> Case:
    return Case([OURS, "-shared", *write_copies(kernels(10), compiler(kind), folder, count)],
                10 * count)


def severed(kind: str, folder: Path, count: int) -> Case:
    names = write_copies(kernels(10), compiler(kind), folder, count)
    run(["llvm-ar-22", "rc", "libmany.a", *names], folder)
    return Case([OURS, "--offload-link", "-r", "-Wl,--whole-archive", "libmany.a"], 10 * count)


def one_source(kind: str, folder: Path, count: int) -> Case:
    (folder / "many.cu").write_text(kernels(count))
    return Case([*compiler(kind), "-shared", "many.cu"], count)


def sources(kind: str, folder: Path, count: int) -> Case:
    names = [f"unit{number}.cu" for number in range(count)]
    for number, name in enumerate(names):
        (folder / name).write_text(kernels(1).replace("NNNNN", str(number)))
    return Case([*compiler(kind), "-shared", *names], count)


def architectures(kind: str, folder: Path, count: int) -> Case:
    (folder / "some.cu").write_text(kernels(200))
    return Case([*compiler(kind, count), "-shared", "some.cu"], 200, count)


def images(kind: str, folder: Path, mib: int) -> Case:
    """Eight architectures, and 1 MiB for each in every object."""
    names = write_copies(kernels(1, MIB), compiler(kind, 8), folder, mib // 8)
    return Case([OURS, "-shared", *names], mib // 8, 8)


WORK: list[tuple[str, Callable[[str, Path, int], Case], int, int]] = [
    ("Link of {:,} objects with 10 kernels each", objects, 200, 2000),
    ("Severing an archive of {:,} of those", severed, 200, 2000),
    ("One source with {:,} kernels, compiled and linked", one_source, 2000, 20000),
    ("{:,} sources in one command", sources, 200, 2000),
    ("{} architectures, 200 kernels", architectures, 2, 16),
    ("Link of {:,} MiB of device code", images, 104, 1040),
]


def cost_of(case: Case, folder: Path) -> Cost:
    cost = measure(Contender("scale", [*case.command, "-o", "out"], folder,
                             cache_variables(folder)))
    listing = run([INSPECT, "kernels", "out"], folder)
    if f": {case.kernels * case.images} kernels" not in listing.partition("\n")[0]:
        raise SystemExit(f"{folder / 'out'} lacks some of its kernels")
    return cost


def growth_rows(kind: str, root: Path) -> Iterator[str]:
    """The figures at the larger size, and their ratios to those at the smaller."""
    for title, prepare, small, large in WORK:
        costs = []
        for size in small, large:
            folder = root / "work"
            folder.mkdir()
            costs.append(cost_of(prepare(kind, folder, size), folder))
            shutil.rmtree(folder)
        before, after = costs
        yield (f"| {title.format(large)} | {kind.upper()} | {large / small:.0f}x "
               f"| {after.wall:.1f} s ({after.wall / before.wall:.1f}x) "
               f"| {after.cpu:.1f} s ({after.cpu / before.cpu:.1f}x) "
               f"| {after.mib:,.0f} MiB ({after.mib / before.mib:.1f}x) |")
