"""Optimise on the training and validation parts, then measure on the test part."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import dspy

from kikiwake._base.errors import BudgetError, RunError, warn
from kikiwake._base.files import write_text
from kikiwake._base.jsonable import fingerprint
from kikiwake._base.progress import notice
from kikiwake._measure.attempts import Attempt
from kikiwake._measure.llm.scope import current_scope
from kikiwake._measure.optimize.bridge import language_model
from kikiwake._measure.optimize.compiling import Search, compile_module
from kikiwake._measure.optimize.no_score import explain_no_score
from kikiwake._measure.optimize.own_models import watching_own_models
from kikiwake._measure.optimize.splitting import Split, split
from kikiwake._measure.optimize.target import Target
from kikiwake._measure.runs.comparison import Comparison
from kikiwake._measure.runs.run import Run, compare


class Outcome(NamedTuple):
    validation: Comparison
    test: Comparison
    kept_start: bool  # Whether the search did worse than the starting point on validation.
    runs: list[Run]  # On the test part, before and after.
    errors: list[str]  # Those that DSPy logged and went on past.
    no_score: list[str]  # What the model wrote, if nothing scored on the test part.


def split_examples(target: Target, seed: int) -> Split:
    return split([fingerprint(example.inputs()) for example in target.examples], seed)


@contextlib.contextmanager
def through_our_client(target: Target) -> Iterator[None]:
    """Inside, DSPy's calls go to the target's model, with our cache, budget and accounts."""
    try:
        # An attempt hands the budget and the meter on to DSPy's threads.
        with Attempt(), watching_own_models(), dspy.context(lm=language_model(target.settings)):
            yield
    except BudgetError as spent:
        mend = "Its replies are cached, so the same command or call goes on from here."
        if not current_scope().use_cache:
            mend = "Without the cache its replies were not kept: raise max_cost (--max-cost)."
        raise RunError(f"{spent} The optimisation is unfinished. {mend}") from None


def optimize(
    target: Target, parts: Split, search: Search, out: Path, folder: Path | None
) -> Outcome:
    title = search.title
    notice(f"Scoring the starting point on {len(parts.validation):,} validation examples.")
    start = target.measure(parts.validation, None)
    written = explain_no_score(target, start, "validation")
    if all(row.error for row in start.rows):
        raise RunError("\n".join(["Every validation example failed.", *written]), start)
    if written:  # The search goes on, since demos may yet teach the form of an answer.
        notice("\n".join(written))
    notice(f"Running {title}.")
    module, log, faults = compile_module(target, parts, search)
    if folder:
        write_text(folder / "optimizer.log", log)
    if faults:
        warn(f"{title} went on past {len(faults):,} errors. The first: {faults[0][:300]}")
    origin = {
        "optimizer": title,
        "model": target.settings.model,
        "metric": target.metric.name,
        "seed": search.seed,
        "seen": parts.train + parts.validation,
    }
    with tempfile.TemporaryDirectory() as drafts:
        target.save(module, draft := Path(drafts, "draft.json"), origin)
        validation = compare(start, target.measure(parts.validation, draft))
    kept_start = validation.gain < 0
    target.save(target.module() if kept_start else module, out, origin)

    notice(f"Scoring before and after on {len(parts.test):,} test examples.")
    before, after = (target.measure(parts.test, saved) for saved in (None, out))
    if folder:
        target.export(parts.test, folder)
        for run in (before, after):
            run.save(folder / f"{run.name}.jsonl")
    written = explain_no_score(target, after, "test")
    return Outcome(validation, compare(before, after), kept_start, [before, after], faults, written)
