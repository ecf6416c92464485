"""Metrics: plain functions of (example, pred, trace=None)."""

from kikiwake.metrics._citations import citation_f1, citation_precision, citation_recall
from kikiwake.metrics._combinators import gated, weighted
from kikiwake.metrics._judge import Judge
from kikiwake.metrics._labels import accuracy, macro_f1
from kikiwake.metrics._metric import metric
from kikiwake.metrics._ranking import mrr, ndcg_at, recall_at
from kikiwake.metrics._sound import sounds_like
from kikiwake.metrics._structure import has_field, json_valid, max_length
from kikiwake.metrics._text import contains, exact_match, token_f1
from kikiwake.metrics._traces import distinct_steps, per_step

__all__ = [
    "Judge",
    "accuracy",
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
    "max_length",
    "metric",
    "mrr",
    "ndcg_at",
    "per_step",
    "recall_at",
    "sounds_like",
    "token_f1",
    "weighted",
]
