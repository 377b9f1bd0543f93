"""Holds our device code against stock Clang's."""

import os
import re
import subprocess
from pathlib import Path

from compilers import ARCHS
from sdks import LLVM, TOOLS


def output_of(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def cuda_listing(file: Path, arch: str) -> str:
    environment = {**os.environ, "PATH": TOOLS}
    return subprocess.check_output(["cuobjdump", "-sass", "-arch", arch, file],
                                   env=environment, text=True)


def code_objects(file: Path, arch: str) -> list[Path]:
    """Without RDC, a program has one for each source."""
    for old in file.parent.glob(f"{file.name}.[0-9]*"):
        old.unlink()
    output_of([str(LLVM / "llvm-objdump"), "--offloading", file.name], file.parent)
    return sorted(file.parent.glob(f"{file.name}.*--{arch}"))


def hip_listing(file: Path, arch: str) -> str:
    return output_of([str(LLVM / "llvm-objdump"), "-d", *map(str, code_objects(file, arch))],
                     file.parent)


def functions(kind: str, file: Path) -> list[tuple[str, ...]]:
    """Each device function's architecture, name and instructions."""
    found = []
    for arch in ARCHS[kind]:
        if kind == "cuda":
            heading, instruction = r"Function : (\S+)", r"/\*[0-9a-f]{4,}\*/ +(.*?) *;"
            listing = cuda_listing(file, arch)
        else:
            heading, instruction = r"(?m)^[0-9a-f]+ <(.*)>:$", r"(?m)^\t(.*?) *//"
            listing = hip_listing(file, arch)
        parts = re.split(heading, listing)[1:]
        for name, body in zip(parts[::2], parts[1::2]):
            found.append((arch, name, *re.findall(instruction, body)))
    return sorted(found)


def same_code(kind: str, ours: Path, stock: Path) -> str:
    our_code, stock_code = functions(kind, ours), functions(kind, stock)
    count = sum(len(function) - 2 for function in our_code)
    if count and our_code == stock_code:
        return f"the same: {count:,} instructions in {len(our_code):,} functions"
    differing = len(set(our_code) - set(stock_code))
    # Stock fuses a product that has other uses into a sum, and we round it first.
    if kind == "cuda" and count and len(our_code) == len(stock_code) and all(
            own[:2] == theirs[:2] and abs(len(own) / len(theirs) - 1) < 0.05
            for own, theirs in zip(our_code, stock_code)):
        return f"{differing:,} of {len(our_code):,} functions differ, by under 5% in length"
    return f"DIFFERENT: {differing:,} of {len(our_code):,} functions"
