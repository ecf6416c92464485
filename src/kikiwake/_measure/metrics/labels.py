"""Metrics of a class label."""

from dataclasses import dataclass
from typing import Any

from kikiwake._measure.examples import get_field
from kikiwake._measure.metrics.metric import Comparison
from kikiwake._measure.metrics.text import exact_match
from kikiwake._measure.metrics.tokens import as_text, gold_texts, normalise
from kikiwake._measure.score import Score


def _tally(gold: Any, label: Any) -> Score:
    golds = [normalise(text) for text in gold_texts(gold)]
    predicted = None if label is None else normalise(as_text(label))
    score = exact_match.compare(gold, label) if label is not None else Score(0, "No label.")
    score.labels = (predicted if predicted in golds else golds[0], predicted)
    return score


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _MacroF1(Comparison):
    """The mean F1 of the classes in a run, so that a rare class counts as much as a common one.

    A single row scores 1 if the prediction's `label` is the example's `label`, and else 0.
    `.using(gold=..., pred=...)` reads other fields.
    """

    def _forfeit(self, example: Any) -> Score:
        # The failure must count against the gold class's recall.
        return _tally(get_field(example, self.gold, "example"), None)


class _Accuracy(Comparison):
    """1 if the prediction's `label` is the example's `label`, in any letter case, and else 0.

    `.using(gold=..., pred=...)` reads other fields.
    """


accuracy = _Accuracy(name="accuracy", compare=exact_match.compare, gold="label", pred="label")
macro_f1 = _MacroF1(name="macro_f1", compare=_tally, gold="label", pred="label")
