"""Each contender's cache, and the edits that it is measured after."""

import re
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from measure import Contender


def cache_variables(folder: Path) -> dict[str, str]:
    cache = str(folder / "cache")
    return {"CCACHE_DIR": cache, "OFFLOAD_CLANG_CACHE_DIR": cache, "OFFLOAD_CLANG_CACHE": "on",
            "SCCACHE_DIR": cache, "SCCACHE_SERVER_UDS": f"{cache}.socket"}


def empty_cache(folder: Path) -> None:
    shutil.rmtree(folder / "cache", ignore_errors=True)


def cache_mib(folder: Path) -> float:
    return sum(file.stat().st_blocks for file in (folder / "cache").rglob("*")) / 2048


def edit(folder: Path, source: str, marker: str) -> None:
    """Raises the number before the marker, to a value that no cache has seen."""
    text, count = re.subn(rf"\d+(?= /\* {marker} \*/)", lambda old: str(int(old[0]) + 1),
                          (folder / source).read_text())
    if not count:
        raise ValueError(f"{source} has no {marker}")
    (folder / source).write_text(text)


def after(step: Callable[[Path], None], contenders: list[Contender]) -> list[Contender]:
    """The same contenders, each measured after a step in its own folder."""
    def prepared(each: Contender) -> Contender:
        return replace(each, prepare=lambda: step(each.folder))

    return [prepared(each) for each in contenders]
