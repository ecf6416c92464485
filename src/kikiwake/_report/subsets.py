"""A board's scores, split by one field of the examples."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kikiwake._base.tables.writing import cell_text
from kikiwake._measure.examples import find_field
from kikiwake._measure.runs.samples import Sample
from kikiwake._report.boards import Board
from kikiwake._tasks.benchmark.datasets import SUBSET_ORDER

MOST_SUBSETS = 50
_NO_VALUE = ""


class Subset(NamedTuple):
    name: str
    samples: dict[str, dict[int, Sample]]  # By metric and then by run, where it scored any.
    unscored: Counter[tuple[str, int]]  # The rows that a metric left unscored in a run.


class Split(NamedTuple):
    field: str
    subsets: list[Subset]
    notes: list[str]


def split(board: Board, by: str | None) -> Split:
    """Every example falls in exactly one subset. Without `by`, the field is `subset`."""
    field = by or "subset"
    groups = _examples_by_value(board, field)
    without_value = groups.pop(_NO_VALUE, [])
    if not groups:
        return Split(field, [], [f"No example here has a value for {field}."] if by else [])
    if len(groups) == 1 and not without_value and not by:
        return Split(field, [], [f"Every example has the same {field}, {next(iter(groups))}."])

    largest = set(sorted(groups, key=lambda value: -len(groups[value]))[:MOST_SUBSETS])
    values = dict.fromkeys([*SUBSET_ORDER, *groups])
    subsets = [_subset(board, value, groups[value]) for value in values if value in largest]
    notes = []
    if smaller := groups.keys() - largest:
        name = f"({len(smaller):,} more)"
        subsets.append(_subset(board, name, [i for value in smaller for i in groups[value]]))
        notes.append(
            f"The field {field} has {len(groups):,} values. The {MOST_SUBSETS} largest subsets are "
            f"shown, and the rest are counted together as {name}. To split by another field, use "
            "kikiwake report --by FIELD."
        )
    if without_value:
        subsets.append(_subset(board, "(none)", without_value))
        count = len(without_value)
        examples = "1 example, which is" if count == 1 else f"{count:,} examples, which are"
        notes.append(f"The field {field} is missing or empty in {examples} counted as (none).")
    return Split(field, subsets, notes)


def _examples_by_value(board: Board, field: str) -> dict[str, list[int]]:
    """Values are grouped by how they are written, so null, "" and no field at all are one."""
    groups = defaultdict(list)
    for index, example in board.examples.items():
        groups[cell_text(find_field(example, field)).strip()].append(index)
    return groups


def _subset(board: Board, name: str, indexes: list[int]) -> Subset:
    samples: dict[str, dict[int, Sample]] = {metric: {} for metric in board.metrics}
    for metric, by_run in board.samples.items():
        for number, sample in by_run.items():
            if scored := [index for index in sorted(indexes) if index in sample.scores]:
                samples[metric][number] = sample.only(scored)
    members = set(indexes)
    unscored = Counter(
        (metric, number)
        for number, run in board.runs.items()
        for row in run.failures
        if row.index in members
        for metric in row.unscored
    )
    return Subset(name, samples, unscored)
