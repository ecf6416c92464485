"""Metrics of the documents that a prediction cites."""

import functools
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any

from kikiwake._base.errors import InputError, first_few, quote
from kikiwake._measure.metrics.metric import Comparison
from kikiwake._measure.metrics.tokens import as_text
from kikiwake._measure.score import Score


def as_ids(value: Any, role: str) -> list[str]:
    """A list of ids, or a single one. They compare as text, so 7 and "7" are one document."""
    if isinstance(value, str) and any(separator in value for separator in ",;|\n"):
        raise InputError(f'The {role} must be a list, such as ["a", "b"], not {quote(value)}.')
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return [text] if (text := as_text(value, role)) else []
    return [item if type(item) is str else as_text(item, f"item of the {role}") for item in value]


def gold_id_sets(gold: Any) -> list[list[str]]:
    """One list of right ids, or several lists of which any will do."""
    several = isinstance(gold, list | tuple) and gold and isinstance(gold[0], list | tuple | Set)
    sets = [as_ids(ids, "gold ids") for ids in (gold if several else [gold])]
    if not all(sets):
        raise InputError("The example has no right answer.")
    return sets


def _score(measure: Callable[[int, int, int], float], gold: Any, cited: Any) -> Score:
    got = set(as_ids(cited, "citations"))
    scores = []
    for wanted in map(set, gold_id_sets(gold)):
        faults = [
            f"{label}: {first_few(sorted(ids), shown=10)}."
            for label, ids in [("Not cited", wanted - got), ("Cited wrongly", got - wanted)]
            if ids
        ]
        value = measure(len(wanted & got), len(wanted), len(got))
        scores.append(Score(value, " ".join(faults) or "The citations are right."))
    return max(scores)


def _recall(right: int, wanted: int, got: int) -> float:
    return right / wanted


def _precision(right: int, wanted: int, got: int) -> float:
    return right / got if got else 0.0


def _f1(right: int, wanted: int, got: int) -> float:
    return 2 * right / (wanted + got)


class CitationMetric(Comparison):
    """Compares the ids in the prediction's `doc_ids` with those in the example's `gold_doc_ids`.

    `citation_recall` is the share of the right ids that are cited, `citation_precision` is the
    share of the cited ids that are right, and `citation_f1` is the harmonic mean of the two. Order
    and repeats do not count. `.using(gold=..., pred=...)` reads other fields. Ids are compared as
    text, and a gold that is a list of lists allows any of those sets.
    """


citation_recall, citation_precision, citation_f1 = (
    CitationMetric(
        name=f"citation_{name}",
        compare=functools.partial(_score, measure),
        gold="gold_doc_ids",
        pred="doc_ids",
    )
    for name, measure in [("recall", _recall), ("precision", _precision), ("f1", _f1)]
)
