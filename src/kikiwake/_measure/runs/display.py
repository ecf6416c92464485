"""A run in the terminal."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import masked
from kikiwake._base.tables.writing import cell_text
from kikiwake._base.terminal import new_table, plain
from kikiwake._measure.metrics.metric import distinct_names
from kikiwake._measure.runs.export import flatten
from kikiwake._measure.runs.figures import Figures
from kikiwake._measure.runs.rows import Row, masked_rows

_WIDEST_CELL = 60
_FAILURES_SHOWN = 10


def clipped(value: Any) -> Text:
    cell = plain(" ".join(cell_text(value)[: 4 * _WIDEST_CELL].split()))
    cell.truncate(_WIDEST_CELL, overflow="ellipsis")
    return cell


def figure(score: float | None) -> str:
    return "unscored" if score is None else f"{score:.3f}"


def _score_of(row: Row, metric: str) -> str:
    if row.error:
        return "failed"
    return "n/a" if metric in row.not_applicable else figure(row.scores.get(metric))


def sample_table(run: Figures, count: int) -> Table:
    rows = masked_rows(run.rows[:count])
    cells = [flatten(r.example, "example") | flatten(r.prediction, "prediction") for r in rows]
    columns = list(dict.fromkeys(name for row in cells for name in row))
    headers = [name.removeprefix("example.").replace("prediction.", "pred.") for name in columns]
    table = new_table("row", *headers, *run.metric_names, right=("row", *run.metric_names))
    for row, values in zip(rows, cells, strict=True):
        scores = [_score_of(row, name) for name in run.metric_names]
        table.add_row(str(row.index), *(clipped(values.get(name)) for name in columns), *scores)
    if hidden := len(run.rows) - len(rows):
        table.caption = f"and {hidden:,} more rows"
    return table


def summary(run: Figures) -> Iterator[RenderableType]:
    facts = [f"{len(run.rows):,} rows", run.remarks]
    if run.latency is not None:
        facts.append(f"{run.latency:.3g} s a row")
    if (usage := run.usage).calls or usage.cached_calls:
        facts.append(f"LLM: {usage}")
    yield plain(f"{run.name}: {'; '.join(filter(None, facts))}", "bold")
    table, parts = new_table("metric", "score", "95% CI", right=("score",)), run.parts
    for (name, score), interval in zip(run.scores.items(), run.intervals.values(), strict=True):
        is_lower = score is not None and run.sample(name).lower_is_better
        label = f"{name} (lower is better)" if is_lower else name
        table.add_row(plain(label), figure(score), plain(f"{interval:.3f}" if interval else ""))
        for path, part in parts.items():
            if path.startswith(f"{name}/"):
                table.add_row(
                    plain(f"  {path.removeprefix(f'{name}/')}"), figure(part), style="dim"
                )
    yield table
    failures = run.failures
    for row in failures[:_FAILURES_SHOWN]:
        yield plain(f"row {row.index} {'failed' if row.error else 'unscored'}: {row.cause}", "red")
    if len(failures) > _FAILURES_SHOWN:
        yield plain(f"and {len(failures) - _FAILURES_SHOWN:,} more", "red")


def group_names(
    field: str, values: Mapping[Any, Figures], as_text: Callable[[Any], str]
) -> list[str]:
    """A different name for each value. Text that reads like another value is quoted, as in "1"."""
    others = {as_text(value) for value in values if not isinstance(value, str)}
    names = [to_json(value) if value in others else as_text(value) for value in values]
    examples = (run.rows[0].example for run in values.values())
    pairs = zip(names, examples, strict=True)
    return distinct_names([masked({field: name}, example)[field] for name, example in pairs])


def _in_a_table(value: Any) -> str:
    return "(none)" if value is None else cell_text(value) or '""'


def breakdown(field: str, groups: Mapping[Any, Figures]) -> Table:
    names = next(iter(groups.values())).metric_names
    table = new_table(field, "rows", *names, "95% CI", "", right=("rows", *names))
    for name, run in zip(group_names(field, groups, _in_a_table), groups.values(), strict=True):
        interval = run.intervals[names[0]]
        cells = [len(run.rows), *map(figure, run.scores.values())]
        cells += [f"{interval:.3f}" if interval else "", run.shortfall]
        table.add_row(clipped(name), *map(plain, cells))
    return table
