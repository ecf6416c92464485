"""What an audit would cost."""

from dataclasses import dataclass, field
from typing import Any

from kikiwake._measure.audit.audit import audit_metric
from kikiwake._measure.llm.client import Estimate
from kikiwake._measure.llm.scope import scope
from kikiwake._measure.metrics.judge import judges_in
from kikiwake._measure.metrics.metric import Metric, MetricFunction, metric
from kikiwake._measure.score import Score


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _StandIn(Metric):
    """Pays for an example's first prediction alone, which in an audit is the right one."""

    real: Metric
    calls: list[tuple[Any, Any]] = field(default_factory=list)

    def _parts(self) -> list[Metric]:
        return [self.real]

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        self.calls.append((example, pred))
        return Score(pred == next(first for seen, first in self.calls if seen is example))


def estimate_audit(
    function: MetricFunction, *data: Any, **options: Any
) -> tuple[int, list[Estimate]]:
    """The calls of the metric and of its judges, if nothing is found and no reply is cached."""
    stand_in = _StandIn(name="", real=metric(function))
    audit_metric(stand_in, *data, **options)
    with scope(use_cache=False):
        return len(stand_in.calls), [
            judge._client.estimate([r for call in stand_in.calls for r in judge._requests(*call)])
            for judge in judges_in([function])
        ]
