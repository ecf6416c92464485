"""A board is the runs that share examples. Only they can be compared with each other."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._measure.runs.comparison import DifferentDataError, Numbering
from kikiwake._measure.runs.head_to_head import HeadToHead
from kikiwake._measure.runs.run import Run
from kikiwake._measure.runs.samples import Sample, on_one_scale
from kikiwake._report.scales import ScoreRange, range_of

# Each baseline is tested against every other run, so without a limit the time grows as a square.
MOST_BASELINES = 10


@dataclass(frozen=True)
class Board:
    runs: Mapping[int, Run]  # By their numbers in the report, in the order given.
    metrics: Sequence[str]  # The report opens on the first.

    @property
    def title(self) -> str:
        header = next(iter(self.runs.values())).header
        count = max(header.examples, len(self.examples))
        title = "1 example" if count == 1 else f"{count:,} examples"
        if protocol := header.metadata.get("protocol"):
            title += f", protocol {protocol}"
        return title

    @property
    def baselines(self) -> list[int]:
        """The runs that a reader can choose as the baseline. The report opens on the first."""
        return list(self.runs)[:MOST_BASELINES]

    def lower_is_better(self, metric: str) -> bool:
        return any(sample.lower_is_better for sample in self.samples[metric].values())

    @functools.cached_property
    def ranges(self) -> dict[str, ScoreRange]:
        return {metric: range_of(by_run.values()) for metric, by_run in self.samples.items()}

    @functools.cached_property
    def head_to_head(self) -> HeadToHead | None:
        """The board's only run, if it holds a judge's verdicts on pairs of answers."""
        run, *others = self.runs.values()
        if others or not holds_pairs(run) or run.scores["win_rate"] is None:
            return None
        return HeadToHead(run.header, run.rows)

    @functools.cached_property
    def has_traces(self) -> bool:
        return any(row.trace for run in self.runs.values() for row in run.rows)

    @functools.cached_property
    def examples(self) -> dict[int, Any]:
        """The examples that any of the runs reached, by row number."""
        found = {row.index: row.example for run in self.runs.values() for row in run.rows}
        return {index: found[index] for index in sorted(found)}

    @functools.cached_property
    def samples(self) -> dict[str, dict[int, Sample]]:
        """For each metric, the scores of each run in which it scored any example."""
        scores = {number: run.scores for number, run in self.runs.items()}
        found = {}
        for metric in self.metrics:
            numbers = [number for number in self.runs if scores[number].get(metric) is not None]
            samples = on_one_scale([self.runs[number].sample(metric) for number in numbers])
            found[metric] = dict(zip(numbers, samples, strict=True))
        return found


def holds_pairs(run: Run) -> bool:
    """Whether `head_to_head` made the run. One that comes from a file is a plain `Run`."""
    return "left_out" in run.header.metadata and run.metric_names == ["win_rate"]


def group_into_boards(runs: Sequence[Run], first_metric: str | None) -> list[Board]:
    groups: list[tuple[Numbering, dict[int, Run]]] = []
    for number, run in enumerate(runs, start=1):
        for numbering, group in groups:
            with contextlib.suppress(DifferentDataError):
                group[number] = numbering.renumbered(run)
                break
        else:
            groups.append((Numbering(run), {number: run}))
    boards = []
    for _, group in groups:
        metrics = dict.fromkeys(name for run in group.values() for name in run.metric_names)
        boards.append(Board(group, sorted(metrics, key=lambda name: name != first_metric)))
    return boards
