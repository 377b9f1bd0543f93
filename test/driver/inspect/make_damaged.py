"""Write files whose headers lie, from the objects of bad-input.test."""

import struct
from pathlib import Path

MAGIC = b"__CLANG_OFFLOAD_BUNDLE__"
ID = b"hipv4-amdgcn-amd-amdhsa--gfx90a"


def bundle(content, names=(ID,)):
    """Every entry has the same bytes."""
    start = len(MAGIC) + 8 + sum(24 + len(name) for name in names)
    return (MAGIC + struct.pack("<Q", len(names))
            + b"".join(struct.pack("<QQQ", start, len(content), len(name)) + name for name in names)
            + content)


def archive(content):
    return b"!<arch>\n" + b"member/".ljust(48) + b"%-10d`\n" % len(content) + content


def compressed(size, version=3):
    return b"CCOB" + struct.pack("<HHQQQ", version, 1, 48, size, 0) + bytes(16)


cuda = bytearray(Path("cuda.o").read_bytes())
struct.pack_into("<Q", cuda, cuda.index(b"\x50\xed\x55\xba") + 24, 1 << 40)
nested = b"code"
for _ in range(8):
    nested = bundle(archive(nested + bytes(len(nested) % 2)))

for name, content in {
    "long-entry.o": cuda,
    "huge.bundle": compressed(1 << 50),
    "large.bundle": compressed(1 << 33),
    "version.bundle": compressed(10, version=9),
    "overlapping.bundle": bundle(bytes(1000), [ID] * 3),
    "nested.bundle": nested,
    "thin.bundle": bundle(b"!<thin>\n"),
    "escaping.bundle": bundle(b"code", [ID + b"/../../../up\x1b[2J\xff"]),
}.items():
    Path(name).write_bytes(content)
