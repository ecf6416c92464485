"""What `kikiwake compare --judge` prints."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType

from kikiwake._base.terminal import new_table, plain
from kikiwake._cli.llm_options import usage_summary
from kikiwake._measure.metrics.pairwise import FLIPPED, SIDES
from kikiwake._measure.metrics.rubrics import LOSS, TIE, WIN
from kikiwake._measure.runs.display import clipped
from kikiwake._measure.runs.head_to_head import HeadToHead
from kikiwake._measure.runs.rows import Row, masked_rows

_OUTCOMES = {LOSS: "loss", WIN: "win", TIE: "tie"}
_ORDER_SHOWN = ["unscored", "loss", "win", "tie"]


def summarise(run: HeadToHead, baseline: str, candidate: str) -> dict[str, Any]:
    return {
        "baseline": baseline,
        "candidate": candidate,
        "win_rate": run.score,
        "interval": run.interval,
        "p_value": run.p_value,
        "within_noise": run.within_noise,
        "wins": run.wins,
        "ties": run.ties,
        "losses": run.losses,
        "unscored": len(run.failures),
        "failed": run.failed,
        "missing": run.missing,
        "left_out": run.left_out,
        "judged": run.judged,
        "flips": run.flips,
        "flip_rate": run.flip_rate,
        "usage": usage_summary(run.usage),
        "rows": list(map(_pair, masked_rows(run.rows))),
    }


def _pair(row: Row) -> dict[str, Any]:
    score: Any = row.scores.get("win_rate")
    return {
        "row": row.index,
        "repeat": row.repeat,
        "example": row.example,
        **{side: row.prediction.get(side) for side in SIDES},
        "outcome": "unscored" if score is None else _OUTCOMES[score],
        "flipped": bool(score.parts[FLIPPED]) if getattr(score, "parts", None) else None,
        "reason": row.cause if score is None else score.feedback,
    }


def render(run: HeadToHead, count: int) -> Iterator[RenderableType]:
    facts = [f"{len(run.rows):,} pairs", run.remarks, f"LLM: {run.usage}"]
    if run.left_out:
        facts.insert(1, f"{run.left_out:,} examples left out")
    yield plain(f"{run.name}: {'; '.join(filter(None, facts))}", "bold")
    table = new_table("wins", "ties", "losses", "win rate", "95% CI", "p", "")
    counts = [f"{number:,}" for number in (run.wins, run.ties, run.losses)]
    figures = [f"{run.score:.3f}", f"{run.interval:.3f}", f"{run.p_value:.3g}"]
    table.add_row(*map(plain, [*counts, *figures, "within noise" if run.within_noise else ""]))
    yield table
    if run.flip_rate is not None:
        yield plain(
            f"{run.flips:,} of {run.judged:,} verdicts ({run.flip_rate:.0%}) flipped with the "
            "order of the answers. A flip counts as a tie."
        )
    if count:
        yield from ("", *_render_pairs(run, count))


def _render_pairs(run: HeadToHead, count: int) -> Iterator[RenderableType]:
    pairs = list(map(_pair, masked_rows(run.rows)))
    pairs.sort(key=lambda pair: (_ORDER_SHOWN.index(pair["outcome"]), not pair["flipped"]))
    table = new_table("row", "outcome", *SIDES, "reason", right=("row",))
    for pair in pairs[:count]:
        outcome = "tie (flip)" if pair["flipped"] else pair["outcome"]
        texts = [*(pair[side] for side in SIDES), pair["reason"]]
        table.add_row(str(pair["row"]), outcome, *map(clipped, texts))
    yield table
    if len(pairs) > count:
        yield plain(f"and {len(pairs) - count:,} more; --report FILE shows them all", "dim")
