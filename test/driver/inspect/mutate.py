"""Damage files at random. Every subcommand must end well, or with an error that names the file."""

import argparse
import random
import subprocess
import sys
from pathlib import Path

COMMANDS = [["list"], ["kernels"], ["size"], ["check", "--arch=sm_80"], ["extract", "-o", "out"],
            ["prune", "--arch=sm_80,gfx90a", "-o", "pruned"]]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--cases", type=int, required=True)
parser.add_argument("files", nargs="+", type=Path)
args = parser.parse_args()
refused = 0
for seed in range(args.cases):
    rng = random.Random(seed)
    content = bytearray(rng.choice(args.files).read_bytes())
    # Most of a file is padding, which nothing reads.
    places = [at for at, byte in enumerate(content) if byte]
    for at in rng.sample(places, rng.choice([1, 10, 100])):
        content[at] = rng.choice([0, 0xff, rng.randrange(256)])
    Path("damaged").write_bytes(content[:rng.choice(places)] if seed % 10 == 0 else content)
    for command in COMMANDS:
        done = subprocess.run(["offload-inspect", *command, "damaged"], capture_output=True,
                              timeout=60)
        if done.returncode not in ((2,) if b"'damaged" in done.stderr else (0, 1)):
            sys.exit(f"seed {seed}, {command[0]}: status {done.returncode}: {done.stderr}")
        refused += done.returncode == 2
print(f"{refused} refused" if refused else "nothing was noticed")
