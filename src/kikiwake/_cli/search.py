"""`kikiwake search`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._cli.options import JsonFlag
from kikiwake._errors import InputError, first_few
from kikiwake._terminal import new_table, plain, show, show_json

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

    from kikiwake._search.entries import Hit

_COSTLY = 1.5


def search(
    queries: Annotated[list[str], typer.Argument(metavar="QUERY...", help="Kana, kanji or both.")],
    k: Annotated[int, typer.Option("-k", "--topn", min=1, help="Hits for each query.")] = 10,
    builtin: Annotated[
        str | None,
        typer.Option("--list", metavar="NAME", help="nouns (the default), people, places or all."),
    ] = None,
    words: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own list, one word a line.")
    ] = None,
    profile: Annotated[
        str, typer.Option(metavar="NAME", help="A profile's name, or a profile file.")
    ] = "parody",
    as_json: JsonFlag = False,
) -> None:
    """Find words that sound like each query."""
    from kikiwake._phonetics.profile import load_profile
    from kikiwake._phonetics.reading import read

    if builtin and words:
        raise InputError("Give either --list or --words, not both.")
    # Mistakes are reported before the slower work of opening a list.
    readings, costs = [read(query) for query in queries], load_profile(profile)

    from kikiwake._search.index import Index

    index = Index.from_file(words) if words else Index.builtin(builtin or "nouns")
    results = list(zip(queries, readings, index.search_many(readings, k, costs), strict=True))
    if as_json:
        show_json(
            [
                {"query": query, "reading": reading, "hits": [_as_json(hit) for hit in hits]}
                for query, reading, hits in results
            ]
        )
        return
    for number, (query, reading, hits) in enumerate(results):
        show(*[""][:number], plain(f"{query} ({reading})", "bold"), _as_table(hits))


def _as_json(hit: "Hit") -> dict[str, object]:
    return {
        "word": hit.word,
        "reading": hit.reading,
        "distance": hit.distance,
        "spellings": hit.spellings,
        "alignment": [step._asdict() for step in hit.alignment],
    }


def _as_table(hits: list["Hit"]) -> "Table":
    has_homophones = any(hit.spellings for hit in hits)
    headers = ["#", "word", "reading", "distance", "alignment"]
    table = new_table(*headers, *["also written"] * has_homophones, right=("#", "distance"))
    for rank, hit in enumerate(hits, start=1):
        cells = [plain(rank), plain(hit.word), plain(hit.reading), plain(f"{hit.distance:.2f}")]
        homophones = [plain(first_few(hit.spellings, shown=2), "dim")] * has_homophones
        table.add_row(*cells, _alignment(hit), *homophones)
    return table


def _alignment(hit: "Hit") -> "Text":
    return plain(" ").join(
        plain(step.label, "red" if step.cost >= _COSTLY else "yellow" if step.cost else "")
        for step in hit.alignment
    )
