"""Turning the repeats of each example into one verdict, as pass^k and pass@k do."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence

from kikiwake._base.errors import InputError, quote, require_share, require_within
from kikiwake._measure.examples import Prediction, Record
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.rows import Header, Row, note_on
from kikiwake._measure.score import Score, passes
from kikiwake._measure.usage import total_usage

# How many of so many repeats must pass.
_NEEDED: dict[str, Callable[[int], int]] = {
    "all": lambda repeats: repeats,
    "any": lambda repeats: 1,
    "majority": lambda repeats: repeats // 2 + 1,
}


def reduce_repeats(run: Figures, how: str, threshold: float | None) -> tuple[Header, list[Row]]:
    """The header and rows of a run that has one row for each example of `run`."""
    if how not in _NEEDED:
        raise InputError(f'Reduce by "all", "any" or "majority", not {quote(how)}.')
    if threshold is not None:
        has_no_top = any(sample and sample.lower_is_better for sample in run._samples.values())
        (require_within if has_no_top else require_share)("threshold", threshold)
    header = run.header
    by_example: dict[int, list[Row]] = defaultdict(list)
    for row in run.rows:
        by_example[row.index].append(row)
    rows = []
    for repeats in by_example.values():
        rows.append(_merged(repeats))
        for metric in header.metrics:
            _judge(rows[-1], repeats, metric, header.repeats, how, threshold)
    reduced = dataclasses.replace(
        header,
        name=f"{header.name} ({how} of {header.repeats})",
        repeats=1,
        metadata={key: value for key, value in header.metadata.items() if key != "ranking"}
        | {"reduced": {"how": how, "threshold": threshold}},
    )
    return reduced, rows


def expand_repeats(header: Header, rows: Sequence[Row]) -> tuple[Header, list[Row]]:
    """A reduced run's predictions as a row each, to be scored again."""
    repeats = []
    for row in rows:
        notes = (row._types or {}).get("prediction", {})
        for repeat, prediction in enumerate(row.prediction):
            error = "It raised." if prediction is None else None
            prediction = Prediction(prediction) if type(prediction) is Record else prediction
            repeats.append(Row(row.index, row.example, prediction, repeat, error=error))
            if row._types is not None:
                note = notes.get("parts", {}).get(str(repeat))
                repeats[-1]._types = row._types | {"prediction": note}
    return dataclasses.replace(header, repeats=len(rows[0].prediction)), repeats


def _merged(repeats: Sequence[Row]) -> Row:
    """One row without scores, which holds every repeat's prediction and their total cost."""
    first = repeats[0]
    row = Row(first.index, first.example, [repeat.prediction for repeat in repeats])
    row.cluster = first.cluster
    if any(repeat._types is not None for repeat in repeats):
        notes = {str(at): note_on(repeat, "prediction") for at, repeat in enumerate(repeats)}
        row._types = {"example": note_on(first, "example"), "prediction": {"parts": notes}}
    if all(repeat.error for repeat in repeats):
        row.error = repeats[0].error
    if times := [repeat.seconds for repeat in repeats if repeat.seconds is not None]:
        row.seconds = sum(times)
    if any(repeat.usage for repeat in repeats):
        row.usage = total_usage(repeat.usage for repeat in repeats)
    if any(repeat.metric_usage for repeat in repeats):
        row.metric_usage = total_usage(repeat.metric_usage for repeat in repeats)
    return row


def _judge(
    row: Row, repeats: Sequence[Row], metric: str, planned: int, how: str, threshold: float | None
) -> None:
    if any(metric in repeat.not_applicable for repeat in repeats):
        row.not_applicable += (metric,)
        return
    scored = [repeat for repeat in repeats if metric in repeat.scores]
    if len(scored) < planned:
        # Keeping the examples that their other repeats happen to decide would bias the figure.
        causes = (repeat.unscored[metric] for repeat in repeats if metric in repeat.unscored)
        cause = next(causes, "The rest were not run.")
        row.unscored[metric] = f"Only {len(scored)} of {planned} repeats were scored. {cause}"
        return
    errors = [repeat.error for repeat in scored if repeat.error]
    passed = sum(not repeat.error and passes(repeat.scores[metric], threshold) for repeat in scored)
    feedback = f"{passed} of {planned} repeats passed."
    if errors:
        feedback += f" {len(errors)} raised: {errors[0]}"
    row.scores[metric] = Score(passed >= _NEEDED[how](planned), feedback)
