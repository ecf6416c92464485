"""Asking all the questions, and keeping every answer whatever happens to the others."""

import dataclasses
import math
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kikiwake._base.errors import (
    BudgetError,
    HaltError,
    InputError,
    LLMError,
    require_positive,
    warn,
)
from kikiwake._base.progress import counter
from kikiwake._base.workers import work_through
from kikiwake._measure.llm.client import Client, Estimate
from kikiwake._measure.llm.faults import Cancelled
from kikiwake._measure.llm.settings import Reply, Settings
from kikiwake._measure.llm.token_limit import LearntLimits
from kikiwake._measure.usage import Meter, Usage, total_usage
from kikiwake._tasks.rankers.llm.merging import merge, picked_words, position_bias
from kikiwake._tasks.rankers.llm.questions import Asking, Question
from kikiwake._tasks.rankers.output import RankingFunctionOutput

_MOST_IN_FLIGHT = 1000


class _Answer(NamedTuple):
    question: Question
    reply: Reply | None
    error: Exception | None
    usage: Usage | None


@dataclass(frozen=True)
class Reranker:
    settings: Settings
    asking: Asking
    batch_size: int = 10
    rerank_interval: float = 0
    quiet: bool = False
    limits: LearntLimits = field(default_factory=dict, repr=False, compare=False)

    def __post_init__(self) -> None:
        require_positive("batch_size", self.batch_size)
        if self.batch_size > _MOST_IN_FLIGHT:
            raise InputError(f"batch_size is over the limit of {_MOST_IN_FLIGHT:,} in flight.")
        if not 0 <= self.rerank_interval < math.inf:
            raise InputError("rerank_interval must be 0 or more seconds.")

    def estimate(self, queries: list[str], wordlists: list[list[str]]) -> Estimate:
        client, _, questions = self._prepare(queries, wordlists)
        return client.estimate([question.request for question in questions])

    def _prepare(
        self, queries: list[str], wordlists: list[list[str]]
    ) -> tuple[Client, list[list[str]], list[Question]]:
        candidates = self.asking.candidates(queries, wordlists)
        client = Client(self.settings, self.limits)
        client.check()
        questions = self.asking.questions(queries, candidates, client.model)
        return client, candidates, questions

    def __call__(self, queries: list[str], wordlists: list[list[str]]) -> RankingFunctionOutput:
        client, candidates, questions = self._prepare(queries, wordlists)
        session = _Session(client, self.batch_size)
        try:
            with counter("Reranking", len(questions), False if self.quiet else None) as advance:
                session.ask_all(questions, self.rerank_interval, advance)
            if session.halt and not isinstance(session.halt, BudgetError):
                raise session.halt
        except (KeyboardInterrupt, HaltError) as error:
            client.cancel()
            vars(error)["output"] = self._output(queries, candidates, session)
            raise
        output = self._output(queries, candidates, session)
        if not self.quiet:
            _warn_of_faults(output.metrics_metadata or {})
        return output

    def _output(
        self, queries: list[str], candidates: list[list[str]], session: "_Session"
    ) -> RankingFunctionOutput:
        answers = sorted(session.answers, key=lambda answer: answer.question.request.sample)
        by_query = defaultdict(list)
        for answer in answers:
            by_query[answer.question.position].append(answer)
        results = [self._result(by_query[at], words) for at, words in enumerate(candidates)]
        details = [detail for _, detail in results]
        replies = [(a.question, a.reply) for a in answers if a.reply]
        metadata = {
            "model_name": self.settings.model,
            **_accounts(total_usage(answer.usage for answer in answers)),
            "prompt": dataclasses.asdict(self.asking.prompt),
            "reasoning_effort": self.settings.reasoning_effort,
            "dropped_parameters": sorted({p for _, r in replies for p in r.dropped_parameters}),
            "bad_indexes": sum(reply.value.bad for _, reply in replies),
            "repeated_indexes": sum(reply.value.repeated for _, reply in replies),
            "failures": [
                {"index": at, "query": queries[at], "error": detail["error"]}
                for at, detail in enumerate(details)
                if "error" in detail
            ],
            "incomplete": sum("orders_missing" in detail for detail in details),
            "not_asked": sum("not_asked" in detail for detail in details),
            "stopped": str(session.halt) if session.halt else None,
            "paused_seconds": session.paused,
        }
        if self.asking.shuffles > 1:
            metadata["position_bias"] = position_bias([(q, reply.value) for q, reply in replies])
        return RankingFunctionOutput([ranking for ranking, _ in results], details, metadata)

    def _result(self, answers: list[_Answer], words: list[str]) -> tuple[list[str], dict[str, Any]]:
        replies = [(answer.question, answer.reply) for answer in answers if answer.reply]
        errors = [answer.error for answer in answers if isinstance(answer.error, LLMError)]
        detail: dict[str, Any] = {
            "prompt": self.asking.prompt.name,
            "llm_usage": dataclasses.asdict(total_usage(answer.usage for answer in answers)),
        }
        if self.asking.shortlist:
            detail["shortlist"] = words
        if not replies:
            fault = {"error": str(errors[0])} if errors else {"not_asked": True} if words else {}
            return [], detail | fault
        ranking = merge([picked_words(q, reply.value) for q, reply in replies], self.asking.topn)
        detail |= replies[0][1].value.reply
        detail["cached"] = all(reply.cached for _, reply in replies)
        detail["llm_seconds"] = sum(reply.seconds for _, reply in replies)
        if self.asking.shuffles > 1:
            detail["reranked"] = [words.index(word) for word in ranking]
            if missing := self.asking.shuffles - len(replies):
                detail["orders_missing"] = missing
        return ranking, detail


class _Session:
    """The calls of one ranking."""

    def __init__(self, client: Client, in_flight: int) -> None:
        self._client, self._in_flight = client, in_flight
        self.answers: list[_Answer] = []
        self.halt: HaltError | None = None
        self.paused = 0.0

    def ask_all(self, questions: list[Question], pause: float, advance: Callable[[], None]) -> None:
        def keep(answer: _Answer) -> bool:
            self.answers.append(answer)
            advance()
            if isinstance(answer.error, HaltError):
                if self.halt is None or isinstance(self.halt, BudgetError):
                    self.halt = answer.error
                self._client.cancel()
            return self.halt is None

        # Cached answers come first: they need no pause, and a spent budget must not lose them.
        to_pay = []
        for question in questions:
            if self._client.is_cached(question.request):
                keep(self._ask(question))
            else:
                to_pay.append(question)
        size = self._in_flight if pause else len(questions) + 1
        for start in range(0, len(to_pay), size):
            if self.halt:
                return
            if start:
                time.sleep(pause)
                self.paused += pause
            batch = to_pay[start : start + size]
            work_through(
                batch, self._ask, keep, min(self._in_flight, len(batch)), self._client.cancel
            )

    def _ask(self, question: Question) -> _Answer:
        reply, error = None, None
        with Meter() as meter:
            try:
                reply = self._client.ask(question.request)
            except (LLMError, HaltError, Cancelled) as fault:
                error = fault
        return _Answer(question, reply, error, meter.usage)


def _accounts(usage: Usage) -> dict[str, Any]:
    def pick(*names: str) -> dict[str, Any]:
        return {name: getattr(usage, name) for name in names}

    tokens = ("input", "cached_input", "output", "reasoning", "total")
    costs = pick("input_cost", "output_cost", "reasoning_cost", "saved_cost")
    return {
        "token_usage": pick(*(f"{kind}_tokens" for kind in tokens)),
        "cost": costs | {"total_cost": usage.cost},
        **pick("calls", "cached_calls", "calls_without_usage"),
    }


def _warn_of_faults(metadata: dict[str, Any]) -> None:
    if failures := metadata["failures"]:
        first = failures[0]
        warn(
            f"{len(failures):,} queries failed and have an empty ranking. "
            f"The first, {first['query']}: {first['error']}"
        )
    if metadata["stopped"]:
        warn(f"{metadata['stopped']} {metadata['not_asked']:,} queries were not asked.")
    if metadata["incomplete"]:
        warn(f"{metadata['incomplete']:,} queries were merged from fewer orders than asked.")
    if metadata["bad_indexes"] or metadata["repeated_indexes"]:
        bad, repeated = metadata["bad_indexes"], metadata["repeated_indexes"]
        warn(f"Dropped {bad:,} bad and {repeated:,} repeated indexes from the replies.")
