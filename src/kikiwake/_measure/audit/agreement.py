"""How well a metric agrees with people's labels of the same predictions."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._base.fields import name_key
from kikiwake._measure.audit.findings import Check, Finding
from kikiwake._measure.audit.trials import NotRun, Trial
from kikiwake._measure.calibration.labels import LABEL_WORDS
from kikiwake._measure.score import PASS_THRESHOLD

_FEWEST_LABELS = 5
_WEAK_CORRELATION, _WEAK_KAPPA = 0.5, 0.4


def as_label(value: Any, row: int) -> float | None:
    """None for a row that nobody labelled."""
    value = LABEL_WORDS.get(name_key(value), value)
    if value is None:
        return None
    try:
        label = float(value)
    except (TypeError, ValueError):
        label = math.nan
    if not math.isfinite(label):
        raise InputError(
            f"The label of row {row} is {quote(value)}. Use numbers, yes and no, or pass and fail."
        )
    return label


def check_agreement(trials: Sequence[Trial], labels: Sequence[float]) -> Check:
    from scipy import stats

    pairs = [(t, label) for t, label in zip(trials, labels, strict=True) if t.score is not None]
    if len(pairs) < _FEWEST_LABELS:
        raise NotRun(f"only {len(pairs)} rows have both a label and a score")
    scores, labels = [t.value for t, _ in pairs], [label for _, label in pairs]
    low, high = min(labels), max(labels)
    if low == high:
        raise NotRun("all the labels are the same")
    varies = len(set(scores)) > 1
    correlation = float(stats.spearmanr(scores, labels).statistic) if varies else None
    kappa = _kappa(
        [
            score >= getattr(t.score, "threshold", PASS_THRESHOLD)
            for score, (t, _) in zip(scores, pairs, strict=True)
        ],
        [label > (low + high) / 2 for label in labels],
    )
    shown = "undefined" if correlation is None else f"{correlation:.2f}"
    summary = f"rank correlation {shown}, kappa {kappa:.2f}, on {len(pairs):,} labelled rows"
    measured = {"spearman": correlation, "kappa": kappa, "rows": len(pairs)}
    if (correlation or 0) >= _WEAK_CORRELATION or kappa >= _WEAK_KAPPA:
        return Check.of(summary, [], **measured)
    trial, label = max(pairs, key=lambda p: abs(p[0].value - (p[1] - low) / (high - low)))
    fault = f"The metric agrees poorly with people: {summary}."
    mend = "Read the rows where it differs from the labels, and mend the metric or its rubric."
    return Check.of(summary, [Finding(fault, f"{trial}; its label is {label:g}", mend)], **measured)


def _kappa(ours: Sequence[bool], theirs: Sequence[bool]) -> float:
    """Cohen's, on pass or fail. `theirs` holds both, so chance agreement is under 1."""
    observed = statistics.fmean(a == b for a, b in zip(ours, theirs, strict=True))
    p, q = statistics.fmean(ours), statistics.fmean(theirs)
    by_chance = p * q + (1 - p) * (1 - q)
    return (observed - by_chance) / (1 - by_chance)
