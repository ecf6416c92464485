"""Exact match and F1 as SQuAD's official scripts, versions 1.1 and 2.0, work them out."""

import re
import string
from collections import Counter
from typing import Any

from kikiwake._base.errors import quote
from kikiwake._measure.metrics.tokens import as_text, gold_texts
from kikiwake._measure.score import Score

VERSIONS = ("squad", "squad_v2")
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(?:a|an|the)\b")


def squad_score(gold: Any, answer: Any, version: str, is_exact: bool) -> Score:
    """The best score of the answer against any gold."""
    is_v2 = version == "squad_v2"
    golds = [] if is_v2 and gold == [] else gold_texts(gold)
    if is_v2:  # A question with no gold that has words is one whose right answer is empty.
        golds = [text for text in golds if _words(text)] or [""]
    if answer is None:
        return Score(0, "There is no answer.")
    got = _words(as_text(answer))
    if is_exact or (is_v2 and not got):
        value = float(got in map(_words, golds))
    else:
        value = max(_f1(_words(text), got) for text in golds)
    if value == 1:
        return Score(1, "The answer has the right words.")
    expected = " or ".join(map(repr, golds))
    return Score(value, f"Expected {expected}. The answer's words are {quote(' '.join(got))}.")


def _words(text: str) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def _f1(wanted: list[str], got: list[str]) -> float:
    shared = (Counter(wanted) & Counter(got)).total()
    if not shared:
        return 0.0
    precision, recall = shared / len(got), shared / len(wanted)
    return 2 * precision * recall / (precision + recall)
