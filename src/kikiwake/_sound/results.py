"""Hits, as lists that are also tables."""

from collections.abc import Iterable, Iterator, Sequence

from kikiwake._base.errors import first_few
from kikiwake._base.tabular import Row, TabularList, renamed
from kikiwake._sound.lists.entries import Hit, Query
from kikiwake._sound.phonetics.alignment import spell
from kikiwake._sound.phonetics.lattice import Reading

_COLUMNS = ("query", "query_reading", "rank", "word", "reading", "distance", "alignment")
_TAKEN = {*_COLUMNS, "rhyme_morae", "spellings", "error"}
_NO_QUERY = Query("")


class Hits(TabularList[Hit]):
    """The hits of one query, nearest first. If it cannot be read, `error` says why."""

    def __init__(
        self,
        hits: Iterable[Hit],
        query: Query = _NO_QUERY,
        readings: Sequence[Reading] = (),
        error: str = "",
    ) -> None:
        super().__init__(hits)
        self._query, self._readings, self.error = query, readings, error

    @property
    def query(self) -> str:
        return self._query.text

    @property
    def readings(self) -> list[str]:
        """The ways in which the query was read, the likeliest first."""
        return [reading.kana for reading in self._readings]

    @property
    def fields(self) -> dict[str, str]:
        """The other columns of the query's row, if it came from a table."""
        return dict(self._query.fields)

    def _columns(self) -> Iterable[str]:
        return _COLUMNS if self else [*_COLUMNS, "similarity"]

    def _rows(self) -> Iterator[Row]:
        for rank, hit in enumerate(self, start=1):
            ours = (self.query, hit.query_reading, rank, hit.word, hit.reading, hit.distance)
            row: Row = dict(zip(_COLUMNS, (*ours, spell(hit.alignment)), strict=True))
            if hit.rhyme_morae:
                row["rhyme_morae"] = hit.rhyme_morae
            if hit.spellings:
                row["spellings"] = " ".join(hit.spellings)
            row |= renamed(hit.fields, _TAKEN)
            # A list's own column of this name keeps it, since programs may already read it there.
            row["hit.similarity" if "similarity" in row else "similarity"] = round(
                hit.similarity, 4
            )
            yield row


class ManyHits(TabularList[Hits]):
    """The hits of each query, in the order of the queries."""

    @property
    def failures(self) -> str:
        """A sentence on the queries that cannot be read, or "" if there are none."""
        errors = [hits.error.removesuffix(".") for hits in self if hits.error]
        count = f"{len(errors):,} of {len(self):,} queries failed."
        return f"{count} {first_few(errors)}." if errors else ""

    def _columns(self) -> Iterable[str]:
        return _COLUMNS if any(self) else [*_COLUMNS, "similarity"]

    def _rows(self) -> Iterator[Row]:
        list_columns: Iterable[str] = next((hits[0].fields for hits in self if hits), {})
        for hits in self:
            own = renamed(hits.fields, {*_TAKEN, "similarity", *list_columns}, "query")
            no_hit = {"query": hits.query, "error": hits.error or "No entry fits."}
            for row in hits._rows() if hits else [no_hit]:
                yield row | own
