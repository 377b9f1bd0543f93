"""offload-inspect beside the vendors' tools, on real libraries."""

import collections
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import Contender, measure
from sdks import BIN, LLVM, TOOLS, cuda_home

INSPECT = str(BIN / "offload-inspect")


@dataclass(frozen=True)
class Listing:
    title: str
    ours: Contender
    peer: Contender
    # Finds the architecture of each image in the peer's output.
    pattern: str

    def agreement(self) -> str:
        # The limit is on what it allocates. Resident memory counts mapped files too.
        said = json.loads(subprocess.check_output(
            ["prlimit", "--data=100000000", *self.ours.command, "--json"]))
        # cuobjdump names PTX after its GPU, and leaves out the suffix of a family.
        ours = [re.sub(r"compute_(\w+)", r"sm_\1.ptx", image["arch"].replace("f", "", 1)
                       if image["kind"] == "cuda" else image["arch"])
                for image in said["files"][0]["images"]]
        measure(self.peer)
        theirs = re.findall(self.pattern, (self.peer.folder / "measure.log").read_text())
        if ours and ours == theirs:
            return f"the same {len(ours):,} images, in the same order"
        return f"DIFFERENT: {collections.Counter(ours)} and {collections.Counter(theirs)}"


def listing(kind: str, folder: Path) -> Listing:
    if kind == "cuda":
        library = Path(f"{cuda_home()}/lib64/libcublasLt.so")
        peer = Contender("cuobjdump", ["cuobjdump", "-lelf", "-lptx", str(library)], folder,
                         {"PATH": TOOLS})
        pattern = r"\.(sm_\d+a?(?:\.ptx)?)"
    else:
        # llvm-objdump writes the images beside the file that it is given.
        library = folder / "librocrand.so"
        library.symlink_to(next(Path("/usr/lib").glob("*/librocrand.so.1")))
        peer = Contender("llvm-objdump", [str(LLVM / "llvm-objdump"), "--offloading", library.name],
                         folder)
        pattern = r"amdhsa--(\S+)"
    if not library.exists():
        raise SystemExit(f"{library} is missing; install cuBLAS, or choose --kind hip")
    return Listing(f"Listing `{library.name}`, {library.stat().st_size / 2**20:.0f} MiB",
                   Contender("offload-inspect", [INSPECT, str(library)], folder), peer, pattern)
