"""`kikiwake compare`"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kikiwake._cli.options import JsonFlag
from kikiwake._terminal import new_table, plain, show, show_json

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kikiwake._evaluation.comparison import Comparison


def compare(
    paths: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Run files; the first is the baseline.")
    ],
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default the baseline's first.")
    ] = None,
    rows: Annotated[int, typer.Option("--show", min=0, help="Changed rows to print.")] = 10,
    as_json: JsonFlag = False,
) -> None:
    """Compare saved runs over the same data, row by row."""
    from kikiwake._evaluation.comparison import compare_all
    from kikiwake._evaluation.run import load_runs

    comparisons = compare_all(load_runs(paths), metric)
    if as_json:
        show_json(
            {
                "comparisons": [
                    vars(c) | {"changed": [change._asdict() for change in c.changed]}
                    for c in comparisons
                ]
            }
        )
    else:
        show(*_render(comparisons, rows))


def _render(comparisons: list["Comparison"], rows: int) -> Iterator["RenderableType"]:
    from kikiwake._evaluation.display import clipped

    first = comparisons[0]
    yield plain(f"{first.metric}, against {first.baseline}", "bold")
    p_value = "p (Holm)" if len(comparisons) > 1 else "p"
    table = new_table("run", "score", "difference", "95% CI", p_value, "paired", "left out", "")
    for c in comparisons:
        figures = [
            f"{c.after:.3f}",
            f"{c.difference:+.3f}",
            f"{c.interval:+.3f}",
            f"{c.p_value:.3g}",
        ]
        verdict = "within noise" if c.within_noise else ""
        table.add_row(*map(plain, [c.candidate, *figures, c.paired, c.left_out, verdict]))
    yield table
    for c in comparisons:
        if c.changed and rows:
            worse = sum(change.after < change.before for change in c.changed)
            yield ""
            yield plain(f"{c.candidate}: {len(c.changed) - worse} better, {worse} worse", "bold")
            table = new_table("row", "before", "after", "example", right=("row",))
            for row, example, before, after in c.changed[:rows]:
                table.add_row(str(row), f"{before:.3f}", f"{after:.3f}", clipped(example))
            yield table
