"""What the model wrote, for a run in which nothing scored. A bare 0 does not tell why."""

from collections.abc import Sequence
from typing import Any

from kikiwake._base.jsonable import to_json
from kikiwake._base.masking import masked
from kikiwake._base.terminal import printable
from kikiwake._measure.optimize.target import Target
from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.run import Run
from kikiwake._measure.score import higher_is_better_score

_ROWS_SHOWN, _REPLIES_SHOWN, _LONGEST_TEXT = 3, 2, 300


def explain_no_score(target: Target, run: Run, part: str) -> list[str]:
    """Lines that show the first rows of the run that `target` measured last, unless one scored."""
    if any(_scored(row, run.metric_names[0]) for row in run.rows):
        return []
    lines = [f"Nothing scored on the {part} part. This is what the model wrote:"]
    for row in run.rows[:_ROWS_SHOWN]:
        lines += _describe(row, target.replies_in(row), run.metric_names[0])
    return lines


def _scored(row: Row, metric: str) -> bool:
    if row.error or metric not in row.scores:
        return False
    score = row.scores[metric]
    if getattr(score, "lower_is_better", False):
        return higher_is_better_score(score) > 0
    return score != 0


def _describe(row: Row, replies: Sequence[str], metric: str) -> list[str]:
    def shown(value: Any) -> str:
        text = to_json(masked(value, beside=row.example))
        return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"

    lines = [f"  example: {shown(row.example)}"]
    lines += [f"    wrote: {shown(reply)}" for reply in replies[-_REPLIES_SHOWN:]]
    if not replies and not row.error:
        lines.append(f"    answered: {shown(row.prediction)}")
    if row.cause:
        lines.append(f"    failed: {shown(' '.join(row.cause.split()))}")
    elif feedback := getattr(row.scores.get(metric), "feedback", ""):
        lines.append(f"    feedback: {shown(feedback)}")
    return [printable(line) for line in lines]
