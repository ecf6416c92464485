"""The one list of advice: what to mend first, and then how to optimise."""

import statistics

from kikiwake._measure.audit.findings import Status
from kikiwake._measure.audit.report import AuditReport
from kikiwake._measure.audit.trials import Tester, scores_of

_CANDIDATES_TRIED = 20
_SLOW_SECONDS = 0.2
_OPTIMIZERS = {
    "gepa": "GEPA, which can reflect on the metric's feedback",
    "mipro": "MIPROv2, which can follow the metric's partial credit",
    "bootstrap": "BootstrapFewShot, since the metric is binary or nearly so",
}
_SEVERAL_OBJECTIVES = (
    "Several objectives: an optimiser needs one number, so scalarise them with metrics.weighted, "
    "or save a run for each candidate and choose on the Pareto front with `kikiwake compare`."
)


def advise(report: AuditReport, tester: Tester, remarks: list[str]) -> tuple[str, str]:
    """The advice in words, and the optimiser's name for `kikiwake optimize`.

    `remarks` are on weaknesses that are no fault. They wait until the faults are mended, since a
    mend may do away with them or call for the opposite.
    """
    scores = scores_of(tester.trials)
    unfinished = [f"Finish the audit: {c.summary.rstrip('.')}." for c in report.unfinished]
    lines = [finding.mend for finding in report.findings] or [*unfinished, *remarks]
    optimizer = "mipro" if report.sparse.status is Status.PASSED else "bootstrap"
    if any(getattr(score, "feedback", "") for score in scores if score < 1):
        optimizer = "gepa"
    if report.gold_score != 0 and report.sparse.status is not Status.NOT_RUN:
        verb = "Optimise" if report.passed else "Once it passes, optimise"
        lines.append(f"{verb} with {_OPTIMIZERS[optimizer]}.")
        lines += _expense(report, tester)
    if report.passed and any(len(getattr(score, "parts", ())) > 1 for score in scores):
        lines.append(_SEVERAL_OBJECTIVES)
    return "\n".join(dict.fromkeys([*lines, *report.advice.splitlines()])), optimizer


def _expense(report: AuditReport, tester: Tester) -> list[str]:
    rounds = f"trying {_CANDIDATES_TRIED} candidates on {report.examples:,} examples takes up to"
    scores, usage = report.examples * _CANDIDATES_TRIED, report.usage
    if calls := usage.calls + usage.cached_calls:
        each, cost = max(1, round(calls / tester.calls)), usage.uncached_cost
        price = "" if cost is None else f" (${cost / calls * each * scores:,.2f})"
        return [f"Allow for the judge's cost: {rounds} {each * scores:,} calls{price}."]
    seconds = statistics.fmean([trial.seconds for trial in tester.trials] or [0])
    if seconds >= _SLOW_SECONDS:
        return [f"Allow for {seconds:.1f} s a score: {rounds} {scores:,} calls."]
    return []
