"""Reads a compile_commands.json, and gives each of its compiles to another compiler."""

import json
import random
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from compilers import stock_flags
from sdks import cuda_home

LAUNCHER = re.compile(r"(.*/)?(ccache|sccache|distcc|icecc|env)|\w+=.*")
# They name files in the project's build folder, which a benchmark must not write.
OUTPUT_OPTIONS = ("-o", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics")
DROPPED = re.compile(r"--|-M?MD|-MP|-Wp,-M?MD,.*|-M[FTQJ].+|-o(?!bj|ffload|penmp|pt).+")


@dataclass(frozen=True)
class Compile:
    folder: Path
    source: str
    # Without the compiler, the source and the outputs.
    options: tuple[str, ...]
    # Whether those are nvcc's, and not Clang's.
    is_nvcc: bool = False

    @property
    def kind(self) -> str:
        """cuda, hip or openmp, or empty if it does not offload."""
        language = Path(self.source).suffix[1:]
        for option, value in zip(self.options, [*self.options[1:], ""]):
            if option.startswith("-x") and "none" not in (option[2:], value):
                language = option[2:] or value
        if "-emit-pch" in self.options:
            return ""
        if language in ("cu", "cuda", "hip"):
            return "hip" if language == "hip" else "cuda"
        targets = ("--offload-arch=", "--offload-targets=", "-fopenmp-targets=")
        has_target = any(each.startswith(targets) for each in self.options)
        has_openmp = any(each.partition("=")[0] == "-fopenmp" for each in self.options)
        return "openmp" if has_target and has_openmp else ""

    def command(self, compiler: list[str], output: Path) -> list[str]:
        return [*compiler, *self.options, self.source, "-o", str(output)]

    def adding(self, *options: str) -> "Compile":
        return replace(self, options=(*self.options, *options))

    def moved(self, old: Path, new: Path) -> "Compile":
        """The same compile in a copy of the project."""
        def move(text: str) -> str:
            return re.sub(re.escape(str(old)) + r"(?=/|$)", lambda _: str(new), text)

        return replace(self, folder=Path(move(str(self.folder.resolve()))),
                       source=move(self.source), options=tuple(map(move, self.options)))

    def for_stock(self) -> "Compile":
        return replace(self, options=(*stock_flags(self.kind), *self.options))

    def for_nvcc(self) -> "Compile":
        """Keeps the options that say what the program is. Warnings are dropped."""
        if self.is_nvcc:
            return self
        kept = ["-c", "-x", "cu", "-w", "--extended-lambda", "--expt-relaxed-constexpr"]
        words = iter(self.options)
        for word in words:
            if word in ("-I", "-D", "-U", "-isystem", "-include", "-iquote"):
                kept += ["-I" if word == "-iquote" else word, next(words)]
            elif word.startswith(("-I", "-D", "-U", "-O")) or word == "-g":
                kept.append(word)
            elif word.startswith("-std="):
                kept.append(word.replace("gnu++", "c++"))
            elif word.startswith(("--offload-arch=", "--cuda-gpu-arch=")):
                kept += [f"-gencode=arch=compute_{arch[3:]},code={arch}"
                         for arch in word.partition("=")[2].split(",")]
            elif word == "-fgpu-rdc":
                kept.append("-rdc=true")
        return replace(self, options=tuple(kept))


def nvcc() -> list[str]:
    return [f"{cuda_home()}/bin/nvcc"]


def expanded(words: Iterable[str], folder: Path) -> Iterator[str]:
    """With the words of each response file in its place."""
    rest = iter(words)
    for word in rest:
        if word in ("--options-file", "-optf"):
            yield from expanded(["@" + each for each in next(rest, "").split(",")], folder)
        elif word.startswith("@"):
            yield from shlex.split((folder / word[1:]).read_text(encoding="utf-8-sig"))
        else:
            yield word


def read_database(path: Path) -> list[Compile]:
    """Those of its compiles that offload."""
    compiles = []
    for entry in json.loads(path.read_bytes()):
        folder = path.parent / entry["directory"]
        words = expanded(entry.get("arguments") or shlex.split(entry["command"]), folder)
        compiler = next((word for word in words if not LAUNCHER.fullmatch(word)), "")
        source = entry["file"]
        options: list[str] = []
        for word in words:
            if word.startswith("-X"):
                options += [word, next(words, "")]
            elif word in OUTPUT_OPTIONS:
                next(words, "")
            elif (folder / word).resolve() == (folder / entry["file"]).resolve():
                source = word
            elif not DROPPED.fullmatch(word):
                options.append(word)
        compiles.append(Compile(folder, source, tuple(options), compiler.endswith("nvcc")))
    return [each for each in compiles if each.kind]


def choose_sources(path: Path, pattern: str, sample: int | None, seed: int = 0) -> list[Compile]:
    """Those of a vendor's compiles whose source matches, or a seeded sample of them."""
    works = [each for each in read_database(path) if re.search(pattern, each.source)]
    return random.Random(seed).sample(works, sample) if sample and sample < len(works) else works
