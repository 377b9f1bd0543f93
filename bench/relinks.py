"""The link of relocatable HIP code, from an empty cache and after edits."""

import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from caches import cache_variables, edit, empty_cache
from compilers import OURS, STOCK
from kernels import kernel_rows
from measure import Contender, Cost, compare, measure
from twins import code_objects

ARCHS = ["gfx90a", "gfx1030"]
FLAGS = ["-O3", "-fgpu-rdc", *(f"--offload-arch={arch}" for arch in ARCHS)]
EDITS = [("host-only edit", "unit0.cu", "HOST_EDIT"),
         ("edit to one unit's kernels", "unit0.cu", "DEVICE_EDIT"),
         ("edit to the function that every kernel calls", "physics.cu", "SHARED_EDIT")]


class Relink:
    """Each linker gets objects in its own default format. Our driver compiles both, untimed."""

    def __init__(self, folder: Path, sources: Sequence[str], jobs: int) -> None:
        self.folder = folder
        self.jobs = jobs
        formats = {"ours": "", "stock": "--no-offload-new-driver"}
        (folder / "build.ninja").write_text("".join([
            f"rule hip\n  command = '{OURS}' {' '.join(FLAGS)} $format -x hip -c $in -o $out\n",
            f"rule cxx\n  command = '{OURS}' -c $in -o $out\n",
            *(f"build {name}/{source}.o: {'cxx' if source.endswith('.cpp') else 'hip'} {source}\n"
              f"  format = {flag}\n" for name, flag in formats.items() for source in sources)]))
        self.compile()
        objects = [f"{source}.o" for source in sources]
        self.ours = Contender("offload-clang", [OURS, *FLAGS, *objects], folder / "ours",
                              cache_variables(folder / "ours"))
        self.stock = Contender("stock Clang", [STOCK, *FLAGS, "--hip-link", *objects],
                               folder / "stock")

    def compile(self) -> None:
        measure(Contender("ninja", ["ninja", f"-j{self.jobs}"], self.folder,
                          cache_variables(self.folder)))

    def kernel_tables(self) -> Iterator[tuple[str, list[str]]]:
        """By architecture, beside stock's link in one partition."""
        measure(self.ours)
        subprocess.run([*self.stock.command, "-flto-partitions=1"], cwd=self.stock.folder,
                       check=True)
        for arch in ARCHS:
            ours, stock = (code_objects(each.folder / "a.out", arch)[0]
                           for each in (self.ours, self.stock))
            yield arch, kernel_rows(ours, stock)

    def costs(self, runs: int, long_runs: int) -> Iterator[tuple[str, dict[str, Cost]]]:
        """Stock keeps nothing, so its link after an edit is its first one again."""
        afresh = replace(self.ours, prepare=lambda: empty_cache(self.ours.folder))
        cold = compare([afresh, self.stock], long_runs)
        yield "empty cache", cold
        for title, source, marker in EDITS:
            def prepare(source: str = source, marker: str = marker) -> None:
                edit(self.folder, source, marker)
                self.compile()

            yield title, cold | compare([replace(self.ours, prepare=prepare)],
                                        long_runs if source == "physics.cu" else runs)
