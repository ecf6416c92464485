"""Which optimiser suits what was measured."""

import statistics

from kikiwake._measure.audit.findings import Check, Status
from kikiwake._measure.audit.trials import Tester, scores_of
from kikiwake._measure.usage import Usage

_CANDIDATES_TRIED = 20
_SLOW_SECONDS = 0.2

SEVERAL_OBJECTIVES = (
    "Several objectives: an optimiser needs one number, so scalarise them with metrics.weighted, "
    "or save a run for each candidate and choose on the Pareto front with `kikiwake compare`."
)


def advise(tester: Tester, sparse: Check, usage: Usage, examples: int) -> tuple[str, str]:
    """The advice in words, and the optimiser's name for `kikiwake optimize`."""
    scores, lines, optimizer = scores_of(tester.trials), [], "bootstrap"
    if tester.lower_is_better:
        lines.append("Lower is better, so each score here is 1 minus the metric's, and 0 at least.")
    if sparse:
        lines.append("Binary or nearly so: BootstrapFewShot is enough.")
    elif sparse.status is Status.PASSED:
        lines.append("Continuous: MIPROv2 can follow small gains.")
        optimizer = "mipro"
    else:
        lines.append("Too little was measured to choose an optimiser.")
    if any(getattr(score, "feedback", "") for score in scores if score < 1):
        lines.append("It explains its scores: GEPA can reflect on that feedback, and is the pick.")
        optimizer = "gepa"
    if any(len(getattr(score, "parts", ())) > 1 for score in scores):
        lines.append(SEVERAL_OBJECTIVES)
    if tester.trials and (line := _caching(tester, usage, examples)):
        lines.append(line)
    return "\n".join(lines), optimizer


def _caching(tester: Tester, usage: Usage, examples: int) -> str | None:
    rounds = f"trying {_CANDIDATES_TRIED} candidates on {examples:,} examples"
    metric_calls = examples * _CANDIDATES_TRIED
    if calls := usage.calls + usage.cached_calls:
        each, cost = max(1, round(calls / tester.calls)), usage.uncached_cost
        price = "" if cost is None else f" (${cost / calls * each * metric_calls:,.2f})"
        return (
            f"A judge, at {each} LLM calls a score: {rounds} takes up to "
            f"{each * metric_calls:,} calls{price}. Keep the cache on."
        )
    seconds = statistics.fmean(trial.seconds for trial in tester.trials)
    if seconds >= _SLOW_SECONDS:
        return (
            f"As slow as a judge, at {seconds:.1f} s a score: {rounds} takes up to "
            f"{metric_calls:,} calls. Cache them."
        )
    return None
