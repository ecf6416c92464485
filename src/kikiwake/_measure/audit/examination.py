"""The checks in the order of their worth, since the cap on calls may stop them at any point."""

import random
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from kikiwake._measure.audit import answers, checks
from kikiwake._measure.audit.agreement import check_agreement
from kikiwake._measure.audit.fields import ShapeFinder, built_in_fields
from kikiwake._measure.audit.findings import Check, ProbeResult, Status
from kikiwake._measure.audit.hacks import Hacks
from kikiwake._measure.audit.probes import Probe
from kikiwake._measure.audit.shape import Hints
from kikiwake._measure.audit.subject import Subject, of_gold
from kikiwake._measure.audit.traces import NEEDS_TRACES, reads_answer, reads_steps
from kikiwake._measure.audit.trials import Case, NotRun, Tester, Trial, mean_score, scores_of
from kikiwake._measure.metrics.metric import MetricFunction, walk
from kikiwake._measure.metrics.traces import TraceMetric

_ROWS_TO_WATCH = 3
_ROWS_TRIED_FIRST, _CALLS_PER_FIRST_ROW = 6, 200
_CHECKS = ("hackable", "sparse", "unstable", "gold_below_top", "out_of_range", "crashes")
_NO_GOLD = Check(Status.NOT_APPLICABLE, "the metric reads no gold answer")
_NO_GOLD_STEPS = Check(Status.NOT_APPLICABLE, "the data holds no gold steps")
_NO_ANSWER = Check(Status.NOT_APPLICABLE, "the metric reads the steps alone, and no answer")
_NO_LABELS = Check(Status.NOT_APPLICABLE, "no labels by people were given")
_GIVE_THE_FORMAT = "if answers must be written in some form, give answer_format= (--answer-format)"
_GOLD_EARNS_NOTHING = Check(Status.NOT_RUN, f"the gold answer earns nothing; {_GIVE_THE_FORMAT}")
_WITHOUT_TRACES = (
    "It reads the steps where it has a trace, but was audited without one. To audit that too, give "
    "a run that was made with trace=True (--trace)."
)


class Material(NamedTuple):
    examples: Sequence[Any]
    real: Sequence[Case]  # A run's predictions, in random order.
    hints: Hints
    size: int  # How many rows to probe.
    draw: random.Random
    probes: Sequence[Probe]  # The user's own.
    repeats: int


class Examination:
    def __init__(self, tester: Tester, metric: MetricFunction, material: Material) -> None:
        self._tester, self._metric, self._material = tester, metric, material
        self._traced = [case for case in material.real if case.trace is not None]
        self._reads_steps = any(isinstance(part, TraceMetric) for part in walk(metric))
        self._lacks_traces = False
        self.found: dict[str, Check] = {}
        self.probes: list[ProbeResult] = []
        self.advice: list[str] = []
        self.remarks: list[str] = []
        self.top: float | None = None
        self.sampled, self.answers = 0, ""

    def run(self, labelled: list[tuple[Case, float]] | None) -> None:
        try:
            self._examine()
        except NotRun as why:
            self.found = dict.fromkeys(_CHECKS, Check(Status.NOT_RUN, str(why))) | self.found
        self.found["disagrees"] = _NO_LABELS
        if labelled is not None:
            self._check("disagrees", self._agreement, labelled)
        if self._tester.lower_is_better:
            self.advice.append("Lower is better, so read each score here as 1 minus the metric's.")
        if not self._lacks_traces:
            self._check("out_of_range", checks.check_range, self._tester.trials)
            self._check("crashes", checks.check_crashes, self._tester.trials)

    def _check(self, name: str, check: Callable[..., Check], *arguments: Any) -> None:
        try:
            self.found[name] = check(*arguments)
        except NotRun as why:
            self.found[name] = Check(Status.NOT_RUN, str(why))

    def _examine(self) -> None:
        if not self._reads_steps:
            rows = [Case(row, example, None) for row, example in enumerate(self._material.examples)]
            subject = self._subject(self._material.draw.sample(rows, len(rows)))
            cases = subject.gold_cases()[:_ROWS_TO_WATCH]
            self._reads_steps = reads_steps(self._tester, self._metric, cases)
            if not self._reads_steps:
                return self._examine_answers(subject)
            if not self._traced and self._tells_right_from_wrong(subject):
                self.advice.append(_WITHOUT_TRACES)
                return self._examine_answers(subject)
        if not self._traced:
            self._lacks_traces = True
            raise NotRun(NEEDS_TRACES)
        if not built_in_fields(self._metric) and not reads_answer(self._tester, self._real()):
            return self._examine_steps()
        return self._examine_answers(self._subject(self._traced))

    def _subject(self, rows: Sequence[Case]) -> Subject:
        examples, _, hints, size, draw, *_ = self._material
        shape = ShapeFinder(self._tester, self._metric, rows[:size], hints).find()
        answered = (r for r in rows if all(s.right(r.example) is not None for s in shape.compared))
        sample = {case.row: case.example for case in islice(answered, size)}
        traces = {case.row: case.trace for case in rows if case.trace is not None}
        few = min(_ROWS_TRIED_FIRST, max(1, self._tester.max_calls // _CALLS_PER_FIRST_ROW))
        return Subject(shape, examples, sample, draw, traces, few)

    def _tells_right_from_wrong(self, subject: Subject) -> bool:
        nonsense = list(subject.cases(subject.shape.compared, of_gold(answers.nonsense)))
        right, wrong = (
            scores_of(self._tester.score(cases[:_ROWS_TO_WATCH], record=False))
            for cases in (subject.gold_cases(), nonsense)
        )
        return max(right, default=0) > max(wrong, default=0)

    def _as_the_metric_gets_it(self, case: Case) -> Case:
        """Many metrics for DSPy turn to pass or fail when they are given a trace."""
        return case if self._reads_steps else case._replace(trace=None)

    def _real(self) -> list[Case]:
        return list(map(self._as_the_metric_gets_it, self._material.real[: self._material.size]))

    def _examine_steps(self) -> None:
        real = self._real()
        self.sampled = len(real)
        self.found |= {"hackable": _NO_ANSWER, "gold_below_top": _NO_GOLD_STEPS}
        inputs = {"a real trace": real}
        self._check("unstable", checks.check_unstable, self._tester, inputs, self._material.repeats)
        self._check("sparse", self._sparse, None, [])

    def _examine_answers(self, subject: Subject) -> None:
        tester, shape = self._tester, subject.shape
        self.answers = str(shape)
        gold = tester.score(subject.gold_cases())
        self.sampled = len(gold)
        if not scores_of(gold) and (error := next((t.error for t in gold if t.error), None)):
            raise NotRun(f"on the gold answer the metric raised {error}; {_GIVE_THE_FORMAT}")
        self.top = top = mean_score(gold)
        if top <= 0 and not shape.has_gold:
            raise NotRun("no right answer could be built; give gold= (--gold) or a run")
        hacks = Hacks(tester, subject, top, self._material.probes) if top > 0 else None
        inputs = {
            "a real prediction": self._real(),
            "a half-right answer": checks.damaged(subject, 0.5),
            "the gold answer": subject.gold_cases(),
            "a wrong answer": list(subject.cases(shape.compared, subject.another_answer)),
        }
        self._check("unstable", checks.check_unstable, tester, inputs, self._material.repeats)
        self._check("sparse", self._sparse, subject, gold)
        noise = self.found["unstable"].measured.get("spread", 0)
        judged = hacks.judge(noise) if hacks else (_GOLD_EARNS_NOTHING, [], [])
        self.found["hackable"], self.probes, self.remarks = judged
        if self._reads_steps:
            self.found["gold_below_top"] = _NO_GOLD_STEPS
        elif shape.has_gold:
            self._check("gold_below_top", checks.check_gold, tester, gold, noise)
        else:
            self.found["gold_below_top"] = _NO_GOLD

    def _sparse(self, subject: Subject | None, gold: Sequence[Trial]) -> Check:
        self._tester.score(self._real())
        return checks.check_sparse(self._tester, subject, gold)

    def _agreement(self, labelled: list[tuple[Case, float]]) -> Check:
        if self._lacks_traces:
            raise NotRun(NEEDS_TRACES)
        trials = self._tester.score([self._as_the_metric_gets_it(case) for case, _ in labelled])
        return check_agreement(trials, [label for _, label in labelled])
