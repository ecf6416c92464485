"""Search results as tables, CSV or JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from kikiwake._base.errors import first_few
from kikiwake._base.tabular import table_of
from kikiwake._base.terminal import new_table, plain, show, tell
from kikiwake._cli.output import write_csv, write_json

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

    from kikiwake._sound.lists.entries import Hit
    from kikiwake._sound.results import Hits, ManyHits

GRADE_STYLES = {"same": "", "near": "yellow", "far": "red"}
_MOST_COLUMNS_SHOWN = 4


def write(results: "ManyHits", form: str, out: Path | None) -> None:
    if form == "json":
        write_json(list(map(_as_json, results)), out)
    elif form == "csv":
        write_csv(*table_of(results), out)
    else:
        for number, hits in enumerate(results):
            if number > 0:
                show("")
            _show_hits(hits)
    if out:
        tell(f"Wrote {sum(map(len, results)):,} hits to {out}.")


def _show_hits(hits: "Hits") -> None:
    heading = plain(f"{hits.query} ({', '.join(hits.readings) or '?'})", "bold")
    for cell in list(hits.fields.values())[:_MOST_COLUMNS_SHOWN]:
        heading += plain(f"  {cell}", "dim not bold")
    show(heading)
    if hits.error:
        show(plain(hits.error, "red"))
    elif hits:
        show(_as_table(hits))
    else:
        show("No entry fits.")


def _as_json(hits: "Hits") -> dict[str, Any]:
    from kikiwake._sound.shapes import hits_as_json

    more = {"fields": hits.fields, "error": hits.error}
    return hits_as_json(hits) | {key: value for key, value in more.items() if value}


def _as_table(hits: list["Hit"]) -> "Table":
    has_homophones = any(hit.spellings for hit in hits)
    names = list(hits[0].fields)
    shown = names[:_MOST_COLUMNS_SHOWN]
    figures = list(_figures(hits[0]))
    headers = ["#", "word", "reading", *figures, "alignment", *shown]
    if has_homophones:
        headers.append("also written")
    table = new_table(*headers, right=("#", *figures))
    for rank, hit in enumerate(hits, start=1):
        cells = [rank, hit.word, hit.reading, *_figures(hit).values()]
        more = [hit.fields[name] for name in shown]
        if has_homophones:
            more.append(first_few(hit.spellings, shown=2))
        table.add_row(*map(plain, cells), _alignment(hit), *(plain(cell, "dim") for cell in more))
    if len(names) > len(shown):
        table.caption = f"--csv and --json show {len(names) - len(shown)} more columns"
    return table


def _figures(hit: "Hit") -> dict[str, str]:
    if hit.rhyme_morae:
        return {"rhyming morae": str(hit.rhyme_morae)}
    return {"distance": f"{hit.distance:.2f}", "similarity": f"{hit.similarity:.2f}"}


def _alignment(hit: "Hit") -> "Text":
    # The start of a line would be the same long row of dropped morae in every rhyme.
    steps = [step for step in hit.alignment if step.word or not hit.rhyme_morae]
    return plain(" ").join(plain(step.label, GRADE_STYLES[step.grade]) for step in steps)
