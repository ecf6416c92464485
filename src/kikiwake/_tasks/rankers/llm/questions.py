"""Turning queries and word lists into requests, and replies back into words."""

import functools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kikiwake._base.errors import (
    InputError,
    UnreadableError,
    first_few,
    quote,
    require_positive,
    warn,
)
from kikiwake._measure.llm.model import Model
from kikiwake._measure.llm.replies import object_schema
from kikiwake._measure.llm.settings import Request
from kikiwake._measure.llm.shapes import Reranked
from kikiwake._sound.phonetics.reading import read
from kikiwake._tasks.rankers.arguments import check_arguments
from kikiwake._tasks.rankers.llm.prompts import TRANSFORMS, Prompt

MAX_CANDIDATES = 2000
_MAX_SHUFFLES = 100
_ANSWER_TOKENS, _THOUGHT_TOKENS, _TOKENS_PER_INDEX = 1000, 3000, 4
_THOUGHTS = {"type": "array", "items": {"type": "string"}, "maxItems": 20}


@dataclass(frozen=True)
class Picks:
    """The words that one reply chose. Two replies agree if they chose the same, in one order."""

    indexes: list[int]
    bad: int = field(compare=False)
    repeated: int = field(compare=False)
    reply: dict[str, Any] = field(compare=False)


class Question(NamedTuple):
    position: int  # The place of its query among the queries.
    words: list[str]  # In the order shown.
    request: Request


@dataclass(frozen=True)
class Asking:
    prompt: Prompt
    topn: int = 10
    shortlist: int | None = None
    shuffles: int = 1
    input_transform: str = "none"
    include_thoughts: bool = False

    def __post_init__(self) -> None:
        require_positive("topn", self.topn)
        require_positive("shuffles", self.shuffles)
        if self.shuffles > _MAX_SHUFFLES:
            raise InputError(f"shuffles is over the limit of {_MAX_SHUFFLES}.")
        if self.shortlist is not None:
            require_positive("shortlist", self.shortlist)

    def candidates(self, queries: list[str], wordlists: list[list[str]]) -> list[list[str]]:
        check_arguments(queries, wordlists)
        for query in queries:
            read(query)
        if self.shortlist is None:
            return wordlists
        from kikiwake._tasks.rankers.sound import rank_by_sound

        # In code point order, as on the candidates protocol, so that our ranking is no hint.
        return [sorted(words) for words in rank_by_sound(queries, wordlists, self.shortlist)]

    def questions(
        self, queries: list[str], candidates: list[list[str]], model: Model
    ) -> list[Question]:
        unreadable: dict[str, None] = {}
        show = functools.cache(
            functools.partial(_show, TRANSFORMS[self.input_transform], unreadable)
        )
        questions = []
        for position, (query, words) in enumerate(zip(queries, candidates, strict=True)):
            if len(words) > MAX_CANDIDATES:
                raise _too_long(
                    query, f"{len(words):,} words, over the limit of {MAX_CANDIDATES:,}"
                )
            for sample, order in enumerate(self._orders(query, words) if words else []):
                request = self._request(show(query), list(map(show, order)), sample)
                _require_room(query, request, model)
                questions.append(Question(position, order, request))
        if unreadable:
            examples = first_few(list(map(quote, unreadable)))
            warn(f"{len(unreadable):,} words cannot be read, and are shown as written: {examples}.")
        return questions

    def _orders(self, query: str, words: Sequence[str]) -> list[list[str]]:
        if self.shuffles == 1:
            return [list(words)]
        # random() is the one method whose stream Python keeps, and the cache depends on the order.
        draws = (random.Random(f"{query}/{number}").random for number in range(self.shuffles))
        return [sorted(words, key=lambda _: draw()) for draw in draws]

    def _request(self, query: str, words: list[str], sample: int) -> Request:
        count = min(self.topn, len(words))
        index = {"type": "integer", "minimum": 0, "maximum": len(words) - 1}
        # Without the bounds, a small model counts upward until its tokens run out.
        reranked = {"type": "array", "items": index, "minItems": count, "maxItems": count}
        thoughts = {}
        answer_tokens = max(_ANSWER_TOKENS, count * _TOKENS_PER_INDEX)
        if self.include_thoughts:
            thoughts = {"thoughts": _THOUGHTS}
            answer_tokens += _THOUGHT_TOKENS
        return Request(
            self.prompt.messages(query, words, count),
            object_schema("ranking", **thoughts, reranked=reranked),
            functools.partial(_parse, len(words), count),
            answer_tokens,
            sample,
            # A figure is comparable with the published ones only if the prompt is the same.
            verbatim=self.prompt.name == "upstream",
        )


def _show(transform: Callable[[str], str], unreadable: dict[str, None], word: str) -> str:
    if not isinstance(word, str):
        raise InputError(f"A word list holds text, not {quote(word)}.")
    try:
        return transform(word)
    except UnreadableError:
        unreadable[word] = None
        return TRANSFORMS["none"](word)


def _require_room(query: str, request: Request, model: Model) -> None:
    limit = model.max_input_tokens
    size = sum(len(message["content"].encode(errors="replace")) for message in request.messages)
    # No token is shorter than a byte, so a short prompt needs no count.
    if limit and size > limit and (tokens := model.count_tokens(request.messages)) > limit:
        raise _too_long(query, f"{tokens:,} tokens, more than the model's {limit:,} tokens")


def _too_long(query: str, why: str) -> InputError:
    return InputError(
        f"The word list of {quote(query)} is too long for a prompt: {why}. Let the index pick "
        "candidates with shortlist=100 (--shortlist 100), or use the candidates protocol."
    )


def _parse(size: int, count: int, reply: dict[str, Any]) -> Picks:
    parsed = Reranked.model_validate(reply)
    numbers = (int(item) for item in parsed.reranked if str(item).isdecimal())
    valid = [number for number in numbers if number < size]
    if not valid:
        raise ValueError(f"it names no word of the list: {quote(parsed.reranked)}")
    distinct = list(dict.fromkeys(valid))
    bad, repeated = len(parsed.reranked) - len(valid), len(valid) - len(distinct)
    return Picks(distinct[:count], bad, repeated, parsed.model_dump(exclude_unset=True))
