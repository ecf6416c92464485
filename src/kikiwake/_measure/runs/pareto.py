"""Choosing among runs by score, cost and latency."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kikiwake._base.errors import InputError, quote
from kikiwake._measure.examples import find_field, has_field
from kikiwake._measure.runs.comparison import numbered_alike
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run, RunLike, as_run
from kikiwake._measure.runs.samples import on_one_scale

OBJECTIVES = ("score", "cost", "latency")
# Timings this close differ by chance, and must not keep a worse run on the front.
_JITTER = {"rel_tol": 0.05, "abs_tol": 1e-4}


@dataclass(frozen=True)
class Option:
    """A run, with the three figures by which it is chosen.

    `cost` is the dollars that the program pays for a row when nothing is cached, and `latency` is
    its mean seconds for a row. Either is None if it is unknown.
    """

    name: str
    score: float
    cost: float | None
    latency: float | None
    run: Run = field(repr=False)
    lower_is_better: bool = False

    def merit(self, objective: str) -> float | None:
        value: float | None = getattr(self, objective)
        higher_is_better = objective == "score" and not self.lower_is_better
        return value if value is None or higher_is_better else -value

    def dominates(self, other: "Option", objectives: Sequence[str] = OBJECTIVES) -> bool:
        """No worse in any and better in one. What is unknown for one alone could go either way."""
        leads = []
        for name in objectives:
            ours, theirs = self.merit(name), other.merit(name)
            if ours is None or theirs is None:
                if ours is not theirs:
                    return False
            elif not math.isclose(ours, theirs, **(_JITTER if name == "latency" else {})):
                leads.append(ours > theirs)
        return bool(leads) and all(leads)


def _dollars(stated: Any) -> float | None:
    try:
        return float(stated) if math.isfinite(float(stated)) else None
    except (TypeError, ValueError):
        return None


def cost_of(run: Run) -> float | None:
    """A program that neither states a cost nor makes a metered call may be paying out of sight."""

    def of(row: Row) -> float | None:
        if has_field(row.prediction, "llm_cost"):
            return _dollars(find_field(row.prediction, "llm_cost"))
        return row.usage.uncached_cost if row.usage else 0.0

    rows = [row for row in run.rows if row.answered and (row.usage or not row.error)]
    if not any(row.usage or has_field(row.prediction, "llm_cost") for row in rows):
        return None
    costs = list(map(of, rows))
    return None if None in costs else math.fsum(filter(None, costs)) / len(costs)


def options_of(runs: Iterable[RunLike], metric: str | None = None) -> list[Option]:
    """Scores are over the examples that every run scored."""
    if isinstance(runs, str | Run) or not (loaded := [as_run(run) for run in runs]):
        raise InputError("Give a list of runs, or of their files.")
    metric = metric or loaded[0].metric_names[0]
    samples = on_one_scale([run.sample(metric) for run in numbered_alike(loaded)])
    lower_is_better = any(sample.lower_is_better for sample in samples)
    shared = [index for index in samples[0].scores if all(index in s.scores for s in samples)]
    if not shared:
        raise InputError("No example was scored in all the runs.")
    return [
        Option(run.name, sample.only(shared).value, cost_of(run), run.latency, run, lower_is_better)
        for run, sample in zip(loaded, samples, strict=True)
    ]


def front_of(options: Sequence[Option], objectives: Sequence[str] = OBJECTIVES) -> list[Option]:
    unbeaten = [o for o in options if not any(rival.dominates(o, objectives) for rival in options)]
    return sorted(unbeaten, key=lambda option: option.merit("score") or 0, reverse=True)


def pareto_front(runs: Iterable[RunLike], *, metric: str | None = None) -> list[Option]:
    """The runs that are worth choosing among, from the best score down.

    A run is left out if another is at least as good in score, cost and latency, and better in one
    of them. `runs` are runs that share examples, or the paths of their files. Each result has
    `name`, `score`, `cost`, `latency` and `run`. The score is that of `metric`, or of the first.

    Scores cover the examples that every run scored. A gap in score counts however small it is,
    while latencies within 5% or 0.1 ms tie. Cost leaves out a judge's calls. A run of unknown cost
    might be the cheapest, so one of known cost never pushes it off the front.
    """
    return front_of(options_of(runs, metric))


def weighted_pick(
    runs: Iterable[RunLike],
    *,
    score: float = 1,
    cost: float = 0,
    latency: float = 0,
    metric: str | None = None,
) -> Option:
    """Choose one of the runs by how much its score, its cost and its latency matter to you.

    Among the runs of `pareto_front`, each of the three figures is scaled from 0 for the worst to 1
    for the best, and the highest weighted sum wins. The result has `name`, `score`, `cost`,
    `latency` and `run`.
    """
    weights = dict(zip(OBJECTIVES, (score, cost, latency), strict=True))
    valid = all(isinstance(w, int | float) and 0 <= w < math.inf for w in weights.values())
    if not valid or not any(weights.values()):
        raise InputError(f"Weights must be 0 or more, and not all 0: {quote(weights)}.")
    front = pareto_front(runs, metric=metric)
    scaled = [
        [weights[name] * x for x in _scaled(front, name)] for name in weights if weights[name]
    ]
    totals = [statistics.fmean(column) for column in zip(*scaled, strict=True)]
    return front[totals.index(max(totals))]


def _scaled(front: Sequence[Option], objective: str) -> list[float]:
    merits = []
    for option in front:
        if (merit := option.merit(objective)) is None:
            mend = "Give it no weight"
            if objective == "cost":
                mend += ", or have the program return llm_cost, which is 0 if it pays nothing"
            raise InputError(f"The {objective} of {option.name} is unknown. {mend}.")
        merits.append(merit)
    low, high = min(merits), max(merits)
    return [(merit - low) / (high - low) if high > low else 1.0 for merit in merits]
