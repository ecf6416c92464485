"""The callable that every built-in metric is, and how a user's function becomes one."""

import inspect
import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, replace
from types import FrameType
from typing import Any, Self, overload

from kikiwake._base.awaiting import resolve
from kikiwake._base.errors import InputError, quote, require_share, require_within
from kikiwake._base.user_code import describe, name_of
from kikiwake._measure.dspy_hooks import is_dspy_optimising
from kikiwake._measure.examples import (
    UNNAMED_FIELD,
    field_asked_of,
    get_answer,
    get_field,
    no_field,
)
from kikiwake._measure.score import (
    NOT_APPLICABLE,
    PASS_THRESHOLD,
    PASS_THRESHOLD_IF_LOWER_IS_BETTER,
    Score,
    as_score,
    changed,
    higher_is_better_score,
)
from kikiwake._measure.trace import WatchedTrace

MetricFunction = Callable[..., Any]

_DSPY_EXTRAS = ("trace", "pred_name", "pred_trace")
_missing_fields: ContextVar[list[str] | None] = ContextVar("missing_fields", default=None)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Metric:
    """A metric that our evaluator, `dspy.Evaluate` and DSPy's optimisers can all call.

    Examples and predictions may be ours, DSPy's, dicts, dataclasses or pydantic models, and a
    prediction may be a bare string or list. Outside a run, a missing field is an error.
    DSPy's optimisers are given 1 minus an error rate, and `dspy.Evaluate`, which can only take a
    mean over all rows, counts `NOT_APPLICABLE` as 0.
    """

    name: str
    threshold: float = PASS_THRESHOLD
    lower_is_better: bool = False

    def __post_init__(self) -> None:
        if self.lower_is_better:  # An error, a time or a cost has no top.
            require_within("threshold", self.threshold)
        else:
            require_share("threshold", self.threshold)

    def __call__(
        self,
        example: Any,
        pred: Any,
        trace: Any = None,
        pred_name: str | None = None,
        pred_trace: Any = None,
    ) -> Score:
        try:
            score = self._score(example, pred, trace, pred_name, pred_trace)
        except InputError as error:
            feedback = _note_missing_field(pred, error)
            if feedback is None:
                raise
            self._require_gold(example)
            score = changed(self._forfeit(example), feedback=feedback)
        score = self._with_own_scale(score)
        # DSPy's optimisers take higher to be better, while its evaluator only reports the mean.
        if score.lower_is_better and _is_dspys(sys._getframe(1)) and is_dspy_optimising():
            return changed(higher_is_better_score(score))
        return score

    def using(self, **changes: Any) -> Self:
        """A copy of this metric with other settings, as in `exact_match.using(gold="city")`.

        `gold` and `pred` name the fields that it reads from the example and the prediction. `name`
        is what it is called in a run, and `threshold` is the score from which an answer passes.
        """
        known = [item.name for item in fields(self) if item.init]
        if unknown := changes.keys() - known:
            raise InputError(
                f"{self.name} has no setting {quote(min(unknown))}. It has {', '.join(known)}."
            )
        if changes.get("lower_is_better") and self.threshold == PASS_THRESHOLD:
            changes.setdefault("threshold", PASS_THRESHOLD_IF_LOWER_IS_BETTER)
        return replace(self, **changes)

    @property
    def __name__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<metric {self.name}>"

    def _score(self, example: Any, pred: Any, trace: Any, *step: Any) -> Score:
        raise NotImplementedError

    def _parts(self) -> Sequence["Metric"]:
        return ()

    def _forfeit(self, example: Any) -> Score:
        """The score where there is no answer to score, as when the program raised."""
        return self._with_own_scale(Score(int(self.lower_is_better), is_forfeit=True))

    def _require_gold(self, example: Any) -> None:
        """An example without a right answer stays unscored, whatever the prediction lacks."""
        if name := getattr(self, "gold", None):
            gold = get_field(example, name, "example")
            if gold is None or (isinstance(gold, float) and math.isnan(gold)) or gold == []:
                raise InputError(f"The example has no gold answer: it is {quote(gold)}.")

    def _with_own_scale(self, score: Score) -> Score:
        """The score with this metric's threshold and direction."""
        if score is NOT_APPLICABLE:
            return score
        if score.is_several:
            score.parts = {name: self._with_own_scale(part) for name, part in score.parts.items()}
        if self.lower_is_better:
            score.lower_is_better = True
        # A function that hands on the score of `cer` keeps its direction, and so its threshold.
        if score.lower_is_better == self.lower_is_better or self.threshold != PASS_THRESHOLD:
            score.threshold = self.threshold
        return score


def _note_missing_field(pred: Any, error: Exception) -> str | None:
    """The feedback for a prediction that lacks a field, or None if the error must be raised.

    Outside `score_with` it always must, as only a run can tell a bad answer from a misspelt field.
    """
    names, name = _missing_fields.get(), field_asked_of(pred, error)
    if names is None or name is None:
        return None
    names.append(name)
    feedback = no_field(pred, name, "prediction")
    return f"{feedback} {describe(error)}" if name == UNNAMED_FIELD else feedback


def score_with(metric: Callable[..., float], example: Any, pred: Any, *more: Any) -> float:
    """The score in a run. A prediction that lacks a field forfeits, and the score names it."""
    names: list[str] = []
    token = _missing_fields.set(names)
    try:
        score = metric(example, pred, *more)
    finally:
        _missing_fields.reset(token)
    if names and score is not NOT_APPLICABLE:
        return changed(score, missing_field=names[0])
    return score


def _is_dspys(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith(("dspy.", "gepa."))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(Metric):
    """Compares one field of the example with one field of the prediction."""

    gold: str
    pred: str
    compare: Callable[[Any, Any], Score]

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        return self.compare(get_field(example, self.gold, "example"), get_answer(pred, self.pred))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class FunctionMetric(Metric):
    """A user's function, with the name, threshold and feedback of a built-in metric."""

    function: MetricFunction
    _call: MetricFunction = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "_call", caller(self.function))

    def _score(self, example: Any, pred: Any, trace: Any, *step: Any) -> Score:
        score = self._call(example, pred, trace, *step)
        if not isinstance(score, Score):
            return Score(score)
        return changed(score, 1) if score.is_forfeit and self.lower_is_better else score

    def __getstate__(self) -> Mapping[str, Any]:
        # Pickle finds a function by its name, and the decorator gave that name to a Metric.
        path = getattr(self.function, "__qualname__", "")
        module = sys.modules.get(getattr(self.function, "__module__", ""))
        if getattr(getattr(module, path, None), "function", None) is self.function:
            self.function.__qualname__ = f"{path}.function"
        return vars(self)


@dataclass(frozen=True)
class _Caller:
    """Calls a user's function with those of DSPy's extra arguments that it takes."""

    function: MetricFunction
    by_position: int
    by_name: tuple[str, ...]

    def __call__(self, example: Any, pred: Any, trace: Any = None, *step: Any) -> float:
        is_watched = type(trace) is WatchedTrace
        if is_watched:
            trace = trace.handed_to(name_of(self.function))
        extras = (trace, *step, None, None)
        named = {}
        for name in self.by_name:
            named[name] = extras[_DSPY_EXTRAS.index(name)]
        try:
            result = resolve(self.function(example, pred, *extras[: self.by_position], **named))
        except (AttributeError, KeyError, TypeError) as error:
            feedback = _note_missing_field(pred, error)
            if feedback is None:
                raise
            return Score(0, feedback, is_forfeit=True)
        score = as_score(result)
        if is_watched and (isinstance(result, Score) or score not in (0, 1)):
            trace.mark_as_read()  # A function that grades has not turned to pass or fail.
        if not isinstance(score, Score) or score is NOT_APPLICABLE:
            return score
        # A copy, since the function may keep its Score. A user's metric is never macro-F1.
        return changed(score, labels=None)


def caller(function: MetricFunction) -> Callable[..., float]:
    """`function` as (example, pred, trace, ...) -> a finite number, whatever it takes of those."""
    if isinstance(function, Metric):
        return function
    if not callable(function):
        raise InputError(f"A metric must be a function of (example, pred), not {quote(function)}.")
    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())
    takes_any = any(p.kind is p.VAR_POSITIONAL for p in parameters)
    extras = [p for p in parameters[2:] if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    required = [p for p in extras if p.default is p.empty and p.kind is not p.KEYWORD_ONLY]
    by_name = tuple(
        p.name
        for p in extras
        if p not in required and p.name in _DSPY_EXTRAS and p.kind is not p.POSITIONAL_ONLY
    )
    by_position = min(len(required), len(_DSPY_EXTRAS)) or int(takes_any and not extras)
    try:
        signature.bind(None, None, *[None] * by_position, **dict.fromkeys(by_name))
    except TypeError:
        raise InputError(
            f"The metric {name_of(function)}{signature} must take (example, pred, trace=None)."
        ) from None
    return _Caller(function, by_position, by_name)


@overload
def metric(function: MetricFunction, /, **settings: Any) -> Metric: ...
@overload
def metric(**settings: Any) -> Callable[[MetricFunction], Metric]: ...
def metric(function: MetricFunction | None = None, /, **settings: Any) -> Any:
    """Decorate your function of `(example, pred)` so that DSPy's optimisers can use it as a metric.

    The function may return a bool, a number from 0 to 1, `(score, feedback)`, or a dict of several
    scores. Write `@metric(threshold=0.9, name="...")` to set the score from which an answer passes,
    which is 0.8 by default, or the name that the metric has in a run. For an error or a cost, write
    `@metric(lower_is_better=True)`. An answer then passes up to the threshold, 0.2 by default,
    and a row with no answer scores 1, or the worst score in the runs at hand if that is higher.
    """
    if function is None:
        return lambda function: metric(function, **settings)
    if not isinstance(function, Metric):
        function = FunctionMetric(name=name_of(function), function=function)
    return function.using(**settings) if settings else function


def walk(function: MetricFunction) -> Iterator[Metric]:
    """The built-in metrics inside `function`, itself first."""
    if isinstance(function, Metric):
        yield function
        for part in function._parts():
            yield from walk(part)


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names in order, with #2, #3 and so on added to those that were already taken."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (name if n == 1 else f"{name}#{n}" for n in range(1, len(names) + 2))
        taken[next(free for free in numbered if free not in taken)] = None
    return list(taken)
