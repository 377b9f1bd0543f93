#!/usr/bin/env python3
"""Write a source that calls each device function that some headers declare.

    sdk_functions.py --skip FILE FOLDER... < PREPROCESSED > SOURCE

It takes the functions outside templates, classes and namespaces that are declared in files
below those folders. FILE has regular expressions for names to leave out, and # comments.
"""

import argparse
import re
import sys
from pathlib import Path

TOKEN = re.compile(r'''"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|::|\.\.\.|\S''')
CLOSERS = {"(": ")", "{": "}", "[": "]"}
SPECIFIERS = {"static", "inline", "__inline__", "__inline", "extern", '"C"', '"C++"', "constexpr",
              "__extension__"}
PER_KERNEL = 40

PROLOGUE = """
template <class T> struct Plain { typedef T type; };
template <class T> struct Plain<T &> { typedef T type; };
template <int N, class F> struct Parameter;
template <class R, class A, class... More> struct Parameter<0, R(A, More...)> : Plain<A> {};
template <int N, class R, class A, class... More>
struct Parameter<N, R(A, More...)> : Parameter<N - 1, R(More...)> {};
#define ARG(n, ...) (*(Parameter<n, __VA_ARGS__>::type *)(memory + 64 * n))
struct Sink { char *memory; };
template <class T> __device__ void operator,(const T &value, Sink sink) {
  __builtin_memcpy(sink.memory, (const void *)&value, sizeof value);
  asm volatile("" ::: "memory");
}
"""


def tokens_below(text, folders):
    """Each token, and whether it is from one of the folders."""
    wanted = False
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            wanted = any(Path(marker[1]).resolve().is_relative_to(each) for each in folders)
        elif not line.startswith("#"):
            yield from ((token, wanted) for token in TOKEN.findall(line))


def group(tokens, closer):
    """Takes the tokens up to the closer, with each bracket as a list of its own."""
    found = []
    for token, _ in tokens:
        if token == closer:
            break
        found.append([token, *group(tokens, CLOSERS[token]), CLOSERS[token]]
                     if token in CLOSERS else token)
    return found


def declarations(tokens):
    words = []
    for token, wanted in tokens:
        if token == "{" and words[-2:-1] == ["extern"]:
            words = []
        elif token in ("{", ";", "}"):
            if token == "{":
                group(tokens, "}")
            if wanted:
                yield words
            words = []
        else:
            words.append([token, *group(tokens, CLOSERS[token]), CLOSERS[token]]
                         if token in CLOSERS else token)


def flat(words):
    return " ".join(flat(each) if isinstance(each, list) else each for each in words)


def without_attributes(words):
    marks = ("__attribute__", "__attribute", "__asm", "asm")
    return [word for before, word in zip([""] + words, words)
            if before not in marks and word not in marks and not flat([word]).startswith("[ [")
            and (isinstance(word, list) or word not in SPECIFIERS)]


def function_in(words):
    """Its name and its parameters, or None."""
    if not re.search(r"__attribute(__)? \( \( device \)", flat(words)) or any(
            word in words for word in ("template", "operator", "typedef", "::", "=")):
        return None
    words = without_attributes(words)
    lists = [at for at, word in enumerate(words) if isinstance(word, list)]
    if not lists or lists[0] < 2 or "..." in words[lists[0]]:
        return None
    inside = without_attributes(words[lists[0]][1:-1])
    text = flat([word for word in inside if word[:1] != ["("]] if "=" in inside else inside)
    parameters = [each.split("=")[0].strip() for each in text.split(",")]
    return words[lists[0] - 1], [each for each in parameters if each not in ("", "void")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip", type=Path, required=True)
    parser.add_argument("folders", nargs="+", type=lambda text: Path(text).resolve())
    args = parser.parse_args()
    skipped = re.compile("|".join(re.sub("#.*", "", args.skip.read_text()).split()))
    calls = {}
    for words in declarations(tokens_below(sys.stdin.read(), args.folders)):
        if (found := function_in(words)) and not skipped.fullmatch(found[0]):
            name, parameters = found
            arguments = (f"ARG({at}, void({', '.join(parameters)}))"
                         for at in range(len(parameters)))
            calls[f"  ::{name}({', '.join(arguments)}), Sink{{memory}};"] = None
    print(PROLOGUE)
    for start in range(0, len(calls), PER_KERNEL):
        print(f"__global__ void calls{start}(char *memory) {{",
              *list(calls)[start:start + PER_KERNEL], "}", sep="\n")
    print("int main() {}")


if __name__ == "__main__":
    main()
