"""`kikiwake compare`"""

import contextlib
import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kikiwake._base.errors import InputError, first_few, quote
from kikiwake._base.options import Option
from kikiwake._base.terminal import new_table, plain, show, show_json
from kikiwake._cli import report
from kikiwake._cli.flags import with_flags
from kikiwake._cli.options import JsonFlag

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kikiwake._measure.runs.comparison import Comparison
    from kikiwake._measure.runs.run import Run


@with_flags()
def compare(
    paths: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Run files; the first is the baseline.")
    ],
    metric: Annotated[
        str | None, Option("The metric to compare by. By default it is the baseline's first.")
    ] = None,
    rows: Annotated[int, Option("How many changed rows to print.", least=0, flag="--show")] = 10,
    weights: Annotated[
        str | None,
        Option(
            "Pick the best run, given how much each of these matters.", "score=1,cost=0.5,latency=0"
        ),
    ] = None,
    report_path: report.Report = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what changed between saved runs, on the examples that they share.

    It says whether the gap in score is more than noise, lists the rows that changed, and weighs
    score against cost and latency.

    \b
    Example: kikiwake compare before.jsonl after.jsonl --report report.html
    """
    from kikiwake._measure.runs.comparison import compare_all
    from kikiwake._measure.runs.rows import masked_rows
    from kikiwake._measure.runs.run import load_runs

    report.check_report_path(report_path)
    # An older file may hold secrets.
    runs = [dataclasses.replace(run, rows=masked_rows(run.rows)) for run in load_runs(paths)]
    comparisons, choice = compare_all(runs, metric), _choose(runs, metric, weights)
    if as_json:
        show_json(
            {
                "comparisons": [
                    vars(c) | {"changed": [change._asdict() for change in c.changed]}
                    for c in comparisons
                ],
                **choice,
            }
        )
    else:
        show(*_render(comparisons, rows), *_render_choice(choice))
    baseline, *others = (run.name for run in runs)
    title = f"{first_few(others)} against {baseline}"
    report.write(report_path, runs=runs, metric=metric, title=title)


def _choose(runs: list["Run"], metric: str | None, weights: str | None) -> dict[str, Any]:
    from kikiwake._measure.runs import pareto

    options = pareto.options_of(runs, metric)
    front, pick = pareto.front_of(options), None
    if weights is not None:
        pick = pareto.weighted_pick(runs, metric=metric, **_parse_weights(weights)).name
    fields = ("name", *pareto.OBJECTIVES)
    return {
        "runs": [{k: getattr(o, k) for k in fields} | {"on_front": o in front} for o in options],
        "pareto_front": [option.name for option in front],
        "pick": pick,
    }


def _parse_weights(text: str) -> dict[str, float]:
    from kikiwake._measure.runs.pareto import OBJECTIVES

    with contextlib.suppress(ValueError):
        given = dict(part.split("=") for part in text.lower().replace(" ", "").split(","))
        if given.keys() <= set(OBJECTIVES):
            return {name: float(given.get(name, name == "score")) for name in OBJECTIVES}
    raise InputError(f"Write weights as score=1,cost=0.5,latency=0, not {quote(text)}.")


def _render_choice(choice: dict[str, Any]) -> Iterator["RenderableType"]:
    yield from ("", plain("Score, cost and latency", "bold"))
    table = new_table("run", "score", "$ a row", "s a row", "")
    for run in choice["runs"]:
        figures = ("unknown" if run[k] is None else f"{run[k]:.3g}" for k in ("cost", "latency"))
        note = "Pareto front" if run["on_front"] else ""
        if run["name"] == choice["pick"]:
            note += ", the pick"
        table.add_row(plain(run["name"]), f"{run['score']:.3f}", *figures, note)
    yield table


def _render(comparisons: list["Comparison"], rows: int) -> Iterator["RenderableType"]:
    first = comparisons[0]
    direction = " (lower is better)" if first.lower_is_better else ""
    yield plain(f"{first.metric}{direction}, against {first.baseline}", "bold")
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
    for comparison in comparisons:
        yield ""
        yield from _render_changes(comparison, rows)


def _render_changes(comparison: "Comparison", rows: int) -> Iterator["RenderableType"]:
    from kikiwake._measure.runs.comparison import count_worse
    from kikiwake._measure.runs.display import clipped

    changed, worse = comparison.changed, count_worse(comparison)
    yield plain(f"{comparison.candidate}: {len(changed) - worse:,} better, {worse:,} worse", "bold")
    yield plain(f"{comparison.sensitivity.capitalize()}.")
    if not changed or not rows:
        return
    table = new_table("row", "before", "after", "example", right=("row",))
    for row, example, before, after in changed[:rows]:
        table.add_row(str(row), f"{before:.3f}", f"{after:.3f}", clipped(example))
    yield table
    if len(changed) > rows:
        yield plain(f"and {len(changed) - rows:,} more; --report FILE shows them all", "dim")
