"""The criteria of a judge's rubric, and the score that they add up to."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kikiwake._base.errors import InputError, quote, require_within
from kikiwake._measure.score import Score

Criteria = Mapping[str, str | tuple[float, str]] | Sequence[str]


class Criterion(NamedTuple):
    name: str
    weight: float
    description: str

    def __str__(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


def read_criteria(given: Criteria) -> list[Criterion]:
    if isinstance(given, Mapping):
        criteria = [_criterion(name, value) for name, value in given.items()]
    elif isinstance(given, list | tuple):
        criteria = [_criterion(name, "") for name in given]
    else:
        raise InputError(
            f"criteria must be a dict of descriptions or a list of names, not {quote(given)}."
        )
    if len({criterion.name for criterion in criteria}) < len(criteria):
        raise InputError("Two criteria have the same name.")
    if not any(criterion.weight for criterion in criteria):
        raise InputError("Give at least one criterion whose weight is above 0.")
    return criteria


def _criterion(name: object, value: object) -> Criterion:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A criterion needs a name, not {quote(name)}.")
    match value:
        case str(description):
            return Criterion(name, 1, description.strip())
        case (int() | float() as weight, str(description)) if weight != float("inf"):
            require_within(f"The weight of {quote(name)}", weight)
            return Criterion(name, weight, description.strip())
    raise InputError(
        f"The criterion {quote(name)} must be a description, or a (weight, description) pair, "
        f"not {quote(value)}."
    )


def total_of(criteria: Sequence[Criterion], scores: Sequence[Score]) -> Score:
    """The weighted mean, with the criteria as parts. The feedback names those that fell short."""
    weights = [criterion.weight for criterion in criteria]
    parts = {criterion.name: score for criterion, score in zip(criteria, scores, strict=True)}
    short = {name: part for name, part in parts.items() if part < 1}
    lines = [f"It fell short on {', '.join(short)}." if short else "It meets every criterion."]
    lines += [f"{name} {part:.2f}. {part.feedback}".strip() for name, part in short.items()]
    rounds = zip(*(score.votes for score in scores), strict=True)
    votes = tuple(statistics.fmean(one_round, weights) for one_round in rounds)
    return Score(statistics.fmean(scores, weights), "\n".join(lines), parts=parts, votes=votes)
