"""`optimize`: audit a metric, search for a better prompt, and test it on unseen examples."""

import dataclasses
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from kikiwake._base.errors import InputError, RunError, quote, require_positive, warn
from kikiwake._base.files import StrPath, require_writable
from kikiwake._measure.audit.audit import audit_metric
from kikiwake._measure.audit.findings import Status
from kikiwake._measure.audit.report import AuditReport
from kikiwake._measure.audit.traces import lacked_traces
from kikiwake._measure.llm.client import Client
from kikiwake._measure.llm.scope import Budget, current_scope, scope
from kikiwake._measure.llm.settings import Settings
from kikiwake._measure.metrics.metric import MetricFunction
from kikiwake._measure.optimize.extra import require_dspy
from kikiwake._measure.runs.comparison import Comparison
from kikiwake._measure.runs.evaluate import as_examples
from kikiwake._measure.runs.run import Run
from kikiwake._measure.usage import Meter, Usage
from kikiwake._tasks.rankers.llm.functions import rank_by_llm

if TYPE_CHECKING:
    from kikiwake._measure.optimize.splitting import Split
    from kikiwake._measure.optimize.target import Target

_OPTIMIZERS = ("auto", "bootstrap", "mipro", "gepa")
_SIZES = ("light", "medium", "heavy")
_RERANKER_OPTIONS = {"prompt", "shortlist", "input_transform", "topn"}
_EXAMPLES_AUDITED = 15


class MoreOptions(TypedDict, total=False):
    # Where the fields are, and how an answer is written.
    inputs: list[str] | None
    gold: str | None
    pred: str | None
    answer_format: str | Callable[[Any], Any] | None
    # For an optimiser that is given as an object.
    compile_args: Mapping[str, Any] | None
    # How the model is called.
    api_base: str | None
    api_key: str | None
    reasoning_effort: str | None
    max_tokens: int | None
    proposer_max_tokens: int | None
    timeout: float | None
    # For the reranker alone.
    prompt: StrPath | None
    shortlist: int | None
    input_transform: str | None
    topn: int | None


@dataclass(frozen=True)
class Optimization:
    """An optimised program, and what it gains on examples that the search never saw.

    `program` is a copy of your module with the new prompt, or the reranker as a ranking function.
    `test` compares it with the starting point, and `runs` holds those two runs. `validation` is
    the same comparison on examples that the search did see. If the search did worse there,
    `kept_start` is true and `program` has the starting prompt. `sizes` counts the examples in each
    part, and `errors` lists those that DSPy logged and went on past. If nothing scored on the test
    part, `no_score` holds lines that show what the model wrote.
    """

    program: Any = field(repr=False)
    optimizer: str
    test: Comparison
    validation: Comparison
    kept_start: bool
    sizes: dict[str, int]
    runs: list[Run] = field(repr=False)
    audit: AuditReport
    errors: list[str] = field(repr=False)
    no_score: list[str] = field(repr=False)
    usage: Usage

    def __str__(self) -> str:
        lines = [f"{self.optimizer}, on the test part: {self.test}"]
        lines += [f"{run.name}: {run.shortfall}" for run in self.runs if run.shortfall]
        if self.kept_start:
            lines.append("The search did worse on validation, so the starting prompt was kept.")
        return "\n".join([*lines, *self.no_score, f"LLM: {self.usage}"])


def optimize(
    program: Any,
    devset: Any = None,
    metric: MetricFunction | None = None,
    *,
    model: str,
    out: StrPath | None = None,
    optimizer: Any = "auto",
    size: str = "light",
    proposer: str | None = None,
    strict: bool = False,
    max_cost: float | None = None,
    cache: bool = True,
    save_to: StrPath | None = None,
    limit: int | None = None,
    seed: int = 0,
    num_threads: int = 8,
    **options: Unpack[MoreOptions],
) -> Optimization:
    """Improve the prompt of a DSPy module, or of `rank_by_llm`, with one of DSPy's optimisers.

    program: a DSPy module, which is left unchanged, or the function `rank_by_llm`.
    devset, metric: as for `Evaluate`. The reranker takes a dataset or its file, and by default
        uses the benchmark and recall.
    model, proposer: the model that answers, and another to write the instructions.
    out: a .json file for the result, which `program.load` or `rank_by_llm(prompt=...)` reads.
    optimizer: "bootstrap", "mipro", "gepa", or "auto" to follow the audit's advice. Or a DSPy
        optimiser that you have configured, which scores by `metric` unless it has another. Or a
        function that makes one from `(metric, lm)`, where `lm` is the proposer within `max_cost`.
    compile_args: more arguments for the optimiser's `compile`, such as `num_trials`.
    size: how long "mipro" or "gepa" searches: "light", "medium" or "heavy".
    strict: stop before the search unless the metric passes its audit.
    max_cost: dollars for all the calls together. Once they are spent, RunError is raised.
    save_to: a folder for the test part, its two runs and DSPy's log.
    limit: use only this many of the first examples.
    seed, num_threads: the seed of the split and the search, and the calls in flight.
    inputs: the fields that the module is called with, if the examples do not mark them.
    gold, pred, answer_format: how to build a right prediction, as for `audit_metric`.
    api_base, api_key, reasoning_effort, timeout, cache: how the model is called.
    max_tokens, proposer_max_tokens: the most tokens in a reply of either model, and another limit
        for the proposer. A module's own holds if it is lower. Without one, a module's reply gets
        4,000 tokens beside its thinking, or up to 3,000 from a model that litellm does not list.
    prompt, shortlist, input_transform, topn: for the reranker alone, as for `rank_by_llm`.

    The examples are split into training, validation and test parts, and the metric is audited
    before the search. The result has the new `program`, and its gain on the test part as `test`.

    A module's `temperature`, `reasoning_effort`, `stop`, `top_p`, `top_k`, `seed`, penalties, `n`,
    `rollout_id`, `cache` and `response_format` are honoured, and any other setting gets a warning.
    A metric that needs traces gets them in the audit and the comparisons, but during the search
    only where DSPy gives one, as when it picks demos. With `answer_format`, the examples' own
    answers are not used as demos, because they lack that form.

    The reranker ranks the 100 words of the `candidates` protocol, or a `shortlist`, and each prompt
    that is tried is run by the real reranker. The metric's feedback aligns the query with each
    missed word and with those ranked instead. A demo shows the right words among eight wrong ones.
    Load the result with the same `shortlist`, `input_transform` and `reasoning_effort`. Its file
    lists the queries that the search saw, and `bench` marks a score on those as in-sample.
    """
    require_dspy()
    from kikiwake._measure.optimize import optimize as loop
    from kikiwake._measure.optimize.compiling import Search, configure
    from kikiwake._measure.optimize.configured import check_optimizer

    _check_arguments(optimizer, size, options)
    require_positive("num_threads", num_threads)
    if limit is not None:
        require_positive("limit", limit)
    folder = Path(save_to) if save_to else None
    _check_files(devset, Path(out) if out else None, folder)
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    fields = {name: given.pop(name, None) for name in ("gold", "pred", "answer_format")}
    compile_args = given.pop("compile_args", {})
    writer_limit = given.pop("proposer_max_tokens", given.get("max_tokens"))
    budget = current_scope().budget if max_cost is None else Budget(max_cost)
    spending = scope(budget=budget, use_cache=cache and current_scope().use_cache)
    with spending, Meter() as meter, tempfile.TemporaryDirectory() as scratch:
        target: Target
        if program is rank_by_llm:
            from kikiwake._tasks.tuning import reranker_prompt as reranker

            fields = {"gold": reranker.GOLD, "pred": reranker.PRED}
            given["batch_size"] = num_threads
            target = reranker.target_for(devset, metric, model, given, limit, Path(scratch))
        else:
            target = _module_target(program, devset, metric, model, given, limit, num_threads)
        if fields.get("answer_format"):
            target.labelled_demos = False  # A bare gold answer would teach the wrong form.
        writer = dataclasses.replace(
            target.settings, model=proposer or model, max_tokens=writer_limit
        )
        for settings in (target.settings, writer):
            Client(settings).check()
        if not isinstance(optimizer, str):
            optimizer = configure(optimizer, metric, target, writer)
            check_optimizer(optimizer, compile_args)
        parts, saved = loop.split_examples(target, seed), Path(out or Path(scratch, "best.json"))
        with loop.through_our_client(target):
            audit = _audit(target, parts, seed=seed, **fields)
            _act_on_audit(audit, strict)
            chosen = audit.optimizer if optimizer == "auto" else optimizer
            search = Search(chosen, writer, size, num_threads, seed, compile_args)
            outcome = loop.optimize(target, parts, search, saved, folder)
        return Optimization(
            program=target.load(saved),
            optimizer=search.title,
            sizes={name: len(part) for name, part in parts._asdict().items()},
            audit=audit,
            usage=meter.usage or Usage(),
            **outcome._asdict(),
        )


def _module_target(
    program: Any,
    devset: Any,
    metric: MetricFunction | None,
    model: str,
    options: dict[str, Any],
    limit: int | None,
    threads: int,
) -> "Target":
    from kikiwake._measure.optimize.programs import ProgramTarget

    if misplaced := options.keys() & _RERANKER_OPTIONS:
        raise InputError(f"{min(misplaced)} is an option of the reranker, not of a DSPy module.")
    if devset is None or metric is None:
        raise InputError("A DSPy module needs a devset and a metric to be optimised.")
    inputs = options.pop("inputs", None)
    inputs = [inputs] if isinstance(inputs, str) else inputs
    examples = as_examples(devset)[:limit]
    return ProgramTarget(program, examples, inputs, metric, Settings(model, **options), threads)


def _check_arguments(optimizer: Any, size: str, options: Mapping[str, Any]) -> None:
    choices: list[tuple[str, str, tuple[str, ...]]] = [("size", size, _SIZES)]
    if isinstance(optimizer, str):
        choices.append(("optimizer", optimizer, _OPTIMIZERS))
        if options.get("compile_args"):
            raise InputError("compile_args is for an optimiser that you have configured.")
    elif isinstance(optimizer, type):
        raise InputError(f"Give a configured optimiser, such as {optimizer.__name__}(...).")
    for name, value, known in choices:
        if value not in known:
            raise InputError(f"{name} must be one of {', '.join(known)}, not {quote(value)}.")
    if unknown := options.keys() - MoreOptions.__annotations__:
        raise InputError(f"optimize has no argument {min(unknown)!r}.")


def _check_files(devset: Any, out: Path | None, folder: Path | None) -> None:
    if out and out.suffix != ".json":
        raise InputError(f"out (--out) must end with .json, not {out.name}.")
    if out and isinstance(devset, str | Path) and out.resolve() == Path(devset).resolve():
        raise InputError(f"{out} is the data file. Write to another.")
    require_writable(out)
    if folder:
        require_writable(folder / "test.json")
        if any((folder / name).exists() for name in ("test.json", "before.jsonl", "after.jsonl")):
            raise InputError(f"{folder} holds an earlier result. Give another folder.")


def _audit(target: "Target", parts: "Split", **options: Any) -> AuditReport:
    """The test part is left out. A metric that needs traces gets the starting program's."""
    seen = [target.examples[at] for at in parts.train + parts.validation]
    audit = audit_metric(target.metric, seen, sample=_EXAMPLES_AUDITED, **options)
    if not lacked_traces(audit):
        return audit
    target.traced = True
    run = target.measure(parts.validation, None)
    return audit_metric(target.metric, seen, run=run, sample=_EXAMPLES_AUDITED, **options)


def _act_on_audit(audit: AuditReport, strict: bool) -> None:
    for finding in audit.findings:
        warn(f"The audit of {audit.metric}: {finding.summary} {finding.mend}")
    if audit.gold_score is None and audit.hackable.status is not Status.NOT_APPLICABLE:
        raise RunError(f"{audit.metric} could not score a gold answer: {audit.hackable.summary}.")
    if strict and not audit.passed:
        raise RunError(f"{audit.metric} did not pass its audit. `kikiwake audit` shows it in full.")
