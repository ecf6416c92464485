"""A against B: which of two programs' answers a judge prefers."""

import dataclasses
import functools
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from kikiwake._base.errors import InputError, RunError, quote, require_positive
from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.files import StrPath
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.tables.writing import cell_text
from kikiwake._measure.examples import (
    Example,
    MissingFieldError,
    Prediction,
    find_field,
    get_answer,
    has_field,
    no_field,
)
from kikiwake._measure.llm.client import Estimate
from kikiwake._measure.metrics.judge import Judge, check_judges, passages_of
from kikiwake._measure.metrics.pairwise import FLIPPED, SIDES, UNUSABLE, Pairwise, without_a_judge
from kikiwake._measure.metrics.rubrics import LOSS, TIE, WIN
from kikiwake._measure.runs.comparison import numbered_alike
from kikiwake._measure.runs.data_file import read_examples
from kikiwake._measure.runs.evaluate import as_examples
from kikiwake._measure.runs.rescoring import score_rows
from kikiwake._measure.runs.restoring import restore
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.runs.run import Run, RunLike, as_run
from kikiwake._measure.runs.sameness import with_clusters
from kikiwake._measure.runs.samples import Sample
from kikiwake._measure.runs.scoring import Scorer
from kikiwake._measure.runs.statistics import Interval, is_within_noise
from kikiwake._measure.runs.type_notes import NotSaved, Rebuilder


class HeadToHead(Run):
    """The result of `head_to_head`: a run whose rows are pairs of answers.

    A pair scores 1 if the candidate wins, 0.5 for a tie and 0 if it loses, so `score` is the
    candidate's win rate. The feedback holds the judge's reasons. `wins`, `ties` and `losses` count
    pairs, while the win rate and its `interval` average an example's repeats first.
    """

    @property
    def wins(self) -> int:
        """The pairs in which the candidate's answer is the better."""
        return self._outcomes.count(WIN)

    @property
    def ties(self) -> int:
        """The pairs in which neither answer is better, or whose verdict flipped."""
        return self._outcomes.count(TIE)

    @property
    def losses(self) -> int:
        """The pairs in which the baseline's answer is the better."""
        return self._outcomes.count(LOSS)

    @property
    def judged(self) -> int:
        """The pairs that the judge decided. Equal answers and failed programs need no judge."""
        return len(self._flips)

    @property
    def flips(self) -> int:
        """The pairs whose verdict changed with the order of the answers."""
        return sum(self._flips)

    @property
    def flip_rate(self) -> float | None:
        """`flips` as a share of `judged`, or None if the judge decided no pair."""
        return self.flips / self.judged if self.judged else None

    @property
    def failed(self) -> dict[str, int]:
        """For "baseline" and "candidate", the pairs in which that program gave no answer."""
        return {side: sum(f"{side}_error" in row.prediction for row in self.rows) for side in SIDES}

    @property
    def remarks(self) -> str:
        """The pairs that are unscored or missing, and those in which a program failed."""
        failed = [f"the {side} failed in {n:,}" for side, n in self.failed.items() if n]
        return ", ".join(filter(None, [super().remarks, *failed]))

    @property
    def left_out(self) -> int:
        """The examples that only one of the two runs has."""
        return int(self.header.metadata["left_out"])

    @functools.cached_property
    def p_value(self) -> float:
        """How often chance alone would put the win rate this far from a half."""
        sample = self.sample()
        return sample.minus(Sample({i: [TIE] for i in sample.scores}, sample.clusters)).p_value

    @property
    def within_noise(self) -> bool:
        """Whether the interval holds 0.5, or the p-value is 0.05 or more."""
        low, high = self.interval
        return is_within_noise(Interval(low - TIE, high - TIE), self.p_value)

    @property
    def _outcomes(self) -> list[float]:
        return [score for row in self.rows for score in row.scores.values()]

    @property
    def _flips(self) -> list[bool]:
        parts = (getattr(score, "parts", {}) for score in self._outcomes)
        return [bool(found[FLIPPED]) for found in parts if FLIPPED in found]

    def __str__(self) -> str:
        counts = f"{self.wins:,} won, {self.ties:,} tied, {self.losses:,} lost"
        return f"{super().__str__()}; {counts}; {self.flips:,} of {self.judged:,} verdicts flipped"


def head_to_head(
    baseline: RunLike,
    candidate: RunLike,
    judge: Judge | str,
    *,
    data: Iterable[Any] | StrPath | None = None,
    cluster: str | None = None,
    num_threads: int = 1,
    save_to: StrPath | None = None,
) -> HeadToHead:
    """Ask a judge whether the candidate's answers are better than the baseline's.

    Each pair is asked in both orders, and a verdict that changes with the order is a tie. Equal
    answers tie without a call. A program that failed on a row loses it, and if both did, they tie.
    A pair that gets no valid verdict is left unscored.

    baseline, candidate: two runs, or their files. Examples are paired as `compare` pairs them, and
        repeats in their order. If one run has fewer repeats, its answers are used again in turn.
    judge: a model's name, or a `metrics.Judge`, whose fields, rubric, criteria and votes apply.
    data: a table that holds both answers, as a file, a list or a DataFrame. `baseline` and
        `candidate` are then the names of its two columns.
    cluster: a field whose value related examples share. By default the runs' own clusters count.
    num_threads: how many pairs are judged at once.
    save_to: write each pair to this run file as it finishes.
    """
    require_positive("num_threads", num_threads)
    if isinstance(judge, str):
        judge = Judge(judge)
    if not isinstance(judge, Judge):
        raise InputError(
            f"The judge must be a metrics.Judge or a model's name, not {quote(judge)}."
        )
    if data is None:
        runs = [as_run(baseline), as_run(candidate)]
    else:
        runs = columns_as_runs(data, [str(baseline), str(candidate)], judge, TableOptions())
    return Pairs.of(runs, judge, cluster).judged(threads=num_threads, save_to=save_to)


def columns_as_runs(
    data: Iterable[Any] | StrPath, columns: Sequence[str], judge: Judge, options: TableOptions
) -> list[Run]:
    """For each column, a run whose answers are its cells."""
    if isinstance(data, str | os.PathLike):
        data = read_examples(data, columns, [], options)
    records, taken = as_examples(data), set(map(name_key, columns))
    examples = [_without(record, taken, judge.gold) for record in records]
    runs = []
    for column in columns:
        if not any(has_field(record, column) for record in records):
            raise InputError(no_field(records[0], column, "table"))
        rows = [Row(index, example) for index, example in enumerate(examples)]
        for row, record in zip(rows, records, strict=True):
            if has_field(record, column):
                row.prediction = Prediction({judge.pred: find_field(record, column)})
            else:
                row.error = no_field(record, column, "row")
        header = Header(column, len(rows), inputs=[judge.question] if judge.question else None)
        runs.append(Run(header, with_clusters(rows, header)))
    return runs


def _without(record: Any, taken: set[str], gold: str | None) -> Example:
    example = Example()
    for name, value in (fields_of(record) or {}).items():
        is_blank_gold = gold is not None and name_key(name) == name_key(gold) and value == ""
        if name_key(name) not in taken:
            example[name] = None if is_blank_gold else value
    return example


@dataclass(frozen=True)
class Pairs:
    """The answers of two runs side by side, ready to be judged."""

    header: Header
    rows: Sequence[Row]
    metric: Pairwise

    @classmethod
    def of(cls, runs: Sequence[Run], judge: Judge, cluster: str | None = None) -> Self:
        if judge.pass_fail:
            raise InputError("A judge that chooses between two answers takes no pass_fail.")
        check_judges([judge])
        baseline, candidate = runs = numbered_alike(runs)
        ours, theirs = map(_by_example, runs)
        shared = [index for index in ours if index in theirs]
        if not shared:
            raise InputError(f"No example is in both {baseline.name} and {candidate.name}.")
        for run in runs:
            _require_the_field(run, judge.pred)
        # Of the two runs' ways to cluster, the coarser counts, as in a comparison of scores.
        clusters = min(
            ({index: side[index][0].cluster for index in shared} for side in (ours, theirs)),
            key=lambda way: len({i if first is None else first for i, first in way.items()}),
        )
        rows = []
        for index in shared:
            for repeat in range(max(len(ours[index]), len(theirs[index]))):
                one, other = (side[index][repeat % len(side[index])] for side in (ours, theirs))
                row = _side_by_side(one, other, judge)
                rows.append(dataclasses.replace(row, repeat=repeat, cluster=clusters[index]))
        in_either = max(*(run.header.examples for run in runs), len(ours | theirs))
        header = Header(
            f"{candidate.name} against {baseline.name}",
            len(shared),
            max(run.header.repeats for run in runs),
            inputs=baseline.header.inputs,
            metadata={"left_out": in_either - len(shared)},
        )
        if cluster:
            rows = with_clusters(rows, header, cluster)
        return cls(header, rows, Pairwise(judge=judge))

    def estimate(self) -> Estimate:
        requests = []
        for row in self.rows:
            if UNUSABLE not in row.prediction and without_a_judge(row.prediction) is None:
                straight, swapped = self.metric.orders(row.example, row.prediction)
                requests += straight + swapped
        return self.metric.judge._client.estimate(requests)

    def judged(self, **options: Any) -> HeadToHead:
        scorer = Scorer.of({self.metric.name: self.metric})
        run = score_rows(HeadToHead, self.header, self.rows, scorer, **options)
        # The pairs that need no judge would give a win rate that says nothing of the others.
        if not run.judged and run.failures:
            raise RunError(f"The judge decided no pair: {run.remarks}.{run.first_causes}", run)
        return run


def _by_example(run: Run) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for row in run.rows:
        found[row.index].append(row)
    return dict(found)


def _require_the_field(run: Run, name: str) -> None:
    """If no prediction has the field, its name is wrong, and the program must not lose for that."""
    lacking = None
    for row in run.rows:
        if row.answered and not row.error:
            try:
                get_answer(row.prediction, name)
            except MissingFieldError as error:
                lacking = error
            else:
                return
    if lacking:
        raise InputError(f"{run.name}: {lacking} Name the field with pred= (--pred).")


def _side_by_side(baseline: Row, candidate: Row, judge: Judge) -> Row:
    """The baseline's example, with the pair that `Pairwise` scores as its prediction."""
    pair = Row(baseline.index, baseline.example, Prediction())
    if baseline._types is not None:
        pair._types = {part: note for part, note in baseline._types.items() if part == "example"}
    for side, row in zip(SIDES, (baseline, candidate), strict=True):
        pair.prediction.update(_one_side(side, row, judge, baseline.example))
    return pair


def _one_side(side: str, row: Row, judge: Judge, example: Any) -> dict[str, Any]:
    if row.error:
        return {f"{side}_error": row.error}
    if not row.answered:
        return {UNUSABLE: f"The {side}'s answer was lost, or never asked for."}
    prediction = restore(row, Rebuilder()).prediction
    try:
        found: dict[str, Any] = {side: cell_text(get_answer(prediction, judge.pred))}
        if judge.context and find_field(example, judge.context) is None:
            passages = passages_of(None, prediction, judge.context)
            found[f"{side}_context"] = list(map(cell_text, passages))
    except MissingFieldError as error:
        return {f"{side}_error": str(error)}
    except (InputError, NotSaved) as error:
        return {UNUSABLE: f"The {side}'s answer cannot be judged. {error}"}
    return found
