#!/usr/bin/env python3
"""Compare what the SDK's overloaded functions return for each mix of argument types.

    sdk_types.py write FOLDER < PREPROCESSED > SOURCE
    sdk_types.py compare [--all-calls] SOURCE THEIRS OURS

The source has a table with a letter for each call: its type, or "-" if it does not compile. THEIRS
and OURS are files that hold that table, as PTX or as an object. With --all-calls, each call that
compiles with nvcc must compile here too.
"""

import itertools
import re
import sys
from collections import defaultdict
from pathlib import Path

from sdk_functions import declarations, function_in, tokens_below

NUMBERS = ["bool", "short", "int", "unsigned", "long", "unsigned long", "long long",
           "unsigned long long", "float", "double"]
FEW = ["int", "unsigned", "long", "float", "double"]
RESULTS = NUMBERS + ["void", "char", "unsigned short", "long double"]
SCALAR = re.compile(
    r"((?:(?:unsigned|signed|int|long|short|char|float|double|const) ?)+)(\*?) ?\w*")

PROLOGUE = "template <class T> struct Letter { enum { value = '?' }; };\n" + "".join(
    f"template <> struct Letter<{name}> {{ enum {{ value = '{chr(97 + at)}' }}; }};\n"
    for at, name in enumerate(RESULTS)) + """
#ifdef __CUDA_ARCH__
#define SIDE __device__
#else
#define SIDE
#endif
#define PROBE(probe, call) \\
  template <class... T> SIDE auto probe(int, T... x) -> Letter<decltype(call(x...))>; \\
  struct Missing##probe { enum { value = '-' }; }; \\
  SIDE Missing##probe probe(...);
#define AS(T) ((T)0)
"""


def shapes_by_name(text, folder):
    """Whether each parameter is a pointer, for the functions of numbers."""
    found = defaultdict(list)
    for words in declarations(tokens_below(text, [Path(folder).resolve()])):
        if function := function_in(words):
            matches = [SCALAR.fullmatch(each) for each in function[1]]
            if all(matches) and len(matches) <= 4:
                found[function[0]].append(tuple((each[1].strip(), each[2]) for each in matches))
    return found


def calls(signatures, is_math):
    """A function with one declaration takes anything that converts, unless <cmath> adds to it."""
    if len(set(signatures)) == 1 and not is_math:
        return {tuple("".join(each) for each in signatures[0])}
    found = set()
    for signature in signatures:
        free = [at for at, (_, star) in enumerate(signature) if not star][:3]
        for chosen in itertools.product(NUMBERS if len(free) < 2 else FEW, repeat=len(free)):
            given = dict(zip(free, chosen))
            if len(free) < 3 or len(set(chosen)) < 3:
                found.add(tuple(given.get(at, "".join(each)) for at, each in enumerate(signature)))
    return found


def write(folder):
    shapes = shapes_by_name(sys.stdin.read(), folder)
    print(PROLOGUE)
    rows = []
    for number, (name, signatures) in enumerate(sorted(shapes.items())):
        if re.search("_impl$|Atomic|^__nv|^__cuda|^cyl_bessel"
                     "|^__(pm|brkpt|prof|assert|any|all|ballot)",
                     name) or name in ("__signbitl", "__finitel", "__isinfl", "__isnanl"):
            continue
        is_math = name + "f" in shapes or name in ("abs", "isnan", "isinf", "signbit", "isfinite")
        in_std = is_math and not re.match(
            "__|r(sqrt|cbrt|hypot|norm)|norm|\\w+pi$|sincos|erf(c?inv|cx)"
            "|cyl|[jy][01n]$|exp10|powi|fdivide", name)
        for suffix, call in [("", name)] + [("s", "std::" + name)] * in_std:
            print(f"PROBE(probe{number}{suffix}, {call})")
            for types in sorted(calls(signatures, is_math)):
                arguments = "".join(f", AS({each})" for each in types)
                rows.append(f"  decltype(probe{number}{suffix}(0{arguments}))::value,"
                            f" // {call}({', '.join(types)})")
    print('extern "C" { SIDE char table[] = {\'<\', \'<\', \'<\',', *rows, "'>'}; }", sep="\n")


def table_in(path):
    data = Path(path).read_bytes()
    if listed := re.search(rb"table\[\d+\] = \{([\d, ]+)\}", data):
        data = bytes(map(int, listed[1].split(b",")))
    return re.search(rb"<<<([a-z?-]+)>", data)[1].decode()


def compare(source, theirs, ours, all_calls):
    names = re.findall(r"::value, // (.*)", Path(source).read_text())
    rows = list(zip(names, table_in(theirs), table_in(ours), strict=True))
    spelt = {chr(97 + at): name for at, name in enumerate(RESULTS)} | {"-": "nothing", "?": "?"}
    wrong = [f"{name} gives {spelt[mine]}, and {spelt[right]} with nvcc"
             for name, right, mine in rows
             if right not in (mine, "-") and (all_calls or mine != "-")]
    print(sum("-" not in each[1:] for each in rows), "calls compile on both sides")
    sys.exit("\n".join(wrong) or None)


if sys.argv[1] == "write":
    write(sys.argv[2])
else:
    compare(*sys.argv[-3:], all_calls="--all-calls" in sys.argv)
