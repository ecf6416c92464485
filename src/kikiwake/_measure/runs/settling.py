"""What can be decided of a row's scores only when all the rows are known."""

import dataclasses
from collections.abc import Sequence

from kikiwake._measure.examples import BARE_VALUES, UNNAMED_FIELD, find_field, has_field, no_field
from kikiwake._measure.metrics.metric import distinct_names
from kikiwake._measure.runs.rows import Header, Row
from kikiwake._measure.score import NOT_APPLICABLE, Scale, Score


def settle(header: Header, rows: Sequence[Row]) -> tuple[Header, list[Row]]:
    """The run as its user sees it. It changes the rows in place, and may be done twice."""
    for name in header.metrics:
        _unscore_if_no_prediction_has_the_field(name, rows)
    names = list(header.metrics)
    for name in header.metrics:
        place = names.index(name)
        names[place : place + 1] = _spread_several(name, rows, names)
    for name in names:
        _make_forfeits_the_worst(name, rows)
    return dataclasses.replace(header, metrics=names), list(rows)


def _detailed(name: str, rows: Sequence[Row]) -> list[tuple[Row, Score]]:
    return [(row, score) for row in rows if isinstance(score := row.scores.get(name), Score)]


def _unscore_if_no_prediction_has_the_field(name: str, rows: Sequence[Row]) -> None:
    """Then the metric names the wrong field, and its zeros say nothing of the program.

    Nor does a zero on an example that lacks its gold too.
    """
    lacking = [(row, s.missing_field) for row, s in _detailed(name, rows) if s.missing_field]
    if not lacking:
        return
    in_vain = {id(row) for row, _ in lacking}
    answered = [row for row in rows if row.answered and not row.error]
    others = [row.prediction for row in answered if id(row) not in in_vain]
    for field in {field for _, field in lacking}:
        # A bare value that was scored is its own answer.
        is_there = any(type(other) in BARE_VALUES or field == UNNAMED_FIELD for other in others)
        is_there = is_there or any(has_field(row.prediction, field) for row in answered)
        names_the_gold = any(find_field(row.example, field) is not None for row in rows)
        for row in (row for row, missing in lacking if missing == field):
            if field == UNNAMED_FIELD and not is_there:
                row.unscored[name] = getattr(row.scores.pop(name), "feedback", "")
            elif not is_there:
                del row.scores[name]
                row.unscored[name] = no_field(row.prediction, field, "prediction")
            elif names_the_gold and find_field(row.example, field) is None:
                del row.scores[name]
                row.unscored[name] = f"The example has no gold answer in {field!r}."


def _spread_several(name: str, rows: Sequence[Row], taken: Sequence[str]) -> list[str]:
    """Make each key of the dicts that a metric returned a score, and give their names."""
    keys = dict.fromkeys(k for _, s in _detailed(name, rows) if s.is_several for k in s.parts)
    if not keys:
        return [name]
    others = [other for other in taken if other != name]
    wanted = [name if key == "score" else f"{name}.{key}" if key in others else key for key in keys]
    names = dict(zip(keys, distinct_names([*others, *wanted])[len(others) :], strict=True))
    for row in rows:
        if name in row.not_applicable:
            row.not_applicable = (*(n for n in row.not_applicable if n != name), *names.values())
        elif name in row.unscored:
            row.unscored |= dict.fromkeys(names.values(), row.unscored.pop(name))
        elif name in row.scores:
            _spread_in_row(row, row.scores.pop(name), names)
    return list(names.values())


def _spread_in_row(row: Row, score: float, names: dict[str, str]) -> None:
    parts: dict[str, float] = {"score": score}
    if isinstance(score, Score) and score.is_several:
        parts = dict(score.parts)
    elif row.error or getattr(score, "is_forfeit", False):
        parts = dict.fromkeys(names, score)
    for key, name in names.items():
        if key not in parts:
            row.unscored[name] = f"The metric gave no number for {key!r}."
        elif parts[key] is NOT_APPLICABLE:
            row.not_applicable += (name,)
        else:
            row.scores[name] = parts[key]


def _make_forfeits_the_worst(name: str, rows: Sequence[Row]) -> None:
    if forfeits := [(row, score) for row, score in _detailed(name, rows) if score.is_forfeit]:
        scale = Scale.of([row.scores[name] for row in rows if name in row.scores])
        for row, score in forfeits:
            row.scores[name] = scale.with_forfeit(score)
