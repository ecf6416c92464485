"""`rank_by_llm` and `rank_by_reasoning_llm`."""

import dataclasses
from typing import Any, TypedDict, Unpack

from kikiwake._base.errors import InputError, warn
from kikiwake._base.files import StrPath
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.settings import Settings
from kikiwake._tasks.rankers.llm.prompts import load_prompt
from kikiwake._tasks.rankers.llm.questions import Asking
from kikiwake._tasks.rankers.llm.reranker import Reranker
from kikiwake._tasks.rankers.output import RankingFunctionOutput


class MoreOptions(TypedDict, total=False):
    prompt: StrPath
    shortlist: int | None
    shuffles: int
    api_base: str | None
    api_key: str | None
    max_tokens: int | None
    timeout: float | None
    max_retries: int
    cache: bool
    max_cost: float | None


def build_reranker(model_name: str, for_reasoning: bool, **options: Any) -> Reranker:
    """A reranker from the arguments of `rank_by_llm` or `rank_by_reasoning_llm`."""

    def take(kind: type) -> dict[str, Any]:
        return {f.name: options.pop(f.name) for f in dataclasses.fields(kind) if f.name in options}

    prompt = load_prompt(
        options.pop("prompt", None) or ("step-by-step" if for_reasoning else "default"),
        for_reasoning,
        options.get("input_transform", "none"),
        instructions=options.pop("prompt_instructions", None),
        example=options.pop("prompt_example_suffix", None),
        user_template=options.pop("user_prompt_template", None),
    )
    settings, asking = Settings(model_name, **take(Settings)), Asking(prompt, **take(Asking))
    return Reranker(settings, asking, **options)


def _check_names(function: str, options: MoreOptions) -> None:
    if unknown := options.keys() - MoreOptions.__annotations__:
        message = f"{function} has no argument {min(unknown)!r}."
        if unknown & {"reasoning_effort", "include_thoughts"}:
            message += " Use rank_by_reasoning_llm."
        raise InputError(message)


def rank_by_llm(
    query_texts: list[str],
    wordlist_texts: list[list[str]],
    *,
    topn: int = 10,
    model_name: str = "gpt-4o-mini",
    batch_size: int = 10,
    temperature: float | None = 0.0,
    rerank_interval: float = 0,
    prompt_instructions: str | None = None,
    prompt_example_suffix: str | None = None,
    user_prompt_template: str | None = None,
    input_transform: str = "none",
    **options: Unpack[MoreOptions],
) -> RankingFunctionOutput:
    """Ask an LLM for the `topn` words of each list that sound most like the list's query.

    wordlist_texts: one list of candidate words for each query.
    model_name: any model that litellm names. `api_base` and `api_key` point to another server.
    batch_size, rerank_interval: the calls in flight, and the seconds to pause between batches.
    prompt: "default", "step-by-step", "upstream", or a file from `optimize`. The three other
        prompt arguments each replace one part of it. "upstream" is that of the benchmark's own
        package, for figures that compare with the published ones. `user_prompt_template` must
        hold {query} and {wordlist}, and may hold {topn}.
    input_transform: show the words as written ("none"), or as "kana", "morae" or "romaji".
    shortlist: show only this many candidates, which the sound index picks. They are shown in code
        point order, to give no hint. `shortlist_recall` is the best recall that they allow.
    shuffles: ask with the candidates in this many orders, and merge the answers by Borda count.
        `position_bias` then has the `mean_position` of the picks, where 0.5 is unbiased, and the
        `agreement` between the orders.
    temperature: it is left out if the model refuses it, and under 1 for Gemini 3, which may loop.
    max_tokens: the most tokens in a reply. By default it starts at 1,000, plus 8,000 to 64,000 for
        reasoning, or an eighth of those on Bedrock and for a model that litellm does not list. If
        a server such as vLLM has no room for the limit, the call is made again without one.
    max_cost, cache: the dollars to spend at most, and whether replies are saved and reused.

    A query that fails for good gets an empty list, and is listed in `metrics_metadata["failures"]`.
    Beside it are `token_usage`, `cost`, `calls`, `cached_calls` and `dropped_parameters`. The model
    answers with the words' numbers, and one that is not in the list or comes twice is dropped and
    counted in `bad_indexes` or `repeated_indexes`. Cached queries skip the pause between batches,
    and pauses are not counted in a ranker's time.

    If LLMSetupError or Ctrl-C stops the ranking, the exception holds what there is as `.output`.
    """
    _check_names("rank_by_llm", options)
    reranker = build_reranker(
        model_name,
        for_reasoning=False,
        topn=topn,
        batch_size=batch_size,
        temperature=temperature,
        rerank_interval=rerank_interval,
        prompt_instructions=prompt_instructions,
        prompt_example_suffix=prompt_example_suffix,
        user_prompt_template=user_prompt_template,
        input_transform=input_transform,
        **options,
    )
    if Model(reranker.settings).can_reason:
        warn(
            f"{model_name} is a reasoning model, and runs here at its default effort. "
            "Use rank_by_reasoning_llm to set reasoning_effort."
        )
    return reranker(query_texts, wordlist_texts)


def rank_by_reasoning_llm(
    query_texts: list[str],
    wordlist_texts: list[list[str]],
    *,
    topn: int = 10,
    model_name: str = "gpt-5.4-mini",
    reasoning_effort: str | None = None,
    prompt_instructions: str | None = None,
    prompt_example_suffix: str | None = None,
    user_prompt_template: str | None = None,
    include_thoughts: bool = False,
    input_transform: str = "none",
    batch_size: int = 10,
    temperature: float | None = 0.0,
    rerank_interval: float = 0,
    **options: Unpack[MoreOptions],
) -> RankingFunctionOutput:
    """Ask a reasoning LLM for the `topn` words of each list that sound most like its query.

    The default prompt has the model work step by step. The other arguments and the result are
    those of `rank_by_llm`.

    reasoning_effort: such as "low" or "high". If the model cannot take it, LLMSetupError is raised.
        Ollama gets the nearest of low, medium and high.
    include_thoughts: have the model write its thoughts in the reply, before the ranking.
    """
    _check_names("rank_by_reasoning_llm", options)
    return build_reranker(
        model_name,
        for_reasoning=True,
        topn=topn,
        reasoning_effort=reasoning_effort,
        prompt_instructions=prompt_instructions,
        prompt_example_suffix=prompt_example_suffix,
        user_prompt_template=user_prompt_template,
        include_thoughts=include_thoughts,
        input_transform=input_transform,
        batch_size=batch_size,
        temperature=temperature,
        rerank_interval=rerank_interval,
        **options,
    )(query_texts, wordlist_texts)
