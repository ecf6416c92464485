"""`kikiwake compare`"""

import contextlib
import dataclasses
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kikiwake._base.errors import InputError, first_few, quote
from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions
from kikiwake._base.terminal import new_table, plain, show, show_json
from kikiwake._cli import llm_options as llm
from kikiwake._cli import options, report
from kikiwake._cli.flags import with_flags

if TYPE_CHECKING:
    from rich.console import RenderableType

    from kikiwake._measure.runs.comparison import Comparison
    from kikiwake._measure.runs.head_to_head import Pairs
    from kikiwake._measure.runs.run import Run


@with_flags(omit=["pass_fail"])
def compare(
    *,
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
    judge: Annotated[
        str | None, Option("Ask this LLM which of two runs has the better answers.", "MODEL")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            "Judge: in place of two runs, give one table and name its two columns of answers, "
            "the baseline's first.",
            flag="--column",
        ),
    ] = None,
    gold: Annotated[str | None, Option("Judge: the field with the right answer.", "FIELD")] = None,
    pred: Annotated[str | None, Option("Judge: the predictions' field to judge.", "FIELD")] = None,
    cluster: Annotated[
        str | None, Option("Judge: count the examples that share this field as one.", "FIELD")
    ] = None,
    save: Annotated[Path | None, Option("Judge: save the verdicts as a run file.")] = None,
    threads: options.Threads = 1,
    judge_options: llm.JudgeOptions,
    calls: llm.LlmOptions,
    dry_run: llm.DryRun = False,
    table: TableOptions,
    report_path: report.Report = None,
    as_json: options.JsonFlag = False,
) -> None:
    """Show what changed between saved runs, on the examples that they share.

    It says whether the gap in score is more than noise, lists the rows that changed, and weighs
    score against cost and latency. With --judge, an LLM compares the answers themselves, in both
    orders, and you get the second run's win rate.

    \b
    Example: kikiwake compare before.jsonl after.jsonl --report report.html
    """
    report.check_report_path(report_path)
    settings = llm.given(gold=gold, pred=pred) | judge_options.settings() | calls.settings()
    if judge is None:
        if settings or columns or cluster or save or dry_run:
            raise InputError("The options marked Judge or LLM need --judge MODEL.")
        _compare_scores(_load(paths), metric, weights, rows, report_path, as_json)
        return
    if metric or weights:
        raise InputError("--judge compares answers and not scores: drop --metric and --weights.")
    options.protect(paths, save)
    with calls.spending():
        names, pairs = _pair_up(paths, columns, table, cluster, model=judge, **settings)
        if dry_run:
            llm.show_estimates([pairs.estimate()], as_json)
            return
        run = pairs.judged(threads=threads, save_to=save, display_progress=sys.stderr.isatty())
    from kikiwake._cli import head_to_head

    if as_json:
        show_json(head_to_head.summarise(run, *names))
    else:
        show(*head_to_head.render(run, rows))
    report.write(report_path, runs=[run], title=run.name)
    if run.failures or run.missing:
        raise typer.Exit(options.GATE_FAILED)


def _load(paths: list[Path]) -> list["Run"]:
    from kikiwake._measure.runs.rows import masked_rows
    from kikiwake._measure.runs.run import load_runs

    # An older file may hold secrets.
    return [dataclasses.replace(run, rows=masked_rows(run.rows)) for run in load_runs(paths)]


def _pair_up(
    paths: list[Path],
    columns: list[str] | None,
    table: TableOptions,
    cluster: str | None,
    **settings: Any,
) -> tuple[list[str], "Pairs"]:
    """The names of the baseline and the candidate, and their answers side by side."""
    from kikiwake._measure.metrics.judge import Judge
    from kikiwake._measure.runs.head_to_head import Pairs, columns_as_runs
    from kikiwake._measure.runs.run_file import is_run_file

    judge, runs = Judge(**settings), []
    is_table = len(paths) == 1 and paths[0].is_file() and not is_run_file(paths[0])
    if is_table and columns:
        runs = columns_as_runs(paths[0], columns, judge, table)
    elif not is_table and not columns:
        runs = _load(paths)
    if len(runs) != 2:
        raise InputError("--judge needs two runs, or one table with --column A --column B.")
    return [run.name for run in runs], Pairs.of(runs, judge, cluster)


def _compare_scores(
    runs: list["Run"],
    metric: str | None,
    weights: str | None,
    rows: int,
    report_path: Path | None,
    as_json: bool,
) -> None:
    from kikiwake._measure.runs.comparison import compare_all
    from kikiwake._measure.runs.figures import shortfall_by

    comparisons, choice = compare_all(runs, metric), _choose(runs, metric, weights)
    for run, summary in zip(runs, choice["runs"], strict=True):
        summary["shortfall"] = shortfall_by(run, [comparisons[0].metric], sample=None)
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

    choices = pareto.options_of(runs, metric)
    front, pick = pareto.front_of(choices), None
    if weights is not None:
        pick = pareto.weighted_pick(runs, metric=metric, **_parse_weights(weights)).name
    fields = ("name", *pareto.OBJECTIVES)
    return {
        "runs": [{k: getattr(o, k) for k in fields} | {"on_front": o in front} for o in choices],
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
    for run in choice["runs"]:
        if run["shortfall"]:
            yield plain(f"Of the rows of {run['name']}: {run['shortfall']}.", "red")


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
