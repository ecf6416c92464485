"""Checking what a ranking function returned."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from kikiwake._base.errors import InputError, first_few, quote, warn
from kikiwake._tasks.rankers.arguments import group_by_wordlist
from kikiwake._tasks.rankers.output import RankingFunctionOutput


def check_output(output: Any, wordlists: list[list[str]], ranker: str) -> RankingFunctionOutput:
    """One list of words for each query, or an error. Stray words are counted in the metadata."""
    # By its fields, not its class, so that upstream's rankers can be measured here too.
    rankings = _as_list(getattr(output, "ranked_wordlists", output), f"{ranker} returned")
    rankings = [
        _as_list(ranking, f"For query {number}, {ranker} returned")
        for number, ranking in enumerate(rankings, start=1)
    ]
    per_query = getattr(output, "result_metadata", None)
    for what, lists in [("lists", rankings), ("items of result_metadata", per_query)]:
        if lists is not None and len(lists) != len(wordlists):
            raise InputError(
                f"{ranker} returned {len(lists):,} {what} for {len(wordlists):,} queries. "
                "It must return one for each query."
            )
    metadata = dict(getattr(output, "metrics_metadata", None) or {})
    outside, repeated = _stray_words(rankings, wordlists, ranker)
    for key, words, fault in [
        ("words_outside_candidates", outside, "words that are not among the candidates"),
        ("duplicate_words", repeated, "duplicate words"),
    ]:
        if words:
            metadata[key] = words.total()
            examples = first_few(list(map(quote, words)))
            warn(f"{ranker} returned {words.total():,} {fault}: {examples}. Each takes up a rank.")
    return RankingFunctionOutput(rankings, per_query, metadata)


def _as_list(value: Any, context: str) -> list[Any]:
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputError(
            f"{context} {quote(value)}, which is not a list. "
            "It must return a list of lists: one ranked list of words for each query."
        )
    return list(value)


def _stray_words(
    rankings: Sequence[list[Any]], wordlists: list[list[str]], ranker: str
) -> tuple[Counter[str], Counter[str]]:
    outside: Counter[str] = Counter()
    repeated: Counter[str] = Counter()
    for wordlist, positions in group_by_wordlist(wordlists):
        candidates = Counter(wordlist)
        for position in positions:
            ranking = rankings[position]
            if not all(issubclass(kind, str) for kind in set(map(type, ranking))):
                odd = next(item for item in ranking if not isinstance(item, str))
                raise InputError(
                    f"For query {position + 1}, {ranker} returned {quote(odd)}, which is not a "
                    "word. It must return the words themselves, not their numbers or scores."
                )
            distinct = set(ranking)
            if len(distinct) == len(ranking) and candidates.keys() >= distinct:
                continue
            for word, extra in (Counter(ranking) - candidates).items():
                (repeated if word in candidates else outside)[word] += extra
    return outside, repeated
