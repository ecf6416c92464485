"""Built-in metrics, and ways to combine them.

A metric is called as `metric(example, prediction)` and returns a score from 0 to 1. Each of these
also explains its score in `.feedback`, and `.using(...)` gives a copy with other settings.
"""

from kikiwake._measure.metrics.choice import choice
from kikiwake._measure.metrics.citations import citation_f1, citation_precision, citation_recall
from kikiwake._measure.metrics.combinators import gated, weighted
from kikiwake._measure.metrics.error_rates import cer, wer
from kikiwake._measure.metrics.expression import math_verify
from kikiwake._measure.metrics.judge import Judge
from kikiwake._measure.metrics.labels import accuracy, macro_f1
from kikiwake._measure.metrics.metric import metric
from kikiwake._measure.metrics.number import number
from kikiwake._measure.metrics.ranking import mrr, ndcg_at, recall_at
from kikiwake._measure.metrics.structure import has_field, json_valid, max_length
from kikiwake._measure.metrics.text import contains, exact_match, token_f1
from kikiwake._measure.metrics.traces import distinct_steps, per_step
from kikiwake._measure.score import NOT_APPLICABLE
from kikiwake.metrics._sound import sounds_like

__all__ = [
    "NOT_APPLICABLE",
    "Judge",
    "accuracy",
    "cer",
    "choice",
    "citation_f1",
    "citation_precision",
    "citation_recall",
    "contains",
    "distinct_steps",
    "exact_match",
    "gated",
    "has_field",
    "json_valid",
    "macro_f1",
    "math_verify",
    "max_length",
    "metric",
    "mrr",
    "ndcg_at",
    "number",
    "per_step",
    "recall_at",
    "sounds_like",
    "token_f1",
    "weighted",
    "wer",
]
