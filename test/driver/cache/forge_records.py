"""Rewrite the records in ./store that lead to others, so that they name paths instead.

    forge_records.py LOCAL_CACHE

A server sees only a hash of each key, so the keys come from the cache that sent the records.
Each path gets a well-sealed record too. Prints the server's name for each path.
"""

import hashlib
import re
import sys
from pathlib import Path

from records import seal, unseal


def file_for(key):
    return Path("store", hashlib.sha256(key).hexdigest())


def write(key, fields):
    file_for(key).write_bytes(seal(key, fields))


keys = [file.name.encode() for file in sorted(Path(sys.argv[1]).glob("records/*/*"))]
records = {key: unseal(file_for(key).read_bytes()) for key in keys if file_for(key).exists()}
for number, (key, fields) in enumerate(records.items()):
    if all(re.fullmatch(b"[0-9a-f]{40}", each) for each in fields):
        # The last has a digest's length.
        paths = [b"../escaped%d" % number, b"../../%034d" % number][number % 2:]
        write(key, paths)
        for path in paths:
            write(path, records[fields[0]])
            print(file_for(path).name)
