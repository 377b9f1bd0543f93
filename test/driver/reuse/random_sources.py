"""Compile seeded programs that differ by architecture, with and without shortcuts.

A seed gives a header, options, and four sources that start with the header,
directly or through headers of their own. It makes five cases: the sources, of which
all but the first may use a preamble, and then the last source again after an edit.
"""

import argparse
import collections
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import fragments

ARCHS = {"cuda": [["sm_75", "sm_80", "sm_86", "sm_89"], ["sm_90", "sm_90a", "sm_100", "sm_120"]],
         "hip": [["gfx900", "gfx906", "gfx908", "gfx90a", "gfx942"],
                 ["gfx1010", "gfx1030", "gfx1031"]]}
FLAGS = ["-O1", "-O2", "-O2", "-g", "-gline-tables-only", "-g -fdebug-macro", "-fgpu-rdc",
         "-fgpu-rdc -flto", "-Wall -Wextra", "-Weverything", "-pedantic", "-Wundef", "-Werror",
         "-Wreserved-identifier", "-Wsystem-headers", "-std=c++20", "-ffast-math", "-fopenmp",
         "-fcolor-diagnostics", "-MP", "-ffile-prefix-map=.=/mapped", "-trigraphs",
         "-Xarch_host -fsanitize=undefined", "-fdiagnostics-show-note-include-stack"]
OPENINGS = ["", "\n\n", "// A licence\n", "/* Two\n   lines */ ", "\ufeff", "  \t",
            "/* /* */\n", "// J\xf6rg\n"]
SOURCES = ["a.cu", "b.cu", "two words.cu", "sub/a.cu"]
NOTE = re.compile(rb"(?m)^[^\n]*?: ([a-z -]+): (reused|ran|none|given up|not shared)\b(.*)\n")
TIME = re.compile(rb"(?m)^[^\n]*?: time: .*\n")


class Writer:
    def __init__(self, rng, kind):
        self.rng, self.count = rng, 0
        self.tables = [fragments.PREPROCESSOR, fragments.PRAGMAS, fragments.DECLARATIONS,
                       fragments.TARGETS + fragments.TARGETS_OF[kind]]

    def piece(self, table=None):
        """Returns a feature's start, its use, and whether it may fail."""
        rng = self.rng
        table = table or rng.choice(self.tables)
        # A program that is refused has no code to compare.
        feature, = rng.choices(table, [1 if each.may_fail else 4 for each in table])
        first, second = (feature.setup.replace("$", each) for each in rng.sample("124", 2))
        group = rng.choice([first, f"{rng.choice(fragments.CONDITIONS)}\n{first}\n#endif",
                            f"{rng.choice(fragments.CONDITIONS)}\n{first}\n#else\n"
                            f"{rng.choice([first, second])}\n#endif"])
        self.count += 1
        start, use = (text.replace("@", str(self.count)).lstrip("\n") + "\n"
                      for text in (f"{feature.before}\n{group}", feature.use))
        return start, use, feature.may_fail

    def header(self):
        """Returns the header, the sources' first lines, their uses, and whether it may fail."""
        rng, header, first, uses, may_fail = self.rng, "", "#include <shared.h>\n", "", False
        for _ in range(rng.randint(1, 4)):
            start, use, fails = self.piece()
            header += start
            if rng.random() < 0.3:
                header += use
            else:
                uses += use
            may_fail |= fails
        if rng.random() < 0.4:
            start, use, fails = self.piece(fragments.PREPROCESSOR)
            first, uses, may_fail = start + first, uses + use, may_fail or fails
        return header, first, uses, may_fail


def nested(rng, root, name, lines):
    """Moves the last of a source's first lines into headers of its own."""
    for depth in range(rng.choice([0, 0, 1, 1, 2])):
        guard = re.sub(r"\W", "_", f"G_{name}_{depth}")
        start, end = rng.choice([("", ""), ("#pragma once\n", ""),
                                 (f"#ifndef {guard}\n#define {guard}\n", "#endif\n")])
        kept, moved = "", lines
        if rng.random() < 0.5:
            *earlier, moved = lines.splitlines(True)
            kept = "".join(earlier)
        header = (root / name).with_name(f"{guard}.h")
        header.write_text(f"{rng.choice(OPENINGS)}{start}{moved}int in_{guard};\n{end}",
                          encoding="utf-8", newline=rng.choice(["\n", "\r\n"]))
        lines = f'{kept}#include "{header.name}"\n'
    return lines


def compile_once(command, root, flag):
    files = [root / "k.o", root / "k.d"]
    for file in files:
        file.unlink(missing_ok=True)
    done = subprocess.run([*command, flag], cwd=root, capture_output=True)
    said = re.sub(rb"offload-clang-[0-9a-f]{12}", b"TEMPORARY", done.stderr)
    crashed = b"Stack dump:" in said
    result = {"status": done.returncode, "crash": crashed, "standard output": done.stdout,
              "messages": b"" if crashed else NOTE.sub(b"", TIME.sub(b"", said))}
    result.update({file.name: file.read_bytes() for file in files if file.exists()})
    return result, said


def compare(command, root, may_fail, seen):
    """Returns what is wrong, or nothing."""
    plain, _ = compile_once(command, root, "--offload-shortcuts=none")
    quick, said = compile_once(command, root, "--offload-explain")
    seen["cases"] += 1
    seen["refused by both"] += plain["status"] != 0
    notes = {(stage.decode(), verb.decode(), b"shared with" in rest)
             for stage, verb, rest in NOTE.findall(said)}
    seen["with a preamble"] += bool({("preamble", "ran", False),
                                     ("preamble", "reused", False)} & notes)
    seen["with a preamble that ends in a header"] += bool(re.search(rb"up to [^:]*\.h:", said))
    seen["with a shared parse"] += ("front end", "reused", True) in notes
    seen["with a parse kept apart"] += any(verb == "not shared" for _, verb, _ in notes)
    seen["with a kept backend"] += ("backend", "reused", False) in notes
    for name in sorted({*plain, *quick}):
        if plain.get(name) != quick.get(name):
            return f"{name} differs"
    if plain["status"] and not may_fail:
        return "a valid program fails\n" + said.decode(errors="replace")
    return None


def run_seed(seed, common, seen):
    rng, root = random.Random(seed), Path(f"seed{seed}").absolute()
    kind = list(ARCHS)[seed % 2]
    writer = Writer(rng, kind)
    header, first, uses, shared_may_fail = writer.header()
    # A source's own header may then come after the one with the warnings.
    first += '#include "again.h"\n' * (seed % 4 < 2)
    archs = rng.sample(rng.choice(ARCHS[kind]), rng.choice([2, 2, 3]))
    flags = " ".join(rng.sample(FLAGS, rng.randint(0, 3))).split()

    shutil.rmtree(root, ignore_errors=True)
    (root / "sub").mkdir(parents=True)
    os.environ["OFFLOAD_CLANG_CACHE_DIR"] = str(root / "cache")
    (root / "shared.h").write_text(header, encoding="utf-8")
    (root / "again.h").write_text("#pragma once\n__device__ int again = __LINE__;\n")
    for name in ["empty1.h", "empty2.h", "empty4.h", "only-860.h"]:
        (root / name).touch()

    problems, text = [], ""
    for name in [*SOURCES, SOURCES[-1]]:
        if (root / name).exists():
            text += rng.choice(["", "// More\n", "int more;\n"])
        else:
            own = [writer.piece() for _ in range(rng.randint(0, 2))]
            text = (rng.choice(OPENINGS) + nested(rng, root, name, first)
                    + "".join(a + b for a, b, _ in own) + uses)
        (root / name).write_text(text, encoding="utf-8", newline=rng.choice(["\n", "\n", "\r\n"]))
        command = ["offload-clang++", *common, "-x", kind, "-I.", "-MD", *flags, "-c", name,
                   "--offload-arch=" + ",".join(archs), "--offload-jobs=1", "-o", "k.o"]
        # A piece may hide a variable from one architecture.
        command.append("--offload-verify=warn")
        may_fail = shared_may_fail or "-Werror" in flags or any(fails for _, _, fails in own)
        if problem := compare(command, root, may_fail, seen):
            problems.append(f"seed {seed}: {shlex.join(command)}: {problem}")
    subprocess.run(["offload-clang", "--offload-cache-clear"], check=True)
    if not problems:
        shutil.rmtree(root)
    return problems


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()
    seen = collections.Counter()
    for seed in range(*args.seeds):
        for problem in run_seed(seed, args.flags, seen):
            seen["wrong"] += 1
            print(problem, flush=True)
    print(dict(seen))
    if seen["wrong"]:
        sys.exit("some cases went wrong")
    if not seen["cases"] or not all(seen[key] for key in seen if key.startswith("with")):
        sys.exit("some shortcut was never taken")


if __name__ == "__main__":
    main()
