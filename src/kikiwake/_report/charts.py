"""Charts as SVG images. Runs appear by number and colour, so no user's text is in one."""

import base64
import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

_COLOURS = ("#1f5aa6", "#c4520a", "#1b7f5c", "#a23b8f", "#7a6a00", "#0f7f9b", "#b3261e", "#555555")
_TICKS = (1, 2, 5, 10, 20, 50, 100)
_SPAN_FOR_LOG_SCALE = 20


class Chart(NamedTuple):
    title: str
    description: str
    source: str
    note: str = ""


class Point(NamedTuple):
    number: int
    expense: float
    score: float
    on_front: bool


def colour(number: int) -> str:
    return _COLOURS[(number - 1) % len(_COLOURS)]


def _new_axes(x_label: str, y_label: str) -> Any:
    axes = Figure(figsize=(4.6, 3), layout="constrained").subplots()
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(color="#e6e6e6")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _badge(axes: Any, number: int, x: float, y: float) -> None:
    axes.plot(
        x, y, "o", markersize=13, color=colour(number), markeredgecolor="white", clip_on=False
    )
    axes.annotate(number, (x, y), ha="center", va="center_baseline", color="white", size=8)


def _as_source(axes: Any) -> str:
    svg = io.BytesIO()
    with rc_context({"svg.hashsalt": "kikiwake"}):  # The same runs give the same file.
        axes.figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def recall_chart(curves: Mapping[int, Sequence[float]]) -> Chart:
    """`curves` holds each run's recall at k = 1, 2, 3..."""
    axes, longest = _new_axes("k", "recall"), max(map(len, curves.values()))
    for number, curve in curves.items():
        axes.plot(range(1, len(curve) + 1), curve, color=colour(number))
        # Each at another k, since the curves meet at their ends.
        k = min(len(curve), 1 + (number - 1) % 6)
        _badge(axes, number, k, curve[k - 1])
    ticks = [k for k in _TICKS if k <= longest]
    axes.set(xscale="log", ylim=(0, 1.03))
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_formatter(NullFormatter())
    words = (f"run {n} from {c[0]:.2f} at 1 to {c[-1]:.2f} at {len(c)}" for n, c in curves.items())
    return Chart("Recall against k", f"Recall: {'; '.join(words)}.", _as_source(axes))


def front_chart(points: Sequence[Point], title: str, unit: str, lower_is_better: bool) -> Chart:
    axes = _new_axes(unit, "score (lower is better)" if lower_is_better else "score")
    front = sorted((point for point in points if point.on_front), key=lambda point: point.expense)
    expenses = [point.expense for point in points]
    steps = [*((p.expense, p.score) for p in front), (max(expenses), front[-1].score)]
    axes.step(*zip(*steps, strict=True), "--", where="post", color="#777777", label="Pareto front")
    for point in points:
        _badge(axes, point.number, point.expense, point.score)
    axes.locator_params(axis="x", nbins=4)
    if 0 < min(expenses) < max(expenses) / _SPAN_FOR_LOG_SCALE:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:.3g}"))
    axes.margins(0.1)
    axes.legend(frameon=False)
    description = f"On the Pareto front: run {', '.join(str(point.number) for point in front)}."
    note = "A run is on the Pareto front if no other is as good on both axes and better on one."
    return Chart(title, description, _as_source(axes), note)
