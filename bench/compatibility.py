#!/usr/bin/env python3
"""Give each CUDA or HIP source of a project to the driver, and group the failures by cause.

The commands in compile_commands.json are nvcc's or hipcc's. A source that the vendor's
compiler refuses too is not counted. Exits with 1 if any other fails.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from database import Compile, choose_sources, nvcc

COMPLAINT = re.compile(r"\b(?:error|fatal)\b *: *(.*)")
WARNING = re.compile(r"\bwarning *: *(.*)")
# What differs between two instances of one cause.
PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|\b\d+\b")


@dataclass(frozen=True)
class Outcome:
    succeeded: bool
    said: str


def run(work: Compile, compiler: list[str], seconds: float) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["timeout", str(seconds), *work.command(compiler, Path(folder, "out.o"))],
            cwd=work.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode == 124:
        return Outcome(False, f"error: no end after {seconds} s")
    return Outcome(done.returncode == 0, done.stdout)


def show(title: str, causes: dict[str, list[tuple[str, str]]]) -> None:
    for cause, cases in sorted(causes.items(), key=lambda each: -len(each[1])):
        source, line = cases[0]
        print(f"{title} in {len(cases)}: {cause}\n    {source}\n    {line[:400]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("--compiler", default="offload-nvcc", help="with any options to add")
    parser.add_argument("--vendor", default=nvcc()[0], help="judges the sources that fail")
    parser.add_argument("--match", default="", help="a pattern for the sources' paths")
    parser.add_argument("--sample", type=int, help="take this many of the sources")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--whole", action="store_true", help="also run the backends and ptxas")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seconds", type=float, default=900, help="the limit for one source")
    args = parser.parse_args()

    works = choose_sources(args.database, args.match, args.sample, args.seed)
    if not works:
        parser.error("it has no such CUDA or HIP source")

    def judge(work: Compile) -> Outcome | None:
        front_end = "-fsyntax-only" if "hip" in args.compiler else "-Xcompiler=-fsyntax-only"
        ours = shlex.split(args.compiler) + ([] if args.whole else [front_end])
        outcome = run(work, ours, args.seconds)
        is_valid = outcome.succeeded or run(work, shlex.split(args.vendor), args.seconds).succeeded
        verdict = "ok" if outcome.succeeded else "FAILS" if is_valid else "invalid"
        print(verdict, work.source, file=sys.stderr, flush=True)
        return outcome if is_valid else None

    with ThreadPoolExecutor(args.jobs) as pool:
        judged = [(work, each) for work, each in zip(works, pool.map(judge, works)) if each]
    failures: dict[str, list[tuple[str, str]]] = defaultdict(list)
    warnings: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for work, outcome in judged:
        pattern = WARNING if outcome.succeeded else COMPLAINT
        found = {PARTICULARS.sub("_", match[1]): line for line in outcome.said.splitlines()
                 if (match := pattern.search(line))}
        if outcome.succeeded:
            for cause, line in found.items():
                warnings[cause].append((work.source, line))
        else:
            cause, line = next(iter(found.items()), ("no message", outcome.said))
            failures[cause].append((work.source, line))
    show("A warning", warnings)
    show("An error", failures)
    passed = sum(outcome.succeeded for _, outcome in judged)
    print(f"{passed} of {len(judged)} compile. The vendor refuses {len(works) - len(judged)} more.")
    return 0 if judged and passed == len(judged) else 1


if __name__ == "__main__":
    sys.exit(main())
