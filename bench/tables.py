"""Prints figures as Markdown."""

from measure import Cost

COSTS = ["Scenario", "Compiler", "Wall time", "CPU time", "Largest process"]


def print_headings(headings: list[str]) -> None:
    print(f"\n| {' | '.join(headings)} |", "|---" * len(headings) + "|", sep="\n")


def print_table(headings: list[str], rows: list[str]) -> None:
    if rows:
        print_headings(headings)
        print(*rows, sep="\n")


def print_costs(scenario: str, costs: dict[str, Cost]) -> None:
    """Rows for the headings in COSTS."""
    ours = next(cost for name, cost in costs.items() if name.startswith("offload-"))
    for name, cost in costs.items():
        cells = [f"{cost.wall:.3f} s", f"{cost.cpu:.3f} s", f"{cost.mib:.0f} MiB"]
        ratios = [cost.wall / ours.wall, cost.cpu / ours.cpu, cost.mib / ours.mib]
        if cost is not ours:
            cells = [f"{cell} ({ratio:.2f}x)" for cell, ratio in zip(cells, ratios)]
        print("|", " | ".join([scenario if cost is ours else "", name, *cells]), "|", flush=True)
