"""The index that users search."""

import functools
from collections.abc import Iterable, Sequence
from typing import Self

from kikiwake._errors import InputError, first_few, quote, require_positive, warn
from kikiwake._files import StrPath, read_text
from kikiwake._phonetics.alignment import align
from kikiwake._phonetics.profile import UNITS_PER_COST, Profile, ProfileLike, load_profile
from kikiwake._phonetics.reading import read
from kikiwake._search.builtin import load_builtin
from kikiwake._search.encoding import encode, encode_few
from kikiwake._search.entries import Entry, Hit, read_entries
from kikiwake._search.nearest import find_nearest
from kikiwake._search.store import Contents
from kikiwake._search.threads import map_batches
from kikiwake._search.trie import build_trie


class Index:
    """A word list prepared for exact sound-alike search. It is safe to share between threads."""

    def __init__(self, entries: Iterable[str | Entry]) -> None:
        words, readings, unreadable = read_entries(entries)
        examples = first_few([quote(word) for word in unreadable])
        if not words:
            cause = f"no word that can be read: {examples}" if unreadable else "no words"
            raise InputError(f"The word list has {cause}.")
        if unreadable:
            total = len(words) + len(unreadable)
            warn(f"Skipped {len(unreadable):,} of {total:,} words that cannot be read: {examples}.")
        self._contents = Contents(build_trie(encode(readings)), words, readings)

    @classmethod
    def from_file(cls, path: StrPath) -> Self:
        """Index a text file of one word a line."""
        words = [word for line in read_text(path).splitlines() if (word := line.strip())]
        if not words:
            raise InputError(f"{path} has no words. Write one word a line.")
        return cls(words)

    @classmethod
    def builtin(cls, name: str = "nouns") -> Self:
        """SudachiDict's `nouns`, `people`, `places` or `all`, with homophones as one entry."""
        index = cls.__new__(cls)
        index._contents = load_builtin(name)
        return index

    def __len__(self) -> int:
        return len(self._contents.words)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} entries>"

    def search(self, query: str, k: int = 10, profile: ProfileLike = "parody") -> list[Hit]:
        """The `k` entries that sound most like `query`: nearest first, ties in list order."""
        require_positive("k", k)
        return self._search_readings([read(query)], k, load_profile(profile))[0]

    def search_many(
        self,
        queries: Iterable[str],
        k: int = 10,
        profile: ProfileLike = "parody",
        *,
        threads: int | None = None,
    ) -> list[list[Hit]]:
        """`search` for each query, on all cores unless `threads` says otherwise."""
        require_positive("k", k)
        if threads is not None:
            require_positive("threads", threads)
        if isinstance(queries, str):
            raise InputError("search_many takes a list of queries. For one, use search.")
        work = functools.partial(self._search_readings, k=k, profile=load_profile(profile))
        return map_batches(work, [read(query) for query in queries], threads)

    def _search_readings(self, queries: Sequence[str], k: int, profile: Profile) -> list[list[Hit]]:
        trie, words, readings, spellings = self._contents
        numbers, units = find_nearest(trie, encode_few(queries), k, profile)
        results = []
        for query, row, distances in zip(
            queries, numbers.tolist(), (units / UNITS_PER_COST).tolist(), strict=True
        ):
            align_with_query = functools.partial(align, query, profile=profile)
            hits = []
            for number, distance in zip(row, distances, strict=True):
                homophones = spellings[number] if spellings else ""
                others = tuple(homophones.split("\t")) if homophones else ()
                hits.append(
                    Hit(words[number], readings[number], distance, others, align_with_query)
                )
            results.append(hits)
        return results
