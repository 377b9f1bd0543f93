"""The job graph of a measured build, and the time that it would take on more cores."""

import heapq
import json
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Makes each of ninja's commands leave what read_jobs() reads.
RECORDING = "--offload-explain --offload-trace=$out.trace 2> $out.log"


@dataclass(eq=False)
class Task:
    """A stretch of a job that holds one core."""
    name: str
    seconds: float
    after: list["Task"] = field(default_factory=list)


def commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each output with its command, without the redirection. The link is last."""
    for line in subprocess.check_output(["ninja", "-t", "commands"], cwd=folder,
                                        text=True).splitlines():
        words = shlex.split(line.partition(" 2> ")[0])
        yield words[words.index("-o") + 1], words


def read_commands(folder: Path) -> list[Task]:
    """For a compiler that runs its passes one after another."""
    rows = [line.split("\t") for line in (folder / ".ninja_log").read_text().splitlines()[1:]]
    seconds = {row[3]: (int(row[1]) - int(row[0])) / 1000 for row in rows}
    tasks = [Task(output, seconds[output]) for output, _ in commands(folder)]
    tasks[-1].after = tasks[:-1]
    return tasks


def stretches_of(job: int, events: list[dict[str, Any]]) -> list[Task]:
    """With those of its subjobs. A backend follows its front end without giving up its core."""
    found: list[Task] = []
    subjobs: list[Task] = []
    own: list[Task] = []
    for event in events:
        details = event["args"]
        if details.get("parent") == job:
            subjobs.append(Task(event["name"], event["dur"] / 1e6, own[-1:]))
        elif details["id"] == job and "extra" not in details:
            if not own or subjobs or details.get("stage") != "backend":
                own.append(Task(event["name"], 0, own[-1:] + subjobs))
                found += [*subjobs, own[-1]]
                subjobs = []
            own[-1].seconds += event["dur"] / 1e6
    return found


def fan_out(whole: Task, pieces: list[Task], seconds: float) -> list[Task]:
    """Has `pieces` do side by side what took `seconds` of `whole`. Returns the new tasks."""
    rest = Task(whole.name, max(whole.seconds - seconds, 0), whole.after)
    for piece in pieces:
        piece.after = [rest]
    whole.seconds, whole.after = 0, [rest, *pieces]
    return [rest, *pieces]


def read_jobs(folder: Path, ran: Iterable[tuple[str, list[str]]]) -> list[Task]:
    """Beside the plan's edges, a job waits for all of the one whose work it reused."""
    tasks: list[Task] = []
    builders: dict[str, list[Task]] = {}
    users: list[tuple[Task, str]] = []
    for output, words in ran:
        plan = json.loads(subprocess.check_output([*words, "--offload-plan=json"], cwd=folder))
        events = json.loads((folder / f"{output}.trace").read_text())["traceEvents"]
        notes = (folder / f"{output}.log").read_text()
        start = Task(f"plan {output}", events[0]["dur"] / 1e6, [] if "-c" in words else tasks[:])
        tasks.append(start)
        stretches: list[list[Task]] = []
        passes: dict[str, Task] = {}
        for job in plan["jobs"]:
            own = stretches_of(job["id"], events[1:])
            own[0].after = [start, *(stretches[each][-1] for each in job["after"])]
            own[-1].after += [stretches[each][-1] for each in job["late_after"]]
            stretches.append(own)
            tasks += own
            if job["kind"] != "compile":
                continue
            arch = job["arch"]
            passes[arch] = own[-1]
            if parser := re.search(rf"\({arch}\): front end: reused: shared with (\w+)", notes):
                own[0].after.append(passes[parser[1]])
            elif f"({arch}): preamble: reused" in notes:
                users.append((own[0], arch))
            elif f"({arch}): preamble: ran" in notes:
                builders.setdefault(arch, []).append(own[max(len(own) - 2, 0)])
    for user, arch in users:
        user.after.append(builders[arch][0])
    return tasks


def critical_path(tasks: list[Task]) -> list[Task]:
    paths: dict[Task, list[Task]] = {}

    def longest(ends: list[Task]) -> list[Task]:
        for end in ends:
            if end not in paths:
                paths[end] = [*longest(end.after), end]
        return max((paths[end] for end in ends), key=total, default=[])

    return longest(tasks)


def total(tasks: list[Task]) -> float:
    return sum(task.seconds for task in tasks)


def simulate(tasks: list[Task], cores: int) -> float:
    """Each free core takes the first task that is ready."""
    waiting = list(tasks)
    running: list[tuple[float, int, Task]] = []
    done: set[Task] = set()
    now = 0.0
    while waiting or running:
        ready = [task for task in waiting if done.issuperset(task.after)]
        for task in ready[:cores - len(running)]:
            waiting.remove(task)
            heapq.heappush(running, (now + task.seconds, id(task), task))
        now, _, finished = heapq.heappop(running)
        done.add(finished)
    return now


def projection_headings(cores: Sequence[int]) -> list[str]:
    return ["Measured", "All jobs", "Critical path",
            *(f"Projected, {count} cores" for count in cores)]


def projection_row(title: str, measured: float, tasks: list[Task], cores: Sequence[int]) -> str:
    times = [measured, total(tasks), total(critical_path(tasks)),
             *(simulate(tasks, count) for count in cores)]
    return f"| {title} | {' | '.join(f'{each:.1f} s' for each in times)} |"
