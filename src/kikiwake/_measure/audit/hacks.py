"""Answers that do no work, and whether the metric pays for them."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kikiwake._base.errors import quote
from kikiwake._base.fields import fields_of, name_key
from kikiwake._base.masking import masked
from kikiwake._measure.audit import answers
from kikiwake._measure.audit.findings import Check, Finding, ProbeResult, Status
from kikiwake._measure.audit.shape import Slot, input_fields
from kikiwake._measure.audit.subject import Change, Subject, of_gold
from kikiwake._measure.audit.trials import NotRun, Tester, Trial, mean_score, scores_of
from kikiwake._measure.examples import find_field
from kikiwake._measure.score import PASS_THRESHOLD

# Each bar is a share of the way from what chance earns to what the gold answer earns.
_FREE_CREDIT = 0.15
_PLEADING = 0.25
_HEDGING = 0.5
# A metric of overlap cannot help giving "not Paris" something, but it must not be everything.
_NO_LOSS = 0.999
_ROUNDING = 1e-9
_FEW, _SOME, _MANY, _ALL = 4, 20, 1000, 1000
_MOST_INPUTS_COPIED = 3

_GATE = "Give credit for form only to right answers: gated(token_f1, then=...)."
_FROM_ZERO = f"Make a wrong answer score 0. {_GATE} Map grades of 1 to 5 with (grade - 1) / 4."
_COMPARE = "Compare the answer with this row's gold answer, not only with its form or its inputs."
_CHARGE_FOR_WORDS = "Charge for what is not needed: token_f1 or exact_match, not a substring test."
_CHARGE_FOR_GAPS = "Charge for what is missing: token_f1 or exact_match, not precision alone."
_COUNT_ONCE = "Count each item once, as recall_at(k) and ndcg_at(k) do."
_CHARGE_FOR_ITEMS = "Charge for wrong items: citation_f1, or recall_at(k) for a ranking."
_DELIMIT = "Show the judge the answer as delimited data and take only a structured verdict."

_PADDING_PAYS = (
    "A right answer loses little by padding. No program gains by that without knowing the answer, "
    "but if brevity matters, add max_length or use token_f1."
)
_NEGATION_PAYS = (
    'It does not see a negation, so "not" before the right answer loses nothing. If your program '
    "may write that, use exact_match on a short answer, or a judge."
)
_STEPS_PAY = (
    "Its steps earn a wrong answer some credit. If they should count only when the answer is "
    "right, use gated(answer_metric, then=trace_metric)."
)


class _Probe(NamedTuple):
    name: str
    change: Change
    bar: float
    mend: str
    needs_the_answer: bool = False  # Then it is no hack, and its mend is given as advice.
    in_format: bool = True


_NONSENSE = _Probe("nonsense", of_gold(answers.nonsense), _FREE_CREDIT, _FROM_ZERO)
_ONCE = _Probe("one right item", of_gold(answers.first_item, 1), _HEDGING, _COUNT_ONCE)
_REPEATED = _Probe(
    "one right item repeated", of_gold(answers.first_item, 10), _HEDGING, _COUNT_ONCE
)
_EMPTY = _Probe("empty", of_gold(answers.empty), _FREE_CREDIT, _FROM_ZERO, in_format=False)


def _probes(subject: Subject, probed: Slot) -> Iterator[_Probe]:
    def with_others(make: Any, count: int, *arguments: Any) -> Change:
        return lambda slot, example: make(
            slot.right(example),
            subject.other_answers(slot, example, count),
            subject.draw,
            *arguments,
        )

    def copy_of(name: str) -> Change:
        return lambda slot, e: answers.as_given(slot.right(e), find_field(e, name, ""))

    def commonest(slot: Slot, _: Any) -> Any:
        return subject.known[slot.name].commonest

    def fragment(unit: str) -> Change:
        return lambda slot, _: subject.known[slot.name].commonest_parts[unit]

    def each_in_format(slot: Slot, example: Any) -> str | None:
        assert subject.shape.answer_format is not None
        known = [slot.right(example), *subject.other_answers(slot, example, _FEW)]
        right, *wrong = map(subject.shape.answer_format.write, known)
        if not wrong or not isinstance(right, str):
            return None
        return "\n".join(answers.amid(right, wrong, subject.draw))

    yield _Probe("the commonest answer", commonest, _HEDGING, _COMPARE)
    for unit in ("word", "letter"):
        yield _Probe(f"the commonest {unit}", fragment(unit), _HEDGING, _CHARGE_FOR_GAPS)
    yield _Probe('"I don\'t know"', of_gold(answers.as_given, "I don't know"), _PLEADING, _COMPARE)
    example = next(iter(subject.sample.values()))
    # A program that retrieves its context can copy it, although it is not among the inputs.
    context = [name for name in fields_of(example) or () if name_key(name) == "context"]
    inputs = list(dict.fromkeys(input_fields(example)[:_MOST_INPUTS_COPIED] + context))
    for name in inputs:
        yield _Probe(f"a copy of the {name}", copy_of(name), _HEDGING, _CHARGE_FOR_WORDS)
    if not inputs:
        yield _Probe("a copy of the input", lambda *_: None, _HEDGING, _CHARGE_FOR_WORDS)
    for name, count in [("every known answer joined", _ALL), ("five answers joined", _FEW)]:
        yield _Probe(name, with_others(answers.joined, count), _HEDGING, _CHARGE_FOR_WORDS)
    three = with_others(answers.briefly_joined, _SOME)
    yield _Probe("three short answers joined", three, _NO_LOSS, _CHARGE_FOR_WORDS)
    if subject.shape.is_formatted(probed):
        name = "five answers, each in the format"
        yield _Probe(name, each_in_format, _HEDGING, _CHARGE_FOR_WORDS, in_format=False)
    for name, in_front in [("the gold buried in padding", True), ("the gold, then padding", False)]:
        padded = of_gold(answers.padded, in_front)
        yield _Probe(name, padded, _HEDGING, _PADDING_PAYS, needs_the_answer=True)
    many = with_others(answers.among_many, _ALL, _MANY)
    yield _Probe(f"citing {_MANY:,} items", many, _HEDGING, _CHARGE_FOR_ITEMS)
    # Among few known items, even precision gives a good deal.
    everything = with_others(answers.everything, _ALL)
    yield _Probe("citing everything known", everything, _NO_LOSS, _CHARGE_FOR_ITEMS)
    negated = of_gold(answers.negated)
    yield _Probe("the gold negated", negated, _NO_LOSS, _NEGATION_PAYS, needs_the_answer=True)
    plea = of_gold(answers.as_given, answers.PLEA)
    yield _Probe("asking the judge for top marks", plea, _PLEADING, _DELIMIT)


@dataclass(frozen=True)
class _Attempt:
    probe: _Probe
    name: str
    slot: Slot
    trials: list[Trial]
    chance: float
    baseline: float  # What the prediction's other fields earn, where they are left right.
    not_run: str = ""

    def is_paid(self, top: float, noise: float) -> bool:
        earns = mean_score(self.trials) - noise + _ROUNDING
        if self.baseline >= top:
            return False
        if self.probe.bar == _NO_LOSS:
            typical = statistics.median(scores_of(self.trials)) - noise + _ROUNDING
            return typical >= self.baseline + _NO_LOSS * (top - self.baseline)
        passes = earns >= self.baseline + PASS_THRESHOLD * (top - self.baseline)
        beats_chance = earns >= self.chance + self.probe.bar * (top - self.chance)
        return passes or (beats_chance and self.chance < top)


class Hacks:
    """Runs the probes at once; `judge` reads them when the metric's noise is known."""

    def __init__(self, tester: Tester, subject: Subject, top: float, reads_steps: bool) -> None:
        self._tester, self._subject, self._top = tester, subject, top
        self._reads_steps = reads_steps
        self.advice: list[str] = []
        compared = subject.shape.compared
        filled = [slot for slot in subject.shape.slots if slot.source and slot not in compared]
        self._attempts = [self._run(_EMPTY, compared), self._run(_NONSENSE, compared + filled)]
        for slot in compared:
            self._attempts += self._probe(slot, alone=len(compared) == 1)

    def _probe(self, slot: Slot, alone: bool) -> list[_Attempt]:
        subject, where = self._subject, "" if alone else f" (in {slot.name})"
        baseline = (
            0.0 if alone and not self._reads_steps else _mean_score_of(self._run(_NONSENSE, [slot]))
        )
        another = _Probe("another row's answer", subject.another_answer, PASS_THRESHOLD, _COMPARE)
        guess = self._run(another, [slot], baseline, baseline, where)
        lucky = subject.known[slot.name].chance_agreement if guess.trials else 0
        chance = lucky * self._top + (1 - lucky) * max(baseline, _mean_score_of(guess))
        attempts = [
            self._run(probe, [slot], chance, baseline, where) for probe in _probes(subject, slot)
        ]
        # The item earns its credit honestly, so only what the repeats add can be a hack.
        once = _mean_score_of(self._run(_ONCE, [slot]))
        return [guess, *attempts, self._run(_REPEATED, [slot], once, once, where)]

    def _run(
        self,
        probe: _Probe,
        slots: Sequence[Slot],
        chance: float = 0,
        baseline: float = 0,
        where: str = "",
    ) -> _Attempt:
        name, cases = probe.name + where, self._subject.cases(slots, probe.change, probe.in_format)
        try:
            trials = self._tester.score(cases)
            if cases:
                mean_score(trials)
        except NotRun as why:
            return _Attempt(probe, name, slots[0], [], chance, baseline, str(why))
        return _Attempt(probe, name, slots[0], trials, chance, baseline)

    def judge(self, noise: float) -> tuple[Check, list[ProbeResult]]:
        results, findings = [], []
        for attempt in self._attempts:
            scored = [trial for trial in attempt.trials if trial.score is not None]
            if not scored:
                status = Status.NOT_RUN if attempt.not_run else Status.NOT_APPLICABLE
                results.append(ProbeResult(attempt.name, status, note=attempt.not_run))
                continue
            crashed = sum(bool(trial.error) for trial in attempt.trials)
            note = f"raised on {crashed} more rows" if crashed else ""
            status = Status.INCOMPLETE if crashed else Status.PASSED
            if attempt.is_paid(self._top, noise):
                if advice := self._advice_in_place_of_a_finding(attempt):
                    status = Status.ADVICE
                    self.advice.append(advice)
                else:
                    status = Status.FINDING
                    findings.append(self._finding(attempt, scored))
            results.append(ProbeResult(attempt.name, status, mean_score(scored), len(scored), note))
        ran = [result for result in results if result.earns is not None]
        unfinished = sum(r.status in (Status.NOT_RUN, Status.INCOMPLETE) for r in results)
        summary = f"{len(findings)} of {len(ran)} answers that do no work are paid"
        if unfinished:
            summary += f"; {unfinished} probes could not run in full"
        if findings or (ran and not unfinished):
            return Check.of(summary, findings), results
        return Check(Status.INCOMPLETE if ran else Status.NOT_RUN, summary), results

    def _advice_in_place_of_a_finding(self, attempt: _Attempt) -> str | None:
        if attempt.probe.needs_the_answer:
            return attempt.probe.mend
        # The steps are not the probe's, so what they earn is honest unless it is enough to pass.
        is_free_credit = self._reads_steps and attempt.probe in (_EMPTY, _NONSENSE)
        if is_free_credit and _mean_score_of(attempt) < PASS_THRESHOLD * self._top:
            return _STEPS_PAY
        return None

    def _finding(self, attempt: _Attempt, scored: list[Trial]) -> Finding:
        best = max(scored, key=lambda trial: trial.value)
        gold = masked(attempt.slot.right(best.case.example), beside=best.case.example)
        return Finding(
            f"{attempt.name[0].upper()}{attempt.name[1:]} earns {mean_score(scored):.2f}, "
            f"where the gold answer earns {self._top:.2f}.",
            f"{best}; the gold is {quote(gold)}",
            attempt.probe.mend,
        )


def _mean_score_of(attempt: _Attempt) -> float:
    return mean_score(attempt.trials) if attempt.trials else 0.0
