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


def cubin(name, kernels):
    """Every kernel has the same name and the same code."""
    strings = b"\0" + name + b"\0"
    symbols = bytes(24) + struct.pack("<IBBHQQ", 1, 0x12, 0x10, 1, 0, 0) * kernels
    parts = [(0, b""), (1, bytes(10000)), (3, strings), (2, symbols)]
    body, headers = b"", b""
    for kind, content in parts:
        headers += struct.pack("<IIQQQQIIQQ", 0, kind, 0, 0, 64 + len(body), len(content), 2, 0, 8,
                               24 * (kind == 2))
        body += content + bytes(-len(content) % 8)
    return (b"\x7fELF\2\1\1".ljust(16, b"\0")
            + struct.pack("<HHIQQQIHHHHHH", 2, 190, 1, 0, 0, 64 + len(body), 80, 64, 0, 0, 64, 4, 2)
            + body + headers)


def with_field(kind, offset, value):
    """The CUDA object, with a field changed in the header of its first section of that type."""
    content = bytearray(Path("cuda.o").read_bytes())
    header = struct.unpack_from("<Q", content, 40)[0]
    while content[header + 4] != kind:
        header += 64
    struct.pack_into("<Q", content, header + offset, value)
    return content


cuda = bytearray(Path("cuda.o").read_bytes())
struct.pack_into("<Q", cuda, cuda.index(b"\x50\xed\x55\xba") + 24, 1 << 40)
# The code becomes a table of dynamic symbols, whose entries have no size.
second_table = bytearray(cubin(b"k", 1))
struct.pack_into("<I", second_table, len(second_table) - 3 * 64 + 4, 11)
nested = b"code"
for _ in range(8):
    nested = bundle(archive(nested + bytes(len(nested) % 2)))

for name, content in {
    "long-entry.o": cuda,
    "padded.o": with_field(1, 48, 1 << 33),
    "symbols.a": archive(second_table),
    "names.cubin": cubin(b"k" * 10000, 1000),
    "overlapping.cubin": cubin(b"k", 1000),
    "huge.bundle": compressed(1 << 50),
    "large.bundle": compressed(1 << 33),
    "version.bundle": compressed(10, version=9),
    "overlapping.bundle": bundle(bytes(1000), [ID] * 3),
    "nested.bundle": nested,
    "thin.bundle": bundle(b"!<thin>\n"),
    "escaping.bundle": bundle(b"code", [ID + b"/../../../up\x1b[2J\xff"]),
}.items():
    Path(name).write_bytes(content)


def bits(value, width):
    return format(value, f"0{width}b")[::-1]


def vbr(value, width):
    rest = value >> width - 1
    low = bits(value % (1 << width - 1), width - 1)
    return low + ("1" + vbr(rest, width) if rest else "0")


def aligned(stream):
    return stream + "0" * (-len(stream) % 32)


def block(before, number, records):
    """With abbreviation IDs of two bits."""
    body = aligned(records + bits(0, 2))
    head = aligned(before + bits(1, 2) + vbr(number, 8) + vbr(2, 4))
    return head + bits(len(body) // 32, 32) + body


def first_record(value):
    return bits(3, 2) + vbr(1, 6) + vbr(1, 6) + vbr(value, 6)


# A module of version 2, whose table of types says that it has 2 GiB of entries.
module = block("", 8, block(first_record(2), 17, first_record(1 << 28)))
Path("types.bc").write_bytes(
    b"BC\xc0\xde" + int(module[::-1], 2).to_bytes(len(module) // 8, "little"))
