"""The form in which the cache stores a record, for tests that alter one."""

import ctypes
import io

XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
XXH3.restype = ctypes.c_uint64
ZSTD = ctypes.CDLL("libzstd.so.1")


def number(value):
    rest = value >> 7
    return bytes([value & 0x7F | 0x80]) + number(rest) if rest else bytes([value])


def text(data):
    return number(len(data)) + data


def read_number(stream):
    byte = stream.read(1)[0]
    return byte & 0x7F | read_number(stream) << 7 if byte & 0x80 else byte


def read_text(stream):
    return stream.read(read_number(stream))


def checksum(data):
    return number(XXH3(data, ctypes.c_size_t(len(data))))


def zstd(function, data, room, *more):
    result = ctypes.create_string_buffer(room)
    size = function(result, ctypes.c_size_t(room), data, ctypes.c_size_t(len(data)), *more)
    assert 0 <= size <= room
    return result.raw[:size]


def unseal(sealed):
    stream = io.BytesIO(sealed)
    _, size = read_number(stream), read_number(stream)
    return zstd(ZSTD.ZSTD_decompress, read_text(stream), size)


def seal(key, plain):
    size, body = number(len(plain)), zstd(ZSTD.ZSTD_compress, plain, 2 * len(plain) + 64, 1)
    return checksum(text(key) + size + checksum(body)) + size + text(body)
