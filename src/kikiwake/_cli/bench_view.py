"""The leaderboard as JSON, and that JSON as tables."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from kikiwake._base.terminal import new_table, plain
from kikiwake._cli.llm_options import dollars, usage_summary
from kikiwake._measure.runs.comparison import Comparison, compare_each, numbered_alike
from kikiwake._measure.runs.statistics import Interval
from kikiwake._tasks.benchmark.datasets import SUBSET_ORDER
from kikiwake._tasks.benchmark.evaluate import recall_by_subset
from kikiwake._tasks.benchmark.fit_notes import fit_note
from kikiwake._tasks.benchmark.leaderboard import Leaderboard, RankerResult

Json = dict[str, Any]

_FAILURES_SHOWN = 10


def summarise(board: Leaderboard, with_misses: bool) -> Json:
    # A budget can run out before a ranker has answered at all; the others still count.
    scored = [result for result in board.results if None not in result.run.scores.values()]
    scored = scored or board.results
    leader = board.standings[0]
    others = {at: result.run for at, result in enumerate(scored) if result.run is not leader}
    _, *numbered = numbered_alike([leader, *others.values()])
    gaps = compare_each(leader, dict(zip(others, numbered, strict=True)), leader.metric_names[0])
    rankers = [_summarise_ranker(result, gaps.get(at)) for at, result in enumerate(scored)]
    if with_misses:
        for ranker, result in zip(rankers, scored, strict=True):
            ranker["misses"] = [miss._asdict() for miss in result.misses(board.topn)]
    return {
        "dataset": board.dataset,
        "protocol": board.protocol,
        "topn": board.topn,
        "queries": board.queries,
        "candidates": board.candidates,
        "rankers": rankers,
        "not_run": [result.run.name for result in board.results if result not in scored],
        "published": [
            {"name": name, "recall": recall, "protocol": "candidates"}
            for name, recall in board.published.items()
        ],
    }


def _summarise_ranker(result: RankerResult, gap: Comparison | None) -> Json:
    recall, mrr, ndcg = result.run.scores.values()
    behind = None
    if gap:
        # The leader is the baseline, so its lead is the gap with the sign turned.
        behind = {
            "leader": gap.baseline,
            "difference": gap.before - gap.after,
            "interval": Interval(-gap.interval.high, -gap.interval.low),
            "p_value": gap.p_value,
            "uncorrected_p_value": gap.uncorrected_p_value,
            "within_noise": gap.within_noise,
        }
    return {
        "name": result.run.name,
        "parameters": result.run.header.metadata["parameters"],
        "in_sample": result.run.header.metadata["in_sample"],
        "recall": recall,
        "interval": result.run.interval,
        "mrr": mrr,
        "ndcg": ndcg,
        "seconds": result.seconds,
        "subsets": recall_by_subset(result.run),
        "behind": behind,
        "metadata": result.metadata,
        "usage": usage_summary(result.run.usage),
        "shortfall": result.run.shortfall,
        "failures": [
            {"query": row.example.query, "cause": row.cause}
            for row in result.run.failures
            if row.answered
        ],
    }


def render(summary: Json) -> Iterator[RenderableType]:
    rankers = sorted(summary["rankers"], key=lambda ranker: -ranker["recall"])
    yield plain(
        f"{summary['dataset']}: {summary['queries']:,} queries, protocol {summary['protocol']} "
        f"({summary['candidates']:,} words each)",
        "bold",
    )
    yield _results_table(rankers, summary["topn"])
    for ranker in rankers:
        if note := fit_note(ranker):
            yield plain(f"* {note.term.capitalize()}: {note.meaning}")
    for ranker in rankers:
        yield from _faults(ranker)
    yield from (plain(f"{name}: not run", "red") for name in summary["not_run"])
    if paying := [r for r in rankers if r["usage"]["calls"] or r["usage"]["cached_calls"]]:
        yield from ("", _spending(paying))
        yield from (plain(note) for ranker in paying for note in _llm_notes(ranker))
    if behind := [ranker for ranker in rankers if ranker["behind"]]:
        yield from ("", plain(f"Lead of {rankers[0]['name']}, paired by query", "bold"))
        yield _leads(behind, summary["topn"])
    if summary["published"]:
        yield from (
            "",
            plain("Published, not re-run: protocol candidates (100 words each)", "bold"),
        )
        yield _published(summary["published"])
    for ranker in rankers:
        if "misses" in ranker:
            heading = (
                f"{ranker['name']}: {len(ranker['misses'])} answers past rank {summary['topn']}"
            )
            yield from ("", plain(heading, "bold"), _misses(ranker["misses"]))


def _faults(ranker: Json) -> Iterator[RenderableType]:
    if ranker["shortfall"]:
        yield plain(f"{ranker['name']}: {ranker['shortfall']}", "red")
    for failure in ranker["failures"][:_FAILURES_SHOWN]:
        yield plain(f"  {failure['query']}: {failure['cause']}", "red")


def _spending(rankers: list[Json]) -> Table:
    counts = {
        "calls": "calls",
        "cached": "cached_calls",
        "tokens in": "input_tokens",
        "out": "output_tokens",
        "reasoning": "reasoning_tokens",
    }
    table = new_table("ranker", *counts, "cost", right=(*counts, "cost"))
    for ranker in rankers:
        cells = [f"{ranker['usage'][key]:,}" for key in counts.values()]
        table.add_row(plain(ranker["name"]), *cells, dollars(ranker["usage"]["cost"]))
    return table


def _llm_notes(ranker: Json) -> Iterator[str]:
    name, facts = ranker["name"], ranker["metadata"]
    if "shortlist_recall" in facts:
        yield f"{name}: the shortlist's recall, {facts['shortlist_recall']:.3f}, is the ceiling."
    if (bias := facts.get("position_bias")) and bias["agreement"] is not None:
        yield (
            f"{name}: picks stand at {bias['mean_position']:.2f} of the list (0.50 is unbiased), "
            f"and two orders share {bias['agreement']:.0%} of them."
        )
    if dropped := facts.get("dropped_parameters"):
        yield f"{name}: the model does not take {' or '.join(dropped)}, so it ran without."


def _results_table(rankers: list[Json], topn: int) -> Table:
    present = [name for ranker in rankers for name in ranker["subsets"]]
    subsets = [name for name in dict.fromkeys([*SUBSET_ORDER, *present]) if name in present]
    figures = (f"R@{topn}", "95% CI", "MRR", f"nDCG@{topn}", *subsets, "seconds")
    table = new_table("ranker", *figures, right=figures)
    table.padding = (0, 0)  # To fit 80 columns.
    for ranker in rankers:
        scores = [ranker["mrr"], ranker["ndcg"], *map(ranker["subsets"].get, subsets)]
        cells = [
            ranker["name"] + (" *" if fit_note(ranker) else ""),
            f"{ranker['recall']:.3f}",
            f"{ranker['interval']:.3f}",
            *("" if score is None else f"{score:.3f}" for score in scores),
            f"{ranker['seconds']:.2f}",
        ]
        table.add_row(*map(plain, cells))
    return table


def _leads(rankers: list[Json], topn: int) -> Table:
    table = new_table("over", f"R@{topn}", "95% CI", "p (Holm)" if len(rankers) > 1 else "p", "")
    for ranker in rankers:
        lead = ranker["behind"]
        cells = [
            ranker["name"],
            f"{lead['difference']:+.3f}",
            f"{lead['interval']:+.3f}",
            f"{lead['p_value']:.3g}",
            "within noise" if lead["within_noise"] else "",
        ]
        table.add_row(*map(plain, cells))
    return table


def _published(results: list[Json]) -> Table:
    table = new_table("model", "R@10")
    for result in results:
        table.add_row(result["name"], f"{result['recall']:.3f}")
    return table


def _misses(misses: list[Json]) -> Table:
    table = new_table("query", "answer", "rank", "ranked first", right=("rank",))
    for miss in misses:
        ranks = ", ".join(str(rank or "absent") for rank in miss["ranks"])
        table.add_row(*map(plain, [miss["query"], miss["answer"], ranks, miss["first"] or ""]))
    return table
