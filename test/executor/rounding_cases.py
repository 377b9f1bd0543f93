#!/usr/bin/env python3
"""Print a table for known_values.py: seeded operands, with results from exact fractions."""

import math
import random
from fractions import Fraction

# The bits of the exponent and of the fraction, and the register.
FORMATS = {"f16": (5, 10, "h"), "bf16": (8, 7, "h"), "f32": (8, 23, "r"), "f64": (11, 52, "d")}
MODES = ["rn", "rz", "rm", "rp"]
TO_INTEGER = {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}
INTEGERS = {"s16": "h", "u32": "r", "s32": "r", "s64": "d", "u64": "d"}
PER_FORM = 40
generator = random.Random(1)


def value(name, bits):
    exponent, fraction, _ = FORMATS[name]
    sign, magnitude = divmod(bits, 1 << (exponent + fraction))
    field, rest = divmod(magnitude, 1 << fraction)
    scale = Fraction(2) ** (max(field, 1) + 1 - (1 << exponent - 1) - fraction)
    return (-1) ** sign * (rest + (bool(field) << fraction)) * scale


def rounded(name, number, mode):
    """Finds the two neighbours by bisection, so it shares no method with the executor."""
    exponent, fraction, _ = FORMATS[name]
    low, high = 0, ((1 << exponent) - 1) << fraction
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if value(name, middle) <= abs(number) else (low, middle)
    below, above = abs(number) - value(name, low), value(name, high) - abs(number)
    if mode == "rn":
        away = below > above or (below == above and low % 2)
    else:
        away = below and mode == ("rm" if number < 0 else "rp")
    return (high if away else low) | (number < 0) << (exponent + fraction)


def operand(name):
    """Finite and not zero. Most are near 1, and few have all their bits, so that ties occur."""
    exponent, fraction, _ = FORMATS[name]
    bias = (1 << exponent - 1) - 1
    field = generator.choice([0, 1, 2 * bias, generator.randint(0, 2 * bias), *(
        bias + generator.randint(-8, 14) for _ in range(8))])
    rest = generator.getrandbits(fraction) & -1 << generator.randrange(fraction)
    return generator.getrandbits(1) << (exponent + fraction) | (field << fraction | rest or 1)


def root(number):
    """Exact if the root is, and else between the same neighbours as the root."""
    scaled = int(abs(number) * 4**1200)
    floor = math.isqrt(scaled)
    return (floor + Fraction(floor * floor != scaled, 2)) / 2**1200


def arithmetic(name, mode):
    operations = {"add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b,
                  "fma": lambda a, b, c: a * b + c}
    register = FORMATS[name][2]
    if register != "h":
        operations |= {"div": lambda a, b: a / b, "rcp": lambda a: 1 / a, "sqrt": lambda a: root(a)}
    for opcode, exact in operations.items():
        inputs = [operand(name) for _ in range(exact.__code__.co_argcount)]
        result = exact(*(value(name, each) for each in inputs))
        if result and (opcode != "sqrt" or value(name, inputs[0]) > 0):
            operands = ", ".join(f"{register}={each:#x}" for each in inputs)
            yield f"{opcode}.{mode}.{name} {register}, {operands}", rounded(name, result, mode)


def conversions(name, mode):
    _, fraction, register = FORMATS[name]
    for wider in ("f32", "f64"):
        if FORMATS[wider][1] > fraction:
            bits = operand(wider)
            yield (f"cvt.{mode}.{name}.{wider} {register}, {FORMATS[wider][2]}={bits:#x}",
                   rounded(name, value(wider, bits), mode))
    for integer, held in INTEGERS.items():
        width = int(integer[1:])
        lowest = -(1 << width - 1) if integer[0] == "s" else 0
        number = generator.randrange(lowest, lowest + (1 << width)) >> generator.randrange(width)
        yield (f"cvt.{mode}.{name}.{integer} {register}, {held}={number % 2**width:#x}",
               rounded(name, Fraction(number), mode))
        bits = operand(name)
        number = min(max(TO_INTEGER[mode](value(name, bits)), lowest), lowest + (1 << width) - 1)
        yield f"cvt.{mode}i.{integer}.{name} {held}, {register}={bits:#x}", number % 2**width


for name, (_, _, register) in FORMATS.items():
    for mode in MODES:
        for turn in range(PER_FORM):
            cases = list(arithmetic(name, mode)) if register != "h" or mode == "rn" else []
            for code, bits in cases + (list(conversions(name, mode)) if turn % 4 == 0 else []):
                print(f"{code} -> {bits:#x}")
