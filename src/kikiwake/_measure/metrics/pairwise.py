"""A judge's choice between two answers, asked in both orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._measure.llm.settings import Request
from kikiwake._measure.metrics.judge import Judge, majority, tagged
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.rubrics import LOSS, PREFERENCE, TIE, WIN
from kikiwake._measure.score import Score, changed

SIDES = ("baseline", "candidate")
FLIPPED = "flipped"
UNUSABLE = "unusable"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Pairwise(Metric):
    """Scores a pair of answers: 1 if the candidate's is better, 0 if it is worse, 0.5 for a tie.

    The pair stands where a prediction does. For each side it has the answer, as `baseline`, or else
    why there is none, as `baseline_error`. `baseline_context` holds what that program retrieved.
    A pair that cannot be judged, through no failure of a program, says why in `unusable`.
    """

    name: str = "win_rate"
    judge: Judge

    def _score(self, example: Any, pair: Any, *_: Any) -> Score:
        if (obvious := without_a_judge(pair)) is not None:
            return obvious
        if UNUSABLE in pair:
            raise InputError(pair[UNUSABLE])
        straight, swapped = (self._verdict(order) for order in self.orders(example, pair))
        swapped = changed(swapped, 1 - swapped, votes=tuple(1 - vote for vote in swapped.votes))
        # A verdict that holds in only one order tells of the judge, and not of the answers.
        flipped = straight != swapped
        lines = [
            f"With the baseline first: {straight.feedback}",
            f"With the candidate first: {swapped.feedback}",
        ]
        if flipped:
            lines.insert(0, "The verdict changed with the order, so it is a tie.")
        parts = {"baseline_first": straight, "candidate_first": swapped, FLIPPED: Score(flipped)}
        return Score(TIE if flipped else straight, "\n".join(lines), parts=parts)

    def orders(self, example: Any, pair: Any) -> list[list[Request]]:
        """The votes to ask for with the baseline's answer first, and with the candidate's first."""
        judge = self.judge
        rules = judge._rules(PREFERENCE)
        if judge._criteria:
            listed = (f"- (weight {each.weight:g}) {each}" for each in judge._criteria)
            rules = "\n".join([rules, "Go by these criteria and by nothing else:", *listed])
        has_own_contexts = any(f"{side}_context" in pair for side in SIDES)
        if has_own_contexts:
            rules += "\nEach answer has a context of its own, which comes just before it."
        shared = judge._material(example, None, with_context=not has_own_contexts)
        orders = []
        for first, second in (SIDES, SIDES[::-1]):
            material = [*shared, *_shown(pair, first, "first"), *_shown(pair, second, "second")]
            orders.append(PREFERENCE.requests(rules, material, judge._samples))
        return orders

    def _verdict(self, requests: Sequence[Request]) -> Score:
        return majority(self.judge._ask(requests), otherwise=TIE)


def without_a_judge(pair: Any) -> Score | None:
    """The outcome, if it takes no call to know it."""
    errors = {side: pair[f"{side}_error"] for side in SIDES if f"{side}_error" in pair}
    feedback = "\n".join(f"The {side} failed: {error}" for side, error in errors.items())
    if len(errors) == len(SIDES):
        return Score(TIE, feedback)
    if errors:
        return Score(WIN if "baseline" in errors else LOSS, feedback)
    if UNUSABLE in pair:
        return None
    ours, theirs = ((pair[side].strip(), pair.get(f"{side}_context")) for side in SIDES)
    return Score(TIE, "The answers are the same.") if ours == theirs else None


def _shown(pair: Any, side: str, place: str) -> list[str]:
    contexts = [tagged(f"{place}_context", text) for text in pair.get(f"{side}_context", [])]
    return [*contexts, tagged(f"{place}_answer", pair[side])]
