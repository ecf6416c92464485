"""Phonetic search datasets, in the shapes of soramimi-phonetic-search-dataset."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from kikiwake._base.errors import InputError, quote, require_positive
from kikiwake._base.jsonable import fingerprint

DEFAULT_LLM_WORDLIST_SIZE = 100
SUBSET_ORDER = ("easy", "medium", "hard")
NO_SUBSET = "(none)"

_JSON_NAMES: dict[type, str] = {str: "text", list: "a list", dict: "an object"}


@dataclass
class PhoneticSearchQuery:
    """One query of a `PhoneticSearchDataset`, with the words that it should find as `positive`.

    `hard_negatives` are wrong words that sound close to it, nearest first. `subset` names a group
    of queries that also gets a score of its own, such as "easy".
    """

    query: str
    positive: list[str]
    hard_negatives: list[str] | None = None
    subset: str | None = None

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Make a query from a dict with `query`, `positive` and perhaps the other fields."""
        query = _member(data, "query", str)
        has_negatives = data.get("hard_negatives") is not None
        # Earlier editions of the dataset call the subset "difficulty".
        subset_key = "difficulty" if data.get("subset") is None else "subset"
        return cls(
            query,
            _words(data, "positive"),
            _words(data, "hard_negatives") if has_negatives else None,
            None if data.get(subset_key) is None else _member(data, subset_key, str),
        )

    def build_wordlist_for_llm(
        self, *, wordlist_size: int = DEFAULT_LLM_WORDLIST_SIZE
    ) -> list[str]:
        """A list of `wordlist_size` words to rank: the right ones, and the nearest wrong ones.

        They are in code point order, so that their positions do not give the answer away.
        """
        require_positive("wordlist_size", wordlist_size)
        wanted = wordlist_size - len(self.positive)
        if self.hard_negatives is None:
            raise InputError(
                f"{quote(self.query)} has no hard_negatives. Call add_hard_negatives(dataset)."
            )
        if not 0 <= wanted <= len(self.hard_negatives):
            raise InputError(
                f"wordlist_size {wordlist_size} does not fit {quote(self.query)}, which has "
                f"{len(self.positive)} right answers and {len(self.hard_negatives)} hard_negatives."
            )
        return sorted(self.positive + self.hard_negatives[:wanted])


@dataclass
class PhoneticSearchDataset:
    """Queries with their right answers, and the one list of `words` in which to find them.

    `load_phonetic_search_dataset` reads one from a file. To measure a ranker on it, pass it through
    `build_wordlist_dataset` and then to `evaluate_ranking_function`.
    """

    queries: list[PhoneticSearchQuery]
    words: list[str]
    metadata: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Make a dataset from a dict with `queries`, `words` and perhaps `metadata`."""
        queries = []
        for number, query in enumerate(_member(data, "queries", list), start=1):
            try:
                queries.append(PhoneticSearchQuery.from_dict(query))
            except InputError as error:
                raise InputError(f"Query {number}: {error}") from None
        metadata = {} if data.get("metadata") is None else _member(data, "metadata", dict)
        return cls(queries, _words(data, "words"), metadata)


@dataclass
class PhoneticSearchQueryWithWordlist:
    """A query, the `wordlist` that a ranker orders for it, and its right `positive_words`."""

    query: str
    wordlist: list[str]
    positive_words: list[str]
    subset: str | None = None


@dataclass
class PhoneticSearchWordlistDataset:
    """Queries that each have their own list of words to rank.

    This is what `evaluate_ranking_function` takes. `load_default_dataset` gives the soramimi
    benchmark in this form, and `build_wordlist_dataset` converts a dataset of your own.
    """

    queries: list[PhoneticSearchQueryWithWordlist]
    metadata: dict[str, Any] = field(default_factory=dict)


def answers_of(dataset: PhoneticSearchDataset) -> dict[str, list[str]]:
    answers: dict[str, list[str]] = {}
    for query in dataset.queries:
        answers.setdefault(query.query, []).extend(query.positive)
    return answers


def identify_pairs(answers: Mapping[str, Iterable[str]]) -> str:
    return fingerprint(sorted([query, word] for query in answers for word in set(answers[query])))


def _member(data: Any, key: str, kind: type) -> Any:
    if not isinstance(data, Mapping) or key not in data:
        raise InputError(f'Expected an object with "{key}", not {quote(data)}.')
    if not isinstance(data[key], kind):
        raise InputError(f'"{key}" must be {_JSON_NAMES[kind]}, not {quote(data[key])}.')
    return data[key]


def _words(data: Any, key: str) -> list[str]:
    words: list[str] = _member(data, key, list)
    for word in words:
        if not isinstance(word, str):
            raise InputError(f'"{key}" must hold only text, not {quote(word)}.')
    return words
