"""Rewrite the records in ./store that lead to others, so that they name paths instead.

    forge_records.py LOCAL_CACHE

A server sees only a hash of each key, so the keys come from the cache that sent the records.
Each path gets a well-sealed record too. Prints the server's name for each path.
"""

import hashlib
import re
import sys
from pathlib import Path

from records import number, seal, text, unseal


def file_for(key):
    return Path("store", hashlib.sha256(key).hexdigest())


def write(key, content):
    file_for(key).write_bytes(seal(key, content))


keys = [file.name.encode() for file in sorted(Path(sys.argv[1]).glob("records/*/*"))]
records = {key: unseal(file_for(key).read_bytes()) for key in keys if file_for(key).exists()}
for index, (key, content) in enumerate(records.items()):
    # A list of one digest, or a digest. "(" is its length.
    if match := re.fullmatch(rb"(\x01?)\(([0-9a-f]{40})", content):
        # The last has a digest's length.
        paths = [b"../escaped%d" % index, b"../../%034d" % index][index % 2:]
        write(key, number(len(paths)) + b"".join(map(text, paths)) if match[1] else text(paths[0]))
        for path in paths:
            write(path, records[match[2]])
            print(file_for(path).name)
