"""Running one of DSPy's optimisers."""

import contextlib
import dataclasses
import inspect
import io
import itertools
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import dspy

from kikiwake._base.errors import InputError, KikiwakeError, KikiwakeWarning, quote, warn
from kikiwake._base.fields import name_key
from kikiwake._base.masking import masked
from kikiwake._base.user_code import describe
from kikiwake._measure.examples import Example
from kikiwake._measure.llm.settings import Settings
from kikiwake._measure.metrics.metric import score_with
from kikiwake._measure.optimize.bridge import from_dspy, into_dspy, language_model
from kikiwake._measure.optimize.configured import with_metric
from kikiwake._measure.optimize.splitting import Split
from kikiwake._measure.optimize.target import Target
from kikiwake._measure.score import higher_is_better_score

TITLES = {"bootstrap": "BootstrapFewShot", "mipro": "MIPROv2", "gepa": "GEPA"}
_DEMOS = 4
_CALLS_BETWEEN_NOTICES = 100
# DSPy logs these and goes on, so that a search that never worked would look like one that ended.
_SWALLOWED = re.compile(r"(?: ERROR \S+: |Exception during |task reflection failed: )(.*)")


class Search(NamedTuple):
    optimizer: Any  # A key of TITLES, or an optimiser that is ready to run.
    proposer: Settings  # The model that writes instructions.
    size: str = "light"
    threads: int = 8
    seed: int = 0
    compile_args: Mapping[str, Any] = {}

    @property
    def title(self) -> str:
        is_named = isinstance(self.optimizer, str)
        return TITLES[self.optimizer] if is_named else type(self.optimizer).__name__


class Compiled(NamedTuple):
    module: Any
    log: str
    faults: list[str]


def configure(optimizer: Any, given_metric: Any, target: Target, proposer: Settings) -> Any:
    """The user's optimiser, or what the user's function makes of our metric and model."""
    metric = _metric_for_dspy(target)
    if hasattr(optimizer, "compile") or not callable(optimizer):
        return with_metric(optimizer, given_metric, metric)
    try:
        with dspy.context(lm=language_model(target.settings)):
            return optimizer(metric, _writer(proposer))
    except Exception as error:
        raise InputError(f"optimizer(metric, lm) failed: {describe(error)}") from error


def compile_module(target: Target, parts: Split, search: Search) -> Compiled:
    module, log = target.module(), io.StringIO()
    train, validation = (
        _for_dspy(target, module, part) for part in (parts.train, parts.validation)
    )
    is_named = isinstance(search.optimizer, str)
    metric = _metric_for_dspy(target)
    try:
        # Only its history tells the cost of an LM that a configured optimiser has of its own.
        with into_dspy(), _logging_to(log), dspy.context(disable_history=is_named):
            optimizer = _named(search, target, metric) if is_named else search.optimizer
            arguments: dict[str, Any] = {"trainset": train}
            if "valset" in inspect.signature(optimizer.compile).parameters:
                arguments["valset"] = validation
            if search.optimizer == "mipro":
                arguments["program_aware_proposer"] = False
            module = optimizer.compile(module, **arguments, **search.compile_args)
    except KikiwakeError:
        raise
    except Exception as error:
        raise KikiwakeError(f"{search.title} failed: {describe(error)}") from error
    if not isinstance(module, dspy.Module):
        raise KikiwakeError(f"{search.title}.compile returned {quote(module)}, not a DSPy module.")
    text = masked(log.getvalue(), beside=target.examples)
    return Compiled(module, text, _SWALLOWED.findall(text))


def _named(search: Search, target: Target, metric: Any) -> Any:
    demos = {"max_bootstrapped_demos": _DEMOS, "max_labeled_demos": _DEMOS * target.labelled_demos}
    common = {"auto": search.size, "num_threads": search.threads, "seed": search.seed}
    if search.optimizer == "bootstrap":
        return dspy.BootstrapFewShot(metric, **demos)
    if search.optimizer == "mipro":
        return dspy.MIPROv2(metric, _writer(search.proposer), dspy.settings.lm, **demos, **common)
    return dspy.GEPA(metric, reflection_lm=_writer(search.proposer), **common)


def _writer(proposer: Settings) -> Any:
    return language_model(dataclasses.replace(proposer, temperature=1.0))


def _metric_for_dspy(target: Target) -> Callable[..., Any]:
    calls, progress = itertools.count(1), sys.stderr

    def metric(
        example: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None
    ) -> Any:
        if (done := next(calls)) % _CALLS_BETWEEN_NOTICES == 0:
            print(f"The search has scored {done:,} answers.", file=progress)
        with from_dspy():
            given = (Example(example.items()), pred, trace, pred_name, pred_trace)
            return higher_is_better_score(score_with(target.metric, *given))

    return metric


def _for_dspy(target: Target, module: Any, positions: Sequence[int]) -> list[Any]:
    """DSPy finds a field by its exact name only, so each takes the spelling that it asks for."""
    fields = [f for p in module.predictors() for f in p.signature.fields]
    names = {name_key(name): name for name in [*fields, *target.inputs]}
    return [
        dspy.Example(
            {names.get(name_key(key), key): value for key, value in target.examples[at].items()}
        ).with_inputs(*target.inputs)
        for at in positions
    ]


@contextlib.contextmanager
def _logging_to(log: io.StringIO) -> Iterator[None]:
    """DSPy prints every candidate prompt, and a model's text must not drive the terminal."""
    with (
        contextlib.redirect_stdout(log),
        contextlib.redirect_stderr(log),
        warnings.catch_warnings(record=True) as caught,
    ):
        yield
    for message in dict.fromkeys(str(w.message) for w in caught if w.category is KikiwakeWarning):
        warn(message)
