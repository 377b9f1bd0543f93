#!/usr/bin/env python3
"""Compare each kernel with its twin from another compiler, as Markdown.

    kernels.py OURS STOCK
        Of two AMD code objects or cubins. Exits with 1 if a kernel is missing, needs more
        of any resource, or has over 1% more instructions.
    kernels.py compile_commands.json
        Of a project that is configured for nvcc, beside nvcc's. The worst come first.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from beside_nvcc import compare
from database import choose_sources
from sdks import LLVM, TOOLS

HEADINGS = ["Kernel", "VGPRs", "SGPRs", "Scratch", "LDS", "Occupancy", "Instructions", "Verdict"]


@dataclass(frozen=True)
class Kernel:
    vgprs: int
    sgprs: int
    scratch: int
    lds: int
    occupancy: int
    instructions: int

    def is_as_good_as(self, other: "Kernel") -> bool:
        return (self.vgprs <= other.vgprs and self.sgprs <= other.sgprs
                and self.scratch <= other.scratch and self.lds <= other.lds
                and self.occupancy >= other.occupancy
                and self.instructions <= 1.01 * other.instructions)


def tool(name: str, *args: str | Path) -> str:
    return subprocess.check_output([LLVM / name, *args], text=True)


def instruction_counts(file: Path) -> dict[str, int]:
    """For each function, with all that it calls or takes the address of."""
    parts = re.split(r"(?m)^([0-9a-f]+) <(.*)>:$", tool("llvm-objdump", "-d", file))[1:]
    sizes = {int(start, 16): int(size) for start, size in re.findall(
        r"(?m)^ *\d+: ([0-9a-f]+) +(\d+) FUNC", tool("llvm-readelf", "-s", file))}
    own, targets, names = {}, {}, {}
    for address, name, body in zip(parts[::3], parts[1::3], parts[2::3]):
        start = names[name] = int(address, 16)
        lines = [(text, int(at, 16))
                 for text, at in re.findall(r"(?m)^\t(.*?) *// ([0-9A-F]+):", body)]
        own[start] = sum(at < start + sizes.get(start, 0) for _, at in lines)
        # An address is s_getpc, and then an offset from the instruction after it.
        targets[start] = [(at + int(text.rpartition(" ")[2], 0)) % 2**32
                          for (before, _), (text, at) in zip(lines, lines[1:])
                          if before.startswith("s_getpc") and text.startswith("s_add_u32")]

    def total(start: int) -> int:
        reached = [start]
        for each in reached:
            reached += {to for to in targets[each] if to in own and to not in reached}
        return sum(own[each] for each in reached)

    return {name: total(start) for name, start in names.items()}


def occupancy(arch: str, note: dict[str, int]) -> int:
    """Waves on one SIMD, by AMD's figures for gfx9 and gfx10.3."""
    most, registers, granule, lds = {"gfx90a": (8, 512, 8, 65536),
                                     "gfx1030": (16, 1024, 16, 131072)}.get(arch,
                                                                            (10, 256, 4, 65536))

    def ceiling(amount: int, unit: int) -> int:
        return max(1, -(-amount // unit))

    limits = [most, registers // (granule * ceiling(note["vgpr_count"], granule))]
    if arch.startswith("gfx9"):
        limits.append(800 // max(1, note["sgpr_count"]))
    if note["group_segment_fixed_size"]:
        waves = ceiling(note["max_flat_workgroup_size"], note["wavefront_size"])
        limits.append(ceiling(lds // note["group_segment_fixed_size"] * waves, 4))
    return min(limits)


def cubin_kernels(file: Path) -> dict[str, Kernel]:
    """Its registers count as VGPRs, its stack with the spills as scratch, and so on."""
    def dump(what: str) -> str:
        return subprocess.check_output(["cuobjdump", what, file], env={"PATH": TOOLS}, text=True)

    parts = re.split(r"Function : (\S+)", dump("-sass"))[1:]
    counts = {name: len(re.findall(r"(?m)^\s+/\*[0-9a-f]+\*/ +(?! |NOP)", body))
              for name, body in zip(parts[::2], parts[1::2])}
    return {name: Kernel(int(registers), 0, int(stack), int(shared), 0, counts[name])
            for name, registers, stack, shared in re.findall(
                r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+).* CONSTANT\[0\]",
                dump("-res-usage"))}


def kernels(file: Path) -> dict[str, Kernel]:
    if "NVIDIA" in tool("llvm-readelf", "--file-header", file):
        return cubin_kernels(file)
    notes = tool("llvm-readelf", "--notes", file)
    arch = re.findall(r"amdhsa-\w*-(gfx\w+)", notes)[0]
    counts = instruction_counts(file)
    found = {}
    for text in re.split(r"(?m)^  - ", notes):
        if name := re.search(r"(?m)^    \.name: +(\S+)", text):
            note = {key: int(value)
                    for key, value in re.findall(r"(?m)^(?:    )?\.(\w+): +(\d+)$", text)}
            found[name[1]] = Kernel(note["vgpr_count"], note["sgpr_count"],
                                    note["private_segment_fixed_size"],
                                    note["group_segment_fixed_size"], occupancy(arch, note),
                                    counts[name[1]])
    return found


def kernel_rows(ours: Path, stock: Path) -> list[str]:
    """A cell has one figure if the two agree, and else ours and then stock's."""
    # An OpenMP kernel's name has an ID of its source, which the compilers derive differently.
    our_kernels, stock_kernels = (
        {re.sub(r"^(__omp_offloading_)[0-9a-f]+_", r"\1", name): kernel
         for name, kernel in kernels(file).items()} for file in (ours, stock))
    rows = []
    for name in sorted({*our_kernels, *stock_kernels}):
        our, their = our_kernels.get(name), stock_kernels.get(name)
        cells = [""] * 6 + ["WORSE: in one image only"]
        if our and their:
            cells = [f"{a}" if a == b else f"{a} / {b}"
                     for a, b in zip(vars(our).values(), vars(their).values())]
            cells.append("the same" if our == their
                         else "no worse" if our.is_as_good_as(their) else "WORSE")
        rows.append(f"| `{name[:70]}` | {' | '.join(cells)} |")
    return rows


def verdict_of(rows: list[str]) -> str:
    same, worse = (sum(word in row for row in rows) for word in ("the same", "WORSE"))
    return (f"{len(rows)} kernels: {same} with the same figures, "
            + (f"{worse} WORSE" if worse or not rows else "none worse"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("stock", type=Path, nargs="?")
    parser.add_argument("--compiler", default="offload-nvcc", help="with any options to add")
    parser.add_argument("--match", default="", help="a pattern for the sources' paths")
    parser.add_argument("--sample", type=int, help="take this many of the sources")
    parser.add_argument("--rows", type=int, default=20, help="list this many kernels")
    parser.add_argument("--keep", type=Path, help="a folder for the objects; nvcc's are reused")
    args = parser.parse_args()
    if args.stock:
        table = kernel_rows(args.file, args.stock)
        print(*table, sep="\n")
        return not table or any("WORSE" in row for row in table)

    works = choose_sources(args.file, args.match, args.sample)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(args.keep or scratch).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        print(*compare(works, shlex.split(args.compiler), folder, args.rows), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
