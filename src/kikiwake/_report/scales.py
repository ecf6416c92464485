"""The range of a metric's scores. No metric declares one, so it is read from the scores."""

from collections.abc import Collection
from typing import NamedTuple

from kikiwake._measure.runs.samples import Sample


class ScoreRange(NamedTuple):
    """`is_unit` says that every score is from 0 to 1, and then those are the two ends."""

    lowest: float
    highest: float
    is_unit: bool
    # The ends of the track on which a run's score is drawn.
    track: tuple[float, float] = (0, 1)

    def per_cent(self, score: float) -> float:
        """Where a score lies on the track. An interval that reaches beyond it stops at its end."""
        left, right = self.track
        return round(100 * min(1, max(0, (score - left) / (right - left))), 1)


def range_of(samples: Collection[Sample]) -> ScoreRange:
    scores = [score for each in samples for repeats in each.scores.values() for score in repeats]
    lowest, highest = float(min(scores, default=0)), float(max(scores, default=1))
    if lowest >= 0 and highest <= 1:
        return ScoreRange(0, 1, is_unit=True)
    track = lowest, highest
    # One score has no range, and a rate's rare outliers would squeeze every bar into a corner.
    if lowest == highest or any(getattr(score, "counts", None) for score in scores):
        ends = [end for sample in samples for end in sample.interval]
        track = min(0, *ends), max(1, *ends)
    return ScoreRange(lowest, highest, is_unit=False, track=track)
