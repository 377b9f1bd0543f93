"""The form in which the cache stores a record, for tests that alter one."""

import ctypes
import struct

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
XXH3.restype = ctypes.c_uint64
ZSTD = ctypes.CDLL("libzstd.so.1")


def pack(*fields):
    return b"".join(struct.pack("<Q", len(each)) + each + bytes(-len(each) % 8) for each in fields)


def unpack(data):
    while data:
        size = struct.unpack_from("<Q", data)[0]
        yield data[8:8 + size]
        data = data[8 + size + -size % 8:]


def checksum(data):
    return b"%X" % XXH3(data, ctypes.c_size_t(len(data)))


def zstd(function, data, room, *more):
    result = ctypes.create_string_buffer(room)
    size = function(result, ctypes.c_size_t(room), data, ctypes.c_size_t(len(data)), *more)
    assert 0 <= size <= room
    return result.raw[:size]


def unseal(sealed):
    _, size, body = unpack(sealed)
    return list(unpack(zstd(ZSTD.ZSTD_decompress, body, int(size))))


def seal(key, fields):
    plain = pack(*fields)
    size, body = b"%d" % len(plain), zstd(ZSTD.ZSTD_compress, plain, 2 * len(plain) + 64, 1)
    return pack(checksum(pack(key, size, checksum(body))), size, body)
