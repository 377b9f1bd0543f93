#!/usr/bin/env python3
"""Print the chart of docs/benchmark.md as SVG, from the tables on that page."""

import math
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from sdks import ROOT

SECTIONS = ["The generated project"]
COLOURS = {"offload-clang": "#2b6cb0", "stock Clang": "#a0a8b0"}
LEFT, DECADE, ROW, TOP, WIDTH = 440, 100, 26, 40, 900
SECONDS = [0.1, 1, 10, 100, 1000]


def scenarios(page: str) -> Iterator[tuple[str, float, float, str]]:
    """The title, our seconds, stock's, and their ratio."""
    row = re.compile(r"^\| (.+) \| offload-clang \| ([\d.]+) s .*\n"
                     r"\|  \| stock Clang \| ([\d.]+) s \(([\d.]+)x\)", re.MULTILINE)
    for section in page.split("\n## "):
        if section.partition("\n")[0] in SECTIONS:
            for title, ours, stock, ratio in row.findall(section):
                yield title, float(ours), float(stock), ratio


def place(seconds: float) -> int:
    return round(LEFT + DECADE * math.log10(seconds / SECONDS[0]))


def text(x: int, y: int, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: int, y: int, compiler: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="6" fill="{COLOURS[compiler]}"/>'


def chart(page: str) -> Iterator[str]:
    rows = list(scenarios(page))
    bottom = TOP + ROW * len(rows)
    yield (f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 30}" '
           'font-family="Helvetica, Arial, sans-serif" font-size="13">')
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(LEFT - 16, 18, "Wall time on 2 cores, on a logarithmic scale", "end")
    for number, compiler in enumerate(COLOURS):
        yield dot(LEFT + 6 + 130 * number, 18, compiler)
        yield text(LEFT + 18 + 130 * number, 18, compiler)
    for seconds in SECONDS:
        yield f'<path d="M{place(seconds)} {TOP}V{bottom}" stroke="#e2e6ea"/>'
        yield text(place(seconds), bottom + 14, f"{seconds} s", "middle")
    for number, (title, ours, stock, ratio) in enumerate(rows):
        y = TOP + ROW * number + ROW // 2
        yield text(LEFT - 16, y, title, "end")
        yield f'<path d="M{place(ours)} {y}H{place(stock)}" stroke="#c8ced4" stroke-width="3"/>'
        yield dot(place(stock), y, "stock Clang")
        yield dot(place(ours), y, "offload-clang")
        yield text(place(max(ours, stock)) + 12, y, f"{ratio}x")
    yield "</svg>"


if __name__ == "__main__":
    print(*chart((ROOT / "docs/benchmark.md").read_text(encoding="utf-8")), sep="\n")
