"""Running one of DSPy's optimisers."""

import contextlib
import dataclasses
import io
import itertools
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import dspy

from kikiwake._base.errors import KikiwakeError, KikiwakeWarning, warn
from kikiwake._base.fields import name_key
from kikiwake._base.masking import masked
from kikiwake._base.user_code import describe
from kikiwake._measure.examples import Example
from kikiwake._measure.llm.settings import Settings
from kikiwake._measure.metrics.metric import score_with
from kikiwake._measure.optimize.bridge import from_dspy, into_dspy, language_model
from kikiwake._measure.optimize.splitting import Split
from kikiwake._measure.optimize.target import Target
from kikiwake._measure.score import higher_is_better_score

TITLES = {"bootstrap": "BootstrapFewShot", "mipro": "MIPROv2", "gepa": "GEPA"}
_DEMOS = 4
_CALLS_BETWEEN_NOTICES = 100
# DSPy logs these and goes on, so that a search that never worked would look like one that ended.
_SWALLOWED = re.compile(r"(?: ERROR \S+: |Exception during |task reflection failed: )(.*)")


class Search(NamedTuple):
    optimizer: str
    proposer: Settings  # The model that writes instructions.
    size: str = "light"
    threads: int = 8
    seed: int = 0


class Compiled(NamedTuple):
    module: Any
    log: str
    faults: list[str]


def compile_module(target: Target, parts: Split, search: Search) -> Compiled:
    calls, progress = itertools.count(1), sys.stderr

    def metric(
        example: Any, pred: Any, trace: Any = None, pred_name: Any = None, pred_trace: Any = None
    ) -> Any:
        if (done := next(calls)) % _CALLS_BETWEEN_NOTICES == 0:
            print(f"{TITLES[search.optimizer]}: {done:,} answers scored", file=progress)
        with from_dspy():
            given = (Example(example.items()), pred, trace, pred_name, pred_trace)
            return higher_is_better_score(score_with(target.metric, *given))

    model, log = language_model(target.settings), io.StringIO()
    proposer = language_model(dataclasses.replace(search.proposer, temperature=1.0))
    module = target.module()
    train, validation = (
        _for_dspy(target, module, part) for part in (parts.train, parts.validation)
    )
    demos = {"max_bootstrapped_demos": _DEMOS, "max_labeled_demos": _DEMOS * target.labelled_demos}
    common = {"auto": search.size, "num_threads": search.threads, "seed": search.seed}
    try:
        with into_dspy(), _logging_to(log), dspy.context(lm=model, disable_history=True):
            if search.optimizer == "bootstrap":
                module = dspy.BootstrapFewShot(metric, **demos).compile(module, trainset=train)
            elif search.optimizer == "mipro":
                optimizer = dspy.MIPROv2(metric, proposer, model, **demos, **common)
                module = optimizer.compile(
                    module, trainset=train, valset=validation, program_aware_proposer=False
                )
            else:
                optimizer = dspy.GEPA(metric, reflection_lm=proposer, **common)
                module = optimizer.compile(module, trainset=train, valset=validation)
    except KikiwakeError:
        raise
    except Exception as error:
        raise KikiwakeError(f"{TITLES[search.optimizer]} failed: {describe(error)}") from error
    text = masked(log.getvalue(), beside=target.examples)
    return Compiled(module, text, _SWALLOWED.findall(text))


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
