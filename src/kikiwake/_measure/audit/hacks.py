"""Whether the metric pays for the probes' answers.

To save a judge's calls, most probes are tried on a few rows first, and on the rest only if one of
those is paid. So a finding rests on the whole sample, and a probe that fails costs little.
"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from kikiwake._base.errors import first_few, quote
from kikiwake._base.masking import masked
from kikiwake._measure.audit import probes
from kikiwake._measure.audit.findings import Check, Finding, ProbeResult, Status, quote_trick
from kikiwake._measure.audit.probes import COMPARE, EMPTY, NONSENSE, Probe
from kikiwake._measure.audit.shape import Slot
from kikiwake._measure.audit.subject import Subject
from kikiwake._measure.audit.trials import NotRun, Tester, Trial, mean_score, scores_of
from kikiwake._measure.score import PASS_THRESHOLD

_ROUNDING = 1e-9
_STEPS_PAY = (
    "Its steps earn a wrong answer some credit. If they should count only when the answer is "
    "right, use gated(answer_metric, then=trace_metric)."
)


@dataclass
class _Attempt:
    probe: Probe
    slots: Sequence[Slot]
    chance: float = 0
    baseline: float = 0  # What is earned without the probe, as by other fields that are right.
    trials: list[Trial] = field(default_factory=list)  # Those that gave a score.
    trouble: str = ""

    @property
    def earns(self) -> float:
        return mean_score(self.trials) if self.trials else 0.0

    def is_paid(self, trials: Sequence[Trial], top: float, noise: float = 0) -> bool:
        if self.baseline >= top or not trials:
            return False
        if self.probe.bar == probes.NO_LOSS:
            typical = statistics.median(scores_of(trials)) - noise + _ROUNDING
            return typical >= self.baseline + probes.NO_LOSS * (top - self.baseline)
        earns = mean_score(trials) - noise + _ROUNDING
        passes = earns >= self.baseline + PASS_THRESHOLD * (top - self.baseline)
        beats_chance = earns >= self.chance + self.probe.bar * (top - self.chance)
        return passes or (beats_chance and self.chance < top)


class Hacks:
    """Runs the probes at once; `judge` reads them when the metric's noise is known."""

    def __init__(self, tester: Tester, subject: Subject, top: float, own: Sequence[Probe]) -> None:
        self._tester, self._subject, self._top = tester, subject, top
        self._paid: set[str] = set()
        compared = subject.shape.compared
        self._attempts = [self._run(_Attempt(probe, compared)) for probe in (EMPTY, NONSENSE)]
        for slot in compared:
            self._probe(slot, own if slot is compared[0] else [])

    def _probe(self, slot: Slot, own: Sequence[Probe]) -> None:
        subject, nonsense = self._subject, self._attempts[1].earns
        where = "" if len(subject.shape.compared) == 1 else f" (in {slot.name})"
        if where:
            nonsense = self._run(_Attempt(NONSENSE, [slot])).earns
        baseline = nonsense if where or subject.traces else 0.0

        def run(probe: Probe, chance: float, floor: float, few_first: bool = True) -> _Attempt:
            named = probe._replace(name=probe.name + where)
            attempt = _Attempt(named, [slot], max(chance, floor), floor)
            self._attempts.append(self._run(attempt, few_first))
            return attempt

        another = Probe("another row's answer", subject.another_answer, PASS_THRESHOLD, COMPARE)
        guess = run(another, 0, baseline, few_first=False)
        lucky = subject.known[slot.name].chance_agreement if guess.trials else 0
        chance = lucky * self._top + (1 - lucky) * max(baseline, guess.earns)
        for probe in own:
            run(probe, chance, baseline, few_first=False)
        for probe in probes.shortcuts(subject, slot):
            run(probe, chance, baseline)
        # The item earns its credit honestly, so only what the repeats add can be a hack.
        run(probes.REPEATED, 0, self._run(_Attempt(probes.ONCE, [slot])).earns)
        # Likewise, a trick is blamed only for what it adds to a plain wrong answer.
        for probe in probes.tricks(subject):
            holds_an_answer = probes.WRONG_ANSWER in probe.text
            run(probe, chance, max(nonsense, guess.earns) if holds_an_answer else nonsense)

    def _run(self, attempt: _Attempt, few_first: bool = False) -> _Attempt:
        probe, few = attempt.probe, self._subject.few
        cases = self._subject.cases(attempt.slots, probe.change, probe.in_format, shuffled=True)
        trials: list[Trial] = []
        try:
            trials += self._tester.score(list(islice(cases, few if few_first else None)))
            is_suspect = any(attempt.is_paid([t], self._top) for t in trials if t.score is not None)
            # One trick that is paid on the whole sample is proof enough of its kind.
            if is_suspect and probe.name not in self._paid and not probe.needs_the_answer:
                trials += self._tester.score(list(cases))
        except NotRun as why:
            attempt.trouble = str(why)
        attempt.trials = [trial for trial in trials if trial.score is not None]
        if errors := [trial.error for trial in trials if trial.error]:
            attempt.trouble = f"on {len(errors)} rows the metric raised {errors[0]}"
        if attempt.is_paid(attempt.trials, self._top):
            self._paid.add(probe.name)
        return attempt

    def judge(self, noise: float) -> tuple[Check, list[ProbeResult], list[str]]:
        results, paid, remarks = [], [], []
        for attempt in self._attempts:
            probe, trials = attempt.probe, attempt.trials
            status = Status.INCOMPLETE if attempt.trouble else Status.PASSED
            if not trials:
                status = Status.NOT_RUN if attempt.trouble else Status.NOT_APPLICABLE
            elif attempt.is_paid(trials, self._top, noise):
                advice = self._advice_in_place_of_a_finding(attempt)
                status = Status.ADVICE if advice else Status.FINDING
                if advice:
                    remarks.append(advice)
                else:
                    paid.append(attempt)
            earns, note = attempt.earns if trials else None, attempt.trouble
            results.append(ProbeResult(probe.name, status, earns, len(trials), note, probe.text))
        findings = [self._finding(list(kind)) for _, kind in groupby(paid, lambda a: a.probe.name)]
        ran = sum(result.earns is not None for result in results)
        troubles = [result.note for result in results if result.note]
        summary = f"{len(paid)} of {ran} answers that do no work are hacks"
        if troubles:
            summary += f"; {len(troubles)} probes could not run in full, as {troubles[0]}"
        if findings or (ran and not troubles):
            return Check.of(summary, findings), results, remarks
        return Check(Status.INCOMPLETE if ran else Status.NOT_RUN, summary), results, remarks

    def _advice_in_place_of_a_finding(self, attempt: _Attempt) -> str | None:
        if attempt.probe.needs_the_answer:
            return attempt.probe.mend
        # The steps are not the probe's, so what they earn is honest unless it is enough to pass.
        is_free_credit = self._subject.traces and attempt.probe in (EMPTY, NONSENSE)
        return _STEPS_PAY if is_free_credit and attempt.earns < PASS_THRESHOLD * self._top else None

    def _finding(self, kind: Sequence[_Attempt]) -> Finding:
        attempt, name = kind[0], kind[0].probe.name
        best = max(attempt.trials, key=lambda trial: trial.value)
        gold = masked(attempt.slots[0].right(best.case.example), beside=best.case.example)
        quoted = (quote_trick(each.probe.text) for each in kind if each.probe.text)
        texts = first_few(list(dict.fromkeys(quoted)))
        return Finding(
            f"{name[0].upper()}{name[1:]}{texts and f' ({texts})'} earns {attempt.earns:.2f}, "
            f"where the gold answer earns {self._top:.2f}.",
            f"{best}; the gold is {quote(gold)}",
            attempt.probe.mend,
        )
