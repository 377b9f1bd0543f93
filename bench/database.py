"""Reads a compile_commands.json, and gives each of its compiles to another compiler."""

import json
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from compilers import stock_flags
from sdks import cuda_home

LAUNCHERS = {"ccache", "sccache"}
# They name files in the project's build folder, which a benchmark must not write.
OUTPUT_OPTIONS = {"-o", "-MF", "-MT", "-MQ", "-MJ"}


@dataclass(frozen=True)
class Compile:
    folder: Path
    source: str
    # Without the compiler, the source and the outputs.
    options: tuple[str, ...]

    @property
    def kind(self) -> str:
        """cuda, hip or openmp, or empty if it does not offload."""
        language = Path(self.source).suffix[1:]
        for option, value in zip(self.options, [*self.options[1:], ""]):
            if option.startswith("-x"):
                language = option[2:] or value
        if language in ("cu", "cuda", "hip"):
            return "hip" if language == "hip" else "cuda"
        offloads = any(each.startswith(("--offload-arch=", "-fopenmp-targets="))
                       for each in self.options)
        return "openmp" if offloads else ""

    def command(self, compiler: list[str], output: Path) -> list[str]:
        return [*compiler, *self.options, self.source, "-o", str(output)]

    def adding(self, *options: str) -> "Compile":
        return replace(self, options=(*self.options, *options))

    def for_stock(self) -> "Compile":
        return replace(self, options=(*stock_flags(self.kind), *self.options))

    def for_nvcc(self) -> "Compile":
        """Keeps the options that say what the program is. Warnings are dropped."""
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


def read_database(path: Path) -> list[Compile]:
    """Those of its compiles that offload."""
    compiles = []
    for entry in json.loads(path.read_bytes()):
        folder = path.parent / entry["directory"]
        words = iter(entry.get("arguments") or shlex.split(entry["command"]))
        compiler = next(word for word in words if Path(word).name not in LAUNCHERS)
        if Path(compiler).name == "nvcc":
            raise ValueError("its commands are nvcc's; configure the project for Clang")
        source, options = entry["file"], []
        for word in words:
            if word in OUTPUT_OPTIONS:
                next(words)
            elif (folder / word).resolve() == (folder / entry["file"]).resolve():
                source = word
            elif word not in ("-MD", "-MMD", "-MP", "--"):
                options.append(word)
        compiles.append(Compile(folder, source, tuple(options)))
    return [each for each in compiles if each.kind]
