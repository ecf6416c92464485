"""What a metric returns."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import fields_of

PASS_THRESHOLD = 0.8
PASS_THRESHOLD_IF_LOWER_IS_BETTER = 0.2
# 0.7 + 0.1 falls a rounding error short of 0.8.
_ROUNDING = 1e-9


class Score(float):
    """A metric's score: a float that also gives its reason, as in `Score(0.5, "Too long.")`.

    `feedback` holds the reason, `parts` the scores inside a combined metric, and `votes` a judge's
    grades. As a bool, a Score is true only if it reaches `threshold`, which is 0.8 by default,
    because DSPy's optimisers take any true score for a pass.
    """

    feedback: str = ""
    threshold: float = PASS_THRESHOLD
    lower_is_better: bool = False
    parts: Mapping[str, "Score"] = MappingProxyType({})
    votes: Sequence[float] = ()
    # (gold, predicted), for a metric whose value over a run is macro-F1 and not the mean.
    labels: tuple[str, str | None] | None = None
    # (numerator, denominator), for a metric whose value over a run is a ratio of sums.
    counts: tuple[float, float] | None = None
    # The metric returned a dict, so each of the `parts` is a score of the run in its own right.
    is_several: bool = False
    # No answer was scored, and this stands for the worst score.
    is_forfeit: bool = False
    # The field that the metric asked the prediction for in vain.
    missing_field: str | None = None

    def __new__(cls, value: float, feedback: str = "", **details: Any) -> Self:
        score = super().__new__(cls, value)
        score.feedback = feedback
        if details:
            vars(score).update(details)
        return score

    @classmethod
    def ratio(cls, numerator: float, denominator: float, feedback: str = "") -> Self:
        """A score such as errors over length. A run sums each of the two, and then divides."""
        if not 0 <= denominator < math.inf:
            raise InputError(f"A denominator must be 0 or more, not {quote(denominator)}.")
        counts = (float(numerator), float(denominator))
        return cls(numerator / (denominator or 1), feedback, counts=counts)

    @property
    def spread(self) -> float:
        """The standard deviation of a judge's votes."""
        return statistics.pstdev(self.votes) if self.votes else 0.0

    def __bool__(self) -> bool:
        return passes(self)

    # GEPA reads and writes these two keys, and without them it silently never reflects.
    def __getitem__(self, key: str) -> Any:
        return {"score": float(self), "feedback": self.feedback or None}[key]

    def __setitem__(self, key: str, value: str) -> None:
        if key != "feedback":
            raise KeyError(key)
        self.feedback = value


class _NotApplicable(Score):
    """Return this from a metric for an example that it does not apply to.

    A run leaves the row out of that metric's score and counts it, and does not call it a failure.
    """

    def __repr__(self) -> str:
        return "NOT_APPLICABLE"

    def __reduce_ex__(self, _: object) -> str:
        return "NOT_APPLICABLE"  # A copy, in this process or another, is the same object.


# DSPy adds scores up and cannot leave one out, so this must be a number.
NOT_APPLICABLE: Score = _NotApplicable(0, "The metric does not apply to this example.")


def changed(score: float, value: float | None = None, **details: Any) -> Score:
    """A copy of the score with another value, or with other details."""
    return Score(score if value is None else value, **getattr(score, "__dict__", {}) | details)


def is_lower_better(score: float) -> bool:
    return isinstance(score, Score) and score.lower_is_better


class Scale(NamedTuple):
    """Giving no answer must never beat giving one, whatever a metric's range and direction."""

    lower_is_better: bool
    worst: float

    @classmethod
    def of(cls, scores: Sequence[float]) -> Self:
        lower_is_better = any(map(is_lower_better, scores))
        return cls(lower_is_better, max([1.0, *scores]) if lower_is_better else min([0.0, *scores]))

    def with_forfeit(self, score: float) -> float:
        """The worst score in place of a forfeit. From 0 up, a forfeit is the worst already."""
        if not isinstance(score, Score) or not score.is_forfeit or self.worst == 0:
            return score
        # As a pass or a fail, it must be a fail.
        threshold = (
            min(score.threshold, self.worst / 2) if self.lower_is_better else score.threshold
        )
        return changed(score, self.worst, lower_is_better=self.lower_is_better, threshold=threshold)


def higher_is_better_score(score: float) -> float:
    """The score turned, if need be, so that higher is better. It passes if the original does."""
    if not isinstance(score, Score) or not score.lower_is_better:
        return score
    return changed(
        score, 1 - score, threshold=1 - score.threshold, lower_is_better=False, counts=None
    )


def reaches(value: float, threshold: float, lower_is_better: bool) -> bool:
    if lower_is_better:
        return value <= threshold + _ROUNDING
    return value >= threshold - _ROUNDING


def passes(score: float, threshold: float | None = None) -> bool:
    """Whether a score reaches `threshold`, which by default is the score's own, or else 0.8."""
    if threshold is None:
        threshold = score.threshold if isinstance(score, Score) else PASS_THRESHOLD
    return reaches(score, threshold, is_lower_better(score))


def parts_of(scores: Mapping[str, float]) -> Iterator[tuple[str, Score]]:
    """Every part at any depth, with a path such as `weighted/token_f1`."""
    for name, score in scores.items():
        for part_name, part in getattr(score, "parts", {}).items():
            if part is not NOT_APPLICABLE:
                yield f"{name}/{part_name}", part
                yield from parts_of({f"{name}/{part_name}": part})


def as_score(result: Any) -> float:
    """What a metric returned, as a finite number: a Score where it came with more than that."""
    if type(result) in (bool, int, float) or isinstance(result, Score):
        value = result
    elif isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], str):
        value = _with_feedback(as_score(result[0]), result[1])
    elif isinstance(result, Mapping) and _numbers_in(result).keys() - {"score"}:
        value = _several(result)
    elif not isinstance(result, float) and "score" in (fields := fields_of(result) or {}):
        value = _with_feedback(as_score(fields["score"]), fields.get("feedback"))
    elif _is_number(result):
        value = float(result)
    elif isinstance(result, list | tuple) and len(result) > 1 and all(map(_is_number, result)):
        raise InputError(
            f"The metric returned {quote(result)}, which is not a number. Return a dict, which "
            "gives each score a name, or combine them with metrics.weighted."
        )
    else:
        raise InputError(f"The metric returned {quote(result)}, which is not a number or a bool.")
    if not math.isfinite(value):
        raise InputError(f"The metric returned {value}, which is not a finite number.")
    return value if isinstance(value, Score) else float(value)


def _is_number(value: Any) -> bool:
    return hasattr(value, "__float__") and not isinstance(value, str)


def _numbers_in(result: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(name): value for name, value in result.items() if _is_number(value)}


def _with_feedback(score: float, feedback: Any) -> Score:
    if score is NOT_APPLICABLE:
        return NOT_APPLICABLE
    return changed(score, feedback=str(feedback)) if feedback else changed(score)


def _several(result: Mapping[Any, Any]) -> Score:
    """Where one number is needed, it is the dict's `score`, or else its first."""
    numbers = _numbers_in(result)
    parts = {
        name: _with_feedback(as_score(numbers[name]), None)
        for name in sorted(numbers, key=lambda name: name != "score")
    }
    main = next(iter(parts))
    parts[main] = _with_feedback(parts[main], result.get("feedback"))
    return changed(parts[main], parts=parts, is_several=True)
