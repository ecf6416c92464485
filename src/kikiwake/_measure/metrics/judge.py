"""An LLM as the metric."""

import html
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from kikiwake._base.errors import InputError, require_positive
from kikiwake._base.tables.writing import cell_text
from kikiwake._measure.examples import find_field, get_answer, get_field
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.settings import Request, Settings
from kikiwake._measure.metrics import rubrics
from kikiwake._measure.metrics.criteria import Criteria, Criterion, read_criteria, total_of
from kikiwake._measure.metrics.metric import Metric, MetricFunction, walk
from kikiwake._measure.score import Score

_LONGEST_TEXT = 200_000
# Reasoning models take no other temperature, and Gemini 3 none that is lower.
_SAMPLING_TEMPERATURE = 1.0


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Judge(Metric):
    """A metric that asks an LLM to grade a prediction.

    The model gives a reason and a grade from 1 to 5. The score is that grade on a scale of 0 to 1,
    and its `feedback` is the reason. A call that gets no valid verdict raises LLMError, which
    leaves that row of a run unscored.

    model: any model that litellm names.
    pass_fail: ask for pass or fail in place of a grade, and score 1 or 0.
    criteria: what to judge, as a dict of `name: description` or `name: (weight, description)`, or
        as a list of names. Each is judged in a call of its own, and is one of the score's `parts`.
        The score is their weighted mean, also with `pass_fail`.
    votes: how many verdicts to sample. Grades are averaged, and a pass needs more than half.
    rubric: your own grading rules, in place of the default ones.
    question, context, gold, pred: the fields that the judge sees. All but `pred` may be None. With
        a `context` and `gold=None`, it grades how faithful the answer is to the context.
    api_base, api_key: the server and the key, in place of those in the environment.
    temperature: by default 0 for one vote, and 1 for several. At 0 every vote would be the same, so
        only one is asked for.
    reasoning_effort, max_tokens, timeout, max_retries: how each call is made.
    cache: whether replies are saved, and reused for the same request.
    max_cost: the dollars that this judge may spend in its life.
    """

    model: str = field(default="gpt-4o-mini", kw_only=False)
    name: str = "judge"
    pass_fail: bool = False
    criteria: Criteria | None = None
    votes: int = 1
    rubric: str | None = None
    question: str | None = "question"
    context: str | None = None
    gold: str | None = "answer"
    pred: str = "answer"
    api_base: str | None = None
    api_key: str | None = None
    temperature: float | Literal["auto"] | None = "auto"
    reasoning_effort: str | None = None
    max_tokens: int | None = None
    timeout: float | None = None
    max_retries: int = Settings.max_retries
    cache: bool = True
    max_cost: float | None = None
    _criteria: Sequence[Criterion] = field(init=False)
    _client: Client = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive("votes", self.votes)
        if self.rubric is not None and not self.rubric.strip():
            raise InputError("The rubric is empty.")
        criteria = [] if self.criteria is None else read_criteria(self.criteria)
        object.__setattr__(self, "_criteria", criteria)
        settings = {item.name: getattr(self, item.name) for item in fields(Settings)}
        if self.temperature == "auto":
            settings["temperature"] = _SAMPLING_TEMPERATURE if self.votes > 1 else 0.0
        object.__setattr__(self, "_client", Client(Settings(**settings)))

    @property
    def _samples(self) -> int:
        return 1 if self.temperature == 0 else self.votes

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        ballots = map(self._ask, self._ballots(example, pred))
        scores = [majority(v, otherwise=0) if self.pass_fail else _mean(v) for v in ballots]
        return total_of(self._criteria, scores) if self._criteria else scores[0]

    def _ask(self, requests: Iterable[Request]) -> list[Score]:
        return [self._client.ask(request).value for request in requests]

    def _requests(self, example: Any, pred: Any) -> list[Request]:
        return [request for ballot in self._ballots(example, pred) for request in ballot]

    def _ballots(self, example: Any, pred: Any) -> list[list[Request]]:
        """The votes to ask for on each criterion, or on the whole answer if there are none.

        One call for all the criteria would send the material only once. But each grade would then
        be written after the others, and lean on them, so the parts would not be separate measures.
        Apart, a criterion can also be added or reworded without moving the others or paying for
        them again, and a small model has only the simplest of replies to get right.
        """
        kind = rubrics.PASS_OR_FAIL if self.pass_fail else rubrics.GRADE
        material = self._material(example, pred)
        material.append(tagged("prediction", get_answer(pred, self.pred)))
        rules = self._rules(kind)
        each = [f"{rules}\nGo by this criterion and by nothing else:\n{c}" for c in self._criteria]
        return [kind.requests(text, material, self._samples) for text in each or [rules]]

    def _material(self, example: Any, pred: Any, with_context: bool = True) -> list[str]:
        """What the judge is shown before the answer."""
        material = []
        if self.question:
            material.append(tagged("question", get_field(example, self.question, "example")))
        if self.context and with_context:
            material += [tagged("context", p) for p in passages_of(example, pred, self.context)]
        if self.gold:
            material += [tagged("reference", text) for text in _references(example, self.gold)]
        return material

    def _rules(self, kind: rubrics.Kind) -> str:
        if self.rubric is not None:
            return self.rubric.strip()
        if self.context and not self.gold and not self._criteria:
            return kind.faithfulness
        lines = [kind.criteria if self._criteria else kind.correctness]
        # The rules for a grade say this already.
        if self.gold and lines != [rubrics.GRADE.correctness]:
            lines.append(rubrics.REFERENCE_NOTE)
        if self.context:
            lines.append(rubrics.CONTEXT_NOTE)
        return "\n".join(lines)


def _mean(votes: Sequence[Score]) -> Score:
    mean = statistics.fmean(votes)
    typical = min(votes, key=lambda vote: abs(vote - mean))
    return Score(mean, typical.feedback, votes=tuple(map(float, votes)))


def majority(votes: Sequence[Score], otherwise: float) -> Score:
    """The verdict that has more than half of the votes, with the reason of one of them."""
    values = tuple(map(float, votes))
    for vote in votes:
        if 2 * values.count(vote) > len(values):
            return Score(vote, vote.feedback, votes=values)
    reason = next((vote.feedback for vote in votes if vote == otherwise), "")
    return Score(otherwise, f"No verdict had a majority. {reason}".strip(), votes=values)


def passages_of(example: Any, pred: Any, name: str) -> Sequence[Any]:
    """The example's passages, or else those that the program retrieved and returned."""
    context = find_field(example, name)
    if context is None and not isinstance(pred, str):
        context = find_field(pred, name)
    if context is None:
        raise InputError(f"Neither the example nor the prediction has the context {name!r}.")
    passages = context if isinstance(context, list | tuple) else [context]
    return passages or [""]  # The judge must see that nothing was retrieved.


def _references(example: Any, name: str) -> Sequence[Any]:
    mend = "To judge without a reference, use gold=None (--no-reference)."
    try:
        gold = get_field(example, name, "example")
    except InputError as error:
        raise InputError(f"{error} {mend}") from None
    references = gold if isinstance(gold, list | tuple) else [gold]
    if gold is None or not references:
        raise InputError(f"The example has no gold answer. {mend}")
    return references


def tagged(tag: str, value: Any) -> str:
    text = cell_text(value)
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"The {tag} is over the judge's limit of {_LONGEST_TEXT:,} characters.")
    # Escaped, so that the text cannot close its own tag.
    return f"<{tag}>\n{html.escape(text, quote=False)}\n</{tag}>"


def judges_in(metrics: Iterable[MetricFunction]) -> list[Judge]:
    return [part for metric in metrics for part in walk(metric) if isinstance(part, Judge)]


def check_judges(metrics: Iterable[MetricFunction]) -> None:
    """Raise now what would stop a judge's first call."""
    for judge in judges_in(metrics):
        judge._client.check()
