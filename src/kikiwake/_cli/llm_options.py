"""The options of every command that calls an LLM."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from kikiwake._base.errors import InputError, quote
from kikiwake._base.options import Option, Options
from kikiwake._base.terminal import new_table, plain, show, show_json

if TYPE_CHECKING:
    from kikiwake._measure.llm.client import Estimate
    from kikiwake._measure.usage import Usage

DryRun = Annotated[bool, Option("LLM: estimate the cost, and make no call.")]


@dataclasses.dataclass(frozen=True)
class LlmOptions(Options):
    api_base: Annotated[str | None, Option("LLM: the address of a server of your own.", "URL")] = (
        None
    )
    reasoning_effort: Annotated[
        str | None,
        Option("LLM: how hard the model thinks, such as none, low, medium or high.", "LEVEL"),
    ] = None
    timeout: Annotated[
        float | None, Option("LLM: how long to wait for each attempt.", "SECONDS")
    ] = None
    max_cost: Annotated[float | None, Option("LLM: start no call once this is spent.", "USD")] = (
        None
    )
    no_cache: Annotated[bool, Option("LLM: neither reuse nor save replies.")] = False

    def settings(self) -> dict[str, Any]:
        """The arguments of a judge or a reranker that the flags set."""
        return given(
            api_base=self.api_base, reasoning_effort=self.reasoning_effort, timeout=self.timeout
        )

    def spending(self) -> Any:
        """A context in which all calls share one budget."""
        from kikiwake._measure.llm.scope import Budget, scope

        budget = None if self.max_cost is None else Budget(self.max_cost)
        return scope(budget=budget, use_cache=not self.no_cache)


@dataclasses.dataclass(frozen=True)
class JudgeOptions(Options):
    pass_fail: Annotated[bool, Option("Judge: ask for pass or fail, and not for a grade.")] = False
    criteria: Annotated[
        list[str] | None,
        Option(
            "Judge: one thing to judge, as in 'brief=One sentence.', or with a weight as in "
            "'brief:2=One sentence.'",
            "NAME=TEXT",
            flag="--criterion",
        ),
    ] = None
    votes: Annotated[
        int | None, Option("Judge: how many verdicts to sample, 1 by default.", least=1, most=99)
    ] = None
    rubric: Annotated[Path | None, Option("Judge: a file with your own grading rules.")] = None
    context: Annotated[
        str | None, Option("Judge: the source that answers must rest on.", "FIELD")
    ] = None
    question: Annotated[str | None, Option("Judge: the field with the question.", "FIELD")] = None
    no_reference: Annotated[bool, Option("Judge: do not show it the right answer.")] = False
    no_question: Annotated[bool, Option("Judge: do not show it the question.")] = False

    def settings(self) -> dict[str, Any]:
        """The arguments of `Judge` that the flags set."""
        from kikiwake._base.files import read_text

        settings = given(votes=self.votes, context=self.context, question=self.question)
        if self.pass_fail:
            settings["pass_fail"] = True
        if self.criteria:
            settings["criteria"] = _parse_criteria(self.criteria)
        if self.rubric:
            settings["rubric"] = read_text(self.rubric)
        if self.no_reference:
            settings["gold"] = None
        if self.no_question:
            settings["question"] = None
        return settings


def _parse_criteria(flags: Sequence[str]) -> dict[str, tuple[float, str]]:
    criteria = {}
    for typed in flags:
        head, _, description = typed.partition("=")
        name, colon, weight = (part.strip() for part in head.partition(":"))
        if name in criteria:
            raise InputError(f"Two criteria have the name {quote(name)}.")
        try:
            criteria[name] = (float(weight) if colon else 1.0, description)
        except ValueError:
            raise InputError(
                f"Write a criterion as NAME=TEXT or NAME:WEIGHT=TEXT, not {quote(typed)}."
            ) from None
    return criteria


@dataclasses.dataclass(frozen=True)
class RerankerOptions(Options):
    prompt: Annotated[
        str | None,
        Option(
            "Reranker: the prompt. It is default, step-by-step, upstream or a file from optimize."
        ),
    ] = None
    shortlist: Annotated[
        int | None, Option("Reranker: show the model only the N words nearest in sound.", least=1)
    ] = None
    input_transform: Annotated[
        str | None, Option("Reranker: show the words as kana, morae or romaji.", "FORM")
    ] = None


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def usage_summary(usage: "Usage") -> dict[str, Any]:
    return dataclasses.asdict(usage) | {"cost": usage.cost}


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}"


def show_estimates(estimates: Sequence["Estimate"], as_json: bool) -> None:
    if as_json:
        show_json({"dry_run": [estimate._asdict() for estimate in estimates]})
        return
    table = new_table("model", "calls", "cached", "input tokens", "about", "at most")
    for model, calls, cached, tokens, cost, most in estimates:
        counts = (f"{count:,}" for count in (calls, cached, tokens))
        table.add_row(plain(model), *counts, dollars(cost), dollars(most))
    note = "Nothing was called. 'About' supposes no reasoning; neither figure counts retries."
    show(table, note)
