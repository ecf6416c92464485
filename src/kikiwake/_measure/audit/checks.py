"""Whether a metric is sparse or unstable, and whether it keeps to its scale."""

import dataclasses
import itertools
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence

from kikiwake._measure.audit import answers
from kikiwake._measure.audit.findings import Check, Finding
from kikiwake._measure.audit.subject import Subject, of_gold
from kikiwake._measure.audit.trials import Case, NotRun, Tester, Trial, mean_score, scores_of

UNSTABLE_FROM = 0.05
_ROWS_REPEATED = 8
_DIGITS = 6
_ROUNDING = 1e-6
# With more values than this, small gains show even if damage does not lower the score evenly.
_FEW_VALUES = 3
_CAUSES_SHOWN = 3
_MORE_TRIES = 4
_MEND_THE_GOLD = (
    "Make each gold answer earn the top score. If it is in another field, name that with gold= "
    "(--gold). If it needs a form, give answer_format= (--answer-format)."
)


def damaged(subject: Subject, share: float) -> list[Case]:
    """On the rows with the longest answers, since a single word cannot be partly right."""
    slots = subject.shape.compared
    rows = sorted(subject.sample.items(), key=lambda r: -len(str(slots[0].right(r[1])).split()))
    longest = dataclasses.replace(subject, sample=dict(rows[:_ROWS_REPEATED]))
    return list(longest.cases(slots, of_gold(answers.replaced, share)))


def check_sparse(tester: Tester, subject: Subject | None, gold: Sequence[Trial]) -> Check:
    """Without a `subject` there is no answer to damage, and only the scores so far are counted."""
    rungs = [tester.score(damaged(subject, n / 4)) for n in range(1, 5) if subject]
    rows = {trial.case.row for rung in rungs for trial in rung}
    rungs = list(filter(scores_of, [[trial for trial in gold if trial.case.row in rows], *rungs]))
    curve, in_steps = [round(mean_score(rung), 3) for rung in rungs], _falls_in_steps(rungs)
    values = sorted({round(score, _DIGITS) for score in scores_of(tester.trials)})
    summary = "1 value" if len(values) == 1 else f"{len(values):,} distinct values"
    if curve:
        summary += f"; with 0 to 4 quarters wrong: {' '.join(f'{mean:.2f}' for mean in curve)}"
    measured = {"distinct_values": len(values), "falls_in_steps": in_steps, "curve": curve}
    if len(values) > _FEW_VALUES or (len(values) > 2 and in_steps):
        return Check.of(summary, [], **measured)
    finding = Finding(
        "A partly right answer earns no more than a wrong one, so small gains do not show.",
        f"every score was one of {', '.join(f'{value:g}' for value in values)}",
        "If they should, give partial credit, as token_f1 does.",
    )
    return Check.of(summary, [finding], **measured)


def _falls_in_steps(rungs: Sequence[Sequence[Trial]]) -> bool:
    """Whether the mean never rises, and some row passes through a value on its way down."""
    by_row = defaultdict(set)
    for trial in itertools.chain.from_iterable(rungs):
        if trial.score is not None:
            by_row[trial.case.row].add(round(trial.score, _DIGITS))
    means = list(map(mean_score, rungs))
    never_rises = all(later <= earlier + 0.05 for earlier, later in itertools.pairwise(means))
    return never_rises and any(len(values) > 2 for values in by_row.values())


def check_unstable(tester: Tester, inputs: Mapping[str, Sequence[Case]], repeats: int) -> Check:
    """Each kind of answer has its own spread, since a judge may be sure of the gold alone."""
    groups: dict[str, list[list[Trial]]] = {}
    for kind, cases in inputs.items():
        again = [case for case in cases[:_ROWS_REPEATED] for _ in range(repeats)]
        trials = tester.score(again, fresh=True)
        by_case = [trials[at : at + repeats] for at in range(0, len(trials), repeats)]
        if usable := [group for group in by_case if len(scores_of(group)) > 1]:
            groups[kind] = usable
    if not groups:
        raise NotRun("the metric raised on every repeat")
    spreads = {kind: statistics.fmean(map(_deviation, group)) for kind, group in groups.items()}
    kind = max(spreads, key=spreads.__getitem__)
    summary = f"spread {spreads[kind]:.3f} over {repeats} repeats"
    measured = {"spread": spreads[kind], "spreads": spreads, "repeats": repeats}
    if spreads[kind] >= UNSTABLE_FROM:
        worst = max(groups[kind], key=_deviation)
        finding = Finding(
            f"The score of {kind} varies by {spreads[kind]:.3f} from call to call.",
            f"{worst[0]}, then {', '.join(f'{score:.2f}' for score in scores_of(worst[1:]))}",
            "Steady the score: use a temperature of 0, or average calls as Judge(votes=5) does.",
        )
        return Check.of(summary, [finding], **measured)
    return Check.of(summary, [], **measured)


def _deviation(trials: Sequence[Trial]) -> float:
    return statistics.stdev(map(float, scores_of(trials)))


def check_gold(tester: Tester, gold: Sequence[Trial], noise: float) -> Check:
    top = max(1.0, *map(float, scores_of(tester.trials)))
    lowest = top - _ROUNDING - min(3 * noise, top / 2)
    scored = [trial for trial in gold if trial.score is not None]
    below = [trial for trial in scored if trial.value < lowest]
    # A wavering metric gets more tries, so that one fault is not reported as two.
    for _ in range(_MORE_TRIES if noise else 0):
        again = tester.score([trial.case for trial in below], fresh=True)
        below = [trial for trial in again if trial.value < lowest]
    summary = f"{len(below)} of {len(scored)} gold answers score under {top:g}"
    worst = sorted(below, key=lambda trial: trial.value)[:1]
    fault = f"{summary}, so no program can reach the top."
    findings = [Finding(fault, str(trial), _MEND_THE_GOLD) for trial in worst]
    return Check.of(summary, findings, rows=[trial.case.row for trial in below])


def check_range(every: Sequence[Trial]) -> Check:
    if not (scores := scores_of(every)):
        raise NotRun("the metric gave no score")
    outside = [t for t in every if t.score is not None and abs(t.score - 0.5) > 0.5 + _ROUNDING]
    summary = f"scores run from {min(scores):g} to {max(scores):g}"
    worst = sorted(outside, key=lambda trial: abs(trial.value - 0.5))[-1:]
    mend = "Rescale to 0 to 1, and refuse a judge's grade that is off its scale."
    fault = f"{len(outside):,} scores are outside 0 to 1."
    findings = [Finding(fault, str(trial), mend) for trial in worst]
    return Check.of(summary, findings, lowest=min(scores), highest=max(scores))


def check_crashes(every: Sequence[Trial]) -> Check:
    if not every:
        raise NotRun("the metric was not called")
    crashed = [trial for trial in every if trial.error]
    by_cause = defaultdict(list)
    for trial in crashed:
        by_cause[str(trial.error).split(":")[0][:20]].append(trial)
    mend = "Mend what raises, and return 0 for an answer that cannot be read."
    findings = [
        Finding(f"{len(alike):,} calls raised or returned no number.", str(alike[0]), mend)
        for alike in sorted(by_cause.values(), key=len, reverse=True)[:_CAUSES_SHOWN]
    ]
    return Check.of(f"{len(crashed):,} of {len(every):,} calls failed", findings)
