"""What ptxas says of an object's kernels, and what their machine code does."""

import re
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from sdks import LLVM, TOOLS

# The warps that a multiprocessor holds, from CCCL's arch_traits.h. The others hold 64.
MOST_WARPS = {75: 32, 86: 48, 87: 48, 88: 48, 89: 48, 110: 48, 120: 48, 121: 48}
INSTRUCTION = re.compile(r"(?m)^\s+/\*([0-9a-f]+)\*/ +(?:@!?U?P\w+ +)?([A-Z]\w*)(.*?);")
PROPERTIES = re.compile(
    r"Compiling entry function '(\S+)' for '(\w+)'\n(?:.*\n)*?.*Function properties for \1\n"
    r"\s*(\d+) bytes stack frame, (\d+) bytes spill stores.*\n(?:.*\n)*?.*Used (\d+) registers")
LAMBDA_NUMBER = re.compile(r"(?<='lambda)\d*(?=')")
# Those about setmaxnreg name no function.
PERFORMANCE = re.compile(r"\((C\d+)\) Potential Performance Loss(?:.* function '(\S+)')?")


@dataclass(frozen=True)
class Figures:
    stack: int
    spills: int
    registers: int
    # As far as the registers limit them.
    warps: int
    instructions: int
    in_loops: int
    generic: int
    local: int
    fences: int
    calls: int
    warnings: frozenset[str]


def warps_for(arch: str, registers: int) -> int:
    """Each quarter of a multiprocessor has 16,384 registers, and a thread gets them in eights."""
    most = MOST_WARPS.get(int(re.sub(r"\D", "", arch)), 64)
    return min(most, 4 * (16384 // (32 * 8 * max(1, -(-registers // 8)))))


def count(listing: str) -> tuple[int, ...]:
    """The figures from instructions to calls. A loop is what a backward branch spans."""
    code = [(int(at, 16), name, rest) for at, name, rest in INSTRUCTION.findall(listing)
            if name != "NOP"]
    in_loops, start = 0, float("inf")
    for at, name, rest in reversed(code):
        target = re.search(r"0x([0-9a-f]+) *$", rest) if name == "BRA" else None
        if target and int(target[1], 16) < at:
            start = min(start, int(target[1], 16))
        in_loops += at >= start
    names = Counter(name for _, name, _ in code)
    return (len(code), in_loops, names["LD"] + names["ST"] + names["ATOM"],
            names["LDL"] + names["STL"], names["MEMBAR"] + names["FENCE"], names["CALL"])


def common_names(symbols: list[str]) -> dict[str, str]:
    """Demangled, and without what the two compilers choose differently."""
    text = subprocess.check_output([LLVM / "llvm-cxxfilt"], input="\n".join(symbols), text=True)
    text = re.sub(r"_INTERNAL_\w+::|\(anonymous namespace\)::|_GLOBAL__N_\w+::", "", text)
    # The two number a function's lambdas differently, but in the same order.
    alike = defaultdict(list)
    for symbol, name in zip(symbols, text.splitlines()):
        numbers = [int(each or -1) for each in LAMBDA_NUMBER.findall(name)]
        alike[LAMBDA_NUMBER.sub("", name)].append((numbers, symbol))
    return {symbol: f"{name} #{rank + 1}" if rank else name
            for name, group in alike.items() for rank, (_, symbol) in enumerate(sorted(group))}


def read_kernels(file: Path, report: str) -> dict[tuple[str, str], Figures]:
    """By architecture and name. The report is what the compile printed with -Xptxas -v."""
    listing = subprocess.run(["cuobjdump", "-sass", file], env={"PATH": TOOLS}, text=True,
                             capture_output=True).stdout
    counts = {}
    images = re.split(r"code for (sm_\w+)", listing)[1:]
    for arch, image in zip(images[::2], images[1::2]):
        functions = re.split(r"Function : (\S+)", image)[1:]
        for symbol, body in zip(functions[::2], functions[1::2]):
            counts[arch, symbol] = count(body)
    warnings = defaultdict(set)
    for number, symbol in PERFORMANCE.findall(report):
        warnings[symbol].add(number)
    found = PROPERTIES.findall(report)
    names = common_names(sorted({symbol for symbol, *_ in found}))
    kernels = {}
    for symbol, arch, stack, spills, registers in found:
        size, in_loops, generic, local, fences, calls = counts[arch, symbol]
        kernels[arch, names[symbol]] = Figures(
            int(stack), int(spills), int(registers), warps_for(arch, int(registers)), size,
            in_loops, generic, local, fences, calls, frozenset(warnings[symbol] | warnings[""]))
    return kernels
