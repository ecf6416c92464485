"""Metrics as they are named on the command line."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from kikiwake import metrics
from kikiwake._base.errors import InputError, quote
from kikiwake._base.user_code import import_callable
from kikiwake._measure.metrics.choice import GOLD_KINDS
from kikiwake._measure.metrics.expression import require_math_verify
from kikiwake._measure.metrics.metric import Metric, MetricFunction, distinct_names

_JUDGE = "judge:"
_READY = {
    name: metric for name in metrics.__all__ if isinstance(metric := getattr(metrics, name), Metric)
}
_WITH_ARGUMENT: dict[str, tuple[str, Callable[..., Metric]]] = {
    "exact_match=squad": (r"exact_match=(.+)", lambda it: metrics.exact_match.using(normalise=it)),
    "token_f1=squad": (r"token_f1=(.+)", lambda it: metrics.token_f1.using(normalise=it)),
    "recall@K": (r"recall@(\d{1,9})", lambda k: metrics.recall_at(int(k))),
    "ndcg@K": (r"ndcg@(\d{1,9})", lambda k: metrics.ndcg_at(int(k))),
    "max_length=N": (r"max_length=(\d{1,9})", lambda limit: metrics.max_length(int(limit))),
    "number=TOLERANCE": (
        r"number=(\d*\.?\d+(?:e-?\d{1,2})?)",
        lambda tolerance: metrics.number.using(tolerance=float(tolerance)),
    ),
    "number=PERCENT%": (
        r"number=(\d*\.?\d+)%",
        lambda percent: metrics.number.using(relative_tolerance=float(percent) / 100),
    ),
    "choice=OPTIONS_FIELD[:GOLD_IS]": (
        rf"choice=(.+?)(?::({'|'.join(GOLD_KINDS)}))?",
        lambda field, kind: metrics.choice.using(options=field, gold_is=kind),
    ),
    "has_field=NAME": (r"has_field=(.+)", metrics.has_field),
    "distinct_steps=FIELD": (r"distinct_steps=(.+)", metrics.distinct_steps),
}


def find_metrics(
    names: Sequence[str], gold: str | None, pred: str | None, judge: Mapping[str, Any]
) -> dict[str, MetricFunction]:
    """The metrics with these names, each under the label that it has in a run.

    `gold` and `pred` point the first built-in metric at other fields, along with every metric that
    reads the same field. So `--gold` moves the answer of `token_f1`, but not the ids of `mrr`.
    """
    found = [_find(name, judge) for name in names]
    for side, field in [("gold", gold), ("pred", pred)]:
        usual = next((getattr(m, side) for m in found if _reads(m, side)), None)
        found = [
            m.using(**{side: field})
            if field and _reads(m, side) and getattr(m, side) == usual
            else m
            for m in found
        ]
    labels = [
        metric.name if isinstance(metric, Metric) else name.rpartition(":")[2]
        for name, metric in zip(names, found, strict=True)
    ]
    return dict(zip(distinct_names(labels), found, strict=True))


def _reads(metric: MetricFunction, side: str) -> bool:
    return isinstance(metric, Metric) and bool(getattr(metric, side, None))


def _find(name: str, judge: Mapping[str, Any]) -> Any:
    if name.startswith(_JUDGE):
        return metrics.Judge(name.removeprefix(_JUDGE), **judge)
    if (key := name.lower().replace("-", "_")) in _READY:
        if key == "math_verify":
            require_math_verify()
        return _READY[key]
    for pattern, make in _WITH_ARGUMENT.values():
        if match := re.fullmatch(pattern, name, re.IGNORECASE):
            return make(*match.groups())
    if ":" in name:
        return import_callable(name)
    raise InputError(
        f"Unknown metric {quote(name)}. "
        f"Use {', '.join([*_READY, *_WITH_ARGUMENT])}, judge:MODEL or module:function."
    )
