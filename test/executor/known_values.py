#!/usr/bin/env python3
"""Check instructions against known results.

    known_values.py OUTPUT.ptx < TABLE

A line of the table is "INSTRUCTIONS -> BITS". The instructions leave their result
in one of the registers p, h, r and d, which have 1, 16, 32 and 64 bits. p1, h1 and
so on are for other uses. "h=0x3C00" as an operand is a register with those bits.
"""

import re
import subprocess
import sys
from pathlib import Path

TYPES = {"p": "pred", "h": "b16", "r": "b32", "d": "b64"}
WIDEN = {"p": "selp.b64 d, 1, 0, p;", "h": "cvt.u64.u16 d, h;", "r": "cvt.u64.u32 d, r;", "d": ""}


def case_text(index, code):
    moves = []

    def to_register(match):
        name = f"{match[1]}{4 + len(moves)}"
        moves.append(f"mov.{TYPES[match[1]]} {name}, {match[2]};")
        return name

    code = re.sub(r"\b([phrd])=(-?\w+)", to_register, code)
    result = re.findall(r"(?<![.\w])[phrd]\b", code)[-1]
    return f"{' '.join(moves)} {code}; {WIDEN[result]} st.b64 [out+{8 * index}], d;"


def main():
    cases = [line.split("->") for line in sys.stdin if line.strip() and line[0] != "#"]
    Path(sys.argv[1]).write_text("\n".join([
        ".version 8.8 .target sm_100a .address_size 64",
        ".entry cases(.param .b64 address) {",
        *(f".reg .{kind} {name}, {name}<9>;" for name, kind in TYPES.items()),
        ".reg .b64 out; ld.param.b64 out, [address];",
        *(case_text(index, code) for index, (code, _) in enumerate(cases)), "}"]))
    printed = subprocess.check_output(
        ["offload-run-ptx", sys.argv[1], "cases", "--words", str(2 * len(cases))])
    words = [int(word, 16) for word in printed.split()]
    wrong = 0
    for (code, expected), low, high in zip(cases, words[::2], words[1::2], strict=True):
        if high << 32 | low != int(expected, 0):
            print(f"{code.strip()} gives {high << 32 | low:#x}, and should give {expected.strip()}")
            wrong += 1
    print(f"{len(cases) - wrong} right, {wrong} wrong")
    return bool(wrong)


sys.exit(main())
