"""What `calibrate` returns, and how it is put in words."""

import dataclasses
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.console import RenderableType

from kikiwake._base.tabular import TabularList
from kikiwake._base.terminal import new_table, plain, show
from kikiwake._measure.calibration.rates import Counts
from kikiwake._measure.runs.display import clipped
from kikiwake._measure.runs.export import flatten
from kikiwake._measure.runs.statistics import Interval


class Disagreement(NamedTuple):
    """A row on which the metric's verdict is not the `label` that people gave."""

    row: int
    repeat: int
    label: bool
    score: float
    feedback: str
    example: Any
    prediction: Any


class Disagreements(TabularList[Disagreement]):
    def _columns(self) -> Iterable[str]:
        return "row", "repeat", "label", "score", "feedback"

    def _rows(self) -> Iterator[dict[str, Any]]:
        for item in self:
            cells = {name: getattr(item, name) for name in self._columns()}
            yield cells | flatten(item.example, "example") | flatten(item.prediction, "prediction")


class Line(NamedTuple):
    name: str
    value: float | None
    interval: Interval | None
    meaning: str


@dataclass(frozen=True, repr=False)
class Calibration:
    """How far a metric agrees with people, and the score that people would give the whole run.

    `score` is the share of the run's rows that people would pass, and `interval` is its 95%
    interval. Both are None if the labelled rows are plainly no random sample, as `doubt` then says.
    `uncorrected` is the metric's own score, and `labels_alone` is the estimate without its help.
    `true_positive_rate` is the share of the answers that people passed which the metric passes too,
    and `true_negative_rate` is the same for those that they failed. `kappa` is Cohen's.
    Each of these has an interval, and is None if the labels cannot give it.
    `counts` has the labelled rows by both verdicts, and `disagreements` those where they differ.
    """

    run: str
    metric: str
    pass_rule: str
    pass_share: float  # Of all the rows, by the metric.
    rows: int
    labelled: int
    score: float | None
    interval: Interval | None
    worth: int  # How many labels alone would give an interval as narrow.
    uncorrected: float
    uncorrected_interval: Interval
    labels_alone: float
    labels_alone_interval: Interval
    true_positive_rate: float | None
    true_positive_rate_interval: Interval | None
    true_negative_rate: float | None
    true_negative_rate_interval: Interval | None
    kappa: float | None
    kappa_interval: Interval | None
    counts: Counts
    disagreements: Disagreements
    doubt: str | None
    notes: list[str]

    @property
    def title(self) -> str:
        return (
            f"{self.metric} against people, on {self.labelled:,} of the {self.rows:,} rows "
            f"of {self.run}"
        )

    @property
    def lines(self) -> list[Line]:
        """The figures as the terminal and the report show them."""
        both, people_only, metric_only, neither = self.counts
        corrected = f"the share that people would pass; as sure as {self.worth:,} labels alone"
        own = f"by the metric, which passes {self.pass_share:.0%} of the rows ({self.pass_rule})"
        right = f"it passes {both:,} of the {both + people_only:,} that people pass"
        wrong = f"it fails {neither:,} of the {neither + metric_only:,} that people fail"
        return [
            Line("corrected score", self.score, self.interval, "" if self.doubt else corrected),
            self._line("labels alone", "labels_alone", "without the metric's help"),
            self._line("uncorrected score", "uncorrected", own),
            self._line("true-positive rate", "true_positive_rate", right),
            self._line("true-negative rate", "true_negative_rate", wrong),
            self._line("kappa", "kappa", "agreement beyond chance, where 1 is perfect"),
        ]

    def _line(self, name: str, figure: str, meaning: str) -> Line:
        return Line(name, getattr(self, figure), getattr(self, f"{figure}_interval"), meaning)

    def show(self, rows: int = 10) -> None:
        """Print the figures, and the first rows on which the metric and people disagree."""
        show(*self._figures(), *self._disagreements(rows))

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `kikiwake calibrate --json` prints it."""
        values = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        disagreements = [item._asdict() for item in self.disagreements]
        return values | {"counts": self.counts._asdict(), "disagreements": disagreements}

    def _figures(self) -> Iterator[RenderableType]:
        yield plain(self.title, "bold")
        table = new_table("figure", "value", "95% CI", "", right=("value",))
        for name, value, interval, meaning in self.lines:
            figures = ("unknown", "") if value is None else (f"{value:.3f}", f"{interval:.3f}")
            table.add_row(*map(plain, [name, *figures, meaning]))
        yield table
        yield from map(plain, self.notes)

    def _disagreements(self, rows: int) -> Iterator[RenderableType]:
        count = len(self.disagreements)
        yield from ("", plain(f"They disagree on {count:,} of {self.labelled:,}.", "bold"))
        if not count or not rows:
            return
        table = new_table("row", "people", "score", "example", "prediction", "reason")
        for item in self.disagreements[:rows]:
            texts = map(clipped, [item.example, item.prediction, item.feedback])
            label = "pass" if item.label else "fail"
            table.add_row(str(item.row), label, f"{item.score:.3f}", *texts)
        yield table
        if count > rows:
            yield plain(f"and {count - rows:,} more", "dim")

    def __str__(self) -> str:
        figures = [
            f"{name} unknown" if value is None else f"{name} {value:.3f} {interval:.3f}"
            for name, value, interval, _ in self.lines
        ]
        return f"{self.title}: {'; '.join(figures)}"

    def __repr__(self) -> str:
        return f"<Calibration of {self}>"
