"""Search results as tables, CSV or JSON."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from kikiwake._base.errors import first_few
from kikiwake._base.terminal import new_table, plain, show, tell
from kikiwake._cli.output import write_csv, write_json

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

    from kikiwake._sound.lists.entries import Hit

GRADE_STYLES = {"same": "", "near": "yellow", "far": "red"}
_MOST_COLUMNS_SHOWN = 4


class Result(NamedTuple):
    query: str
    reading: str
    hits: list["Hit"]
    error: str = ""


def write(results: Sequence[Result], form: str, out: Path | None) -> None:
    if form == "json":
        write_json(_as_json(results), out)
    elif form == "csv":
        _write_csv(results, out)
    else:
        for number, result in enumerate(results):
            if number > 0:
                show("")
            _show_result(result)
    if out:
        tell(f"Wrote {sum(len(result.hits) for result in results):,} hits to {out}.")


def _show_result(result: Result) -> None:
    show(plain(f"{result.query} ({result.reading or '?'})", "bold"))
    if result.error:
        show(plain(result.error, "red"))
    elif result.hits:
        show(_as_table(result.hits))
    else:
        show("No entry fits.")


def _as_json(results: Sequence[Result]) -> list[dict[str, Any]]:
    from kikiwake._sound.shapes import as_json

    return [
        {"query": query, "reading": reading or None, "hits": as_json(hits)}
        | ({"error": error} if error else {})
        for query, reading, hits, error in results
    ]


def _write_csv(results: Sequence[Result], out: Path | None) -> None:
    from kikiwake._sound.results import as_rows

    rows = [
        row
        for query, reading, hits, error in results
        for row in list(as_rows(query, reading, hits))
        or [{"query": query, "error": error or "No entry fits."}]
    ]
    columns = dict.fromkeys(name for row in rows for name in row)
    write_csv(sorted(columns, key=lambda name: name == "error"), rows, out)


def _as_table(hits: list["Hit"]) -> "Table":
    has_homophones = any(hit.spellings for hit in hits)
    names = list(hits[0].fields)
    shown = names[:_MOST_COLUMNS_SHOWN]
    headers = ["#", "word", "reading", "distance", "similarity", "alignment", *shown]
    if has_homophones:
        headers.append("also written")
    table = new_table(*headers, right=("#", "distance", "similarity"))
    for rank, hit in enumerate(hits, start=1):
        cells = [rank, hit.word, hit.reading, f"{hit.distance:.2f}", f"{hit.similarity:.2f}"]
        more = [hit.fields[name] for name in shown]
        if has_homophones:
            more.append(first_few(hit.spellings, shown=2))
        table.add_row(*map(plain, cells), _alignment(hit), *(plain(cell, "dim") for cell in more))
    if len(names) > len(shown):
        table.caption = f"--csv and --json show {len(names) - len(shown)} more columns"
    return table


def _alignment(hit: "Hit") -> "Text":
    return plain(" ").join(plain(step.label, GRADE_STYLES[step.grade]) for step in hit.alignment)
