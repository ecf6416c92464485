"""Hits as rows of a table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kikiwake._sound.lists.entries import Hit
from kikiwake._sound.phonetics.alignment import spell

_OUR_COLUMNS = ("query", "query_reading", "rank", "word", "reading", "distance", "alignment")


def as_rows(query: str, reading: str, hits: Sequence[Hit]) -> Iterator[Mapping[str, Any]]:
    for rank, hit in enumerate(hits, start=1):
        ours = (query, reading, rank, hit.word, hit.reading, hit.distance, spell(hit.alignment))
        row: dict[str, Any] = dict(zip(_OUR_COLUMNS, ours, strict=True))
        if hit.spellings:
            row["spellings"] = " ".join(hit.spellings)
        taken = {*row, "spellings", "error"}
        row |= {f"list.{k}" if k in taken else k: v for k, v in hit.fields.items()}
        # A list's own column of this name keeps it, since programs may already read it there.
        row["hit.similarity" if "similarity" in row else "similarity"] = round(hit.similarity, 4)
        yield row
