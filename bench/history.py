"""A copy of a git repository's working tree, which can go from commit to commit."""

import shutil
import subprocess
from pathlib import Path


class Failure(Exception):
    pass


def git(folder: Path, *words: str) -> str:
    done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"git {words[0]} failed in {folder}:\n{done.stderr}")
    return done.stdout.rstrip("\n")


class Checkout:
    def __init__(self, inside: Path, copy: Path) -> None:
        """The copy has the untracked files too, since a build may have generated headers."""
        self.original = Path(git(inside, "rev-parse", "--show-toplevel"))
        self.copy = copy
        git(self.original, "clone", "--shared", "--no-checkout", ".", str(copy))
        shutil.copytree(self.original, copy, symlinks=True, dirs_exist_ok=True,
                        ignore=shutil.ignore_patterns(".git", "*.o", "*.a", "*.so"))
        git(copy, "reset", "--quiet", self.resolve("HEAD"))

    def resolve(self, name: str) -> str:
        return git(self.original, "rev-parse", "--verify", "--short", f"{name}^{{commit}}")

    def go_to(self, commit: str) -> None:
        git(self.copy, "checkout", "--quiet", "--force", "--detach", commit)
