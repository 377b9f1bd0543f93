"""Follows a page of the manual in the current folder, as a reader would.

A code block after "Save this as `NAME`:" is a file. In a console block, a line that starts
with "$ " is a command, and the lines up to the next command are its output, in which "..."
matches any text within a line. A command may fail only if the next one is "echo $?".
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"(?:Save\sthis\sas\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*)\n", re.M)
# Ends a command's output with its status, and leaves that in $? for the next command.
REPORT = r"""status=$?; printf '\0%d\0' $status; (exit $status)"""


def read_page(page):
    """Writes the page's files, and returns its commands, each with the output shown."""
    steps = []
    for name, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "console" and COMMAND.match(text):
            pieces = COMMAND.split(text)
            steps += zip(pieces[1::2], pieces[2::2])
        else:
            sys.exit(f"{page}: this block is neither a file nor a console:\n{text}")
    return steps


def run(commands):
    """Runs the commands in one shell, and returns the output and status of each."""
    script = "".join(f"{command}\n{REPORT}\n" for command in commands)
    pieces = subprocess.run(["bash", "-o", "pipefail", "-c", script], encoding="utf-8",
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout.split("\0")
    return list(zip(pieces[0::2], map(int, pieces[1::2])))


def main():
    page = Path(sys.argv[1])
    steps = read_page(page)
    if not steps:
        sys.exit(f"{page} has no commands")
    commands = [command for command, _ in steps]
    results = run(commands)
    if len(results) != len(steps):
        sys.exit(f"the shell ended early, at: {commands[len(results)]}")

    problems = []
    for (command, shown), (printed, status), following in zip(steps, results, commands[1:] + [""]):
        if not re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed):
            difference = difflib.unified_diff(
                shown.splitlines(), printed.splitlines(), "shown", "printed", lineterm="")
            problems += [f"$ {command}", *difference]
        if status and following != "echo $?":
            problems += [f"$ {command}", f"exit status {status}"]
    if problems:
        sys.exit("\n".join(problems))
    print(len(steps), "commands")


if __name__ == "__main__":
    main()
