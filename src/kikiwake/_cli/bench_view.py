"""The leaderboard as JSON, and that JSON as tables."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.table import Table

from kikiwake._benchmark.evaluate import recall_by_subset
from kikiwake._benchmark.leaderboard import Leaderboard, Standing
from kikiwake._evaluation.comparison import compare
from kikiwake._terminal import new_table, plain

Json = dict[str, Any]

_SUBSET_ORDER = ("easy", "medium", "hard")


def summarise(board: Leaderboard, with_misses: bool) -> Json:
    leader = max(board.standings, key=lambda standing: standing.run.score)
    rankers = [_summarise_ranker(standing, leader) for standing in board.standings]
    if with_misses:
        for ranker, standing in zip(rankers, board.standings, strict=True):
            ranker["misses"] = [miss._asdict() for miss in standing.misses(board.topn)]
    return {
        "dataset": board.dataset,
        "protocol": board.protocol,
        "topn": board.topn,
        "queries": board.queries,
        "candidates": board.candidates,
        "rankers": rankers,
        "published": [
            {"name": name, "recall": recall, "protocol": "candidates"}
            for name, recall in board.published.items()
        ],
    }


def _summarise_ranker(standing: Standing, leader: Standing) -> Json:
    recall, mrr, ndcg = standing.run.scores.values()
    behind = None
    if standing is not leader:
        lead = compare(standing.run, leader.run)
        behind = {
            "leader": lead.candidate,
            "difference": lead.difference,
            "interval": lead.interval,
        }
    return {
        "name": standing.run.name,
        "parameters": standing.run.header.metadata["parameters"],
        "in_sample": standing.run.header.metadata["in_sample"],
        "recall": recall,
        "interval": standing.run.interval,
        "mrr": mrr,
        "ndcg": ndcg,
        "seconds": standing.seconds,
        "subsets": recall_by_subset(standing.run),
        "behind": behind,
        "metadata": standing.metadata,
    }


def render(summary: Json) -> Iterator[RenderableType]:
    rankers = sorted(summary["rankers"], key=lambda ranker: -ranker["recall"])
    yield plain(
        f"{summary['dataset']}: {summary['queries']:,} queries, protocol {summary['protocol']} "
        f"({summary['candidates']:,} words each)",
        "bold",
    )
    yield _standings(rankers, summary["topn"])
    for ranker in rankers:
        if note := _note(ranker):
            yield plain(f"* {note}")
    if len(rankers) > 1:
        yield from ("", plain(f"Lead of {rankers[0]['name']}, paired by query", "bold"))
        yield _leads(rankers[1:], summary["topn"])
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


def _note(ranker: Json) -> str:
    if "folds" in ranker["parameters"]:
        folds, seeds = ranker["parameters"]["folds"], len(ranker["parameters"]["seeds"])
        return (
            f"Out of fold: {folds} folds grouped by query, mean of {seeds} seeds. "
            "Seconds include fitting."
        )
    if ranker["in_sample"] is None:
        return "In-sample if these are the soramimi queries, which are not installed to check."
    if ranker["in_sample"]:
        return "In-sample: fitted on these queries. --cross-validate gives the fair figure."
    return ""


def _standings(rankers: list[Json], topn: int) -> Table:
    present = rankers[0]["subsets"]
    subsets = [name for name in dict.fromkeys([*_SUBSET_ORDER, *present]) if name in present]
    figures = (f"R@{topn}", "95% CI", "MRR", f"nDCG@{topn}", *subsets, "seconds")
    table = new_table("ranker", *figures, right=figures)
    table.padding = (0, 0)  # To fit 80 columns.
    for ranker in rankers:
        scores = [ranker["mrr"], ranker["ndcg"], *(ranker["subsets"][name] for name in subsets)]
        cells = [
            ranker["name"] + (" *" if _note(ranker) else ""),
            f"{ranker['recall']:.3f}",
            "[{:.3f}, {:.3f}]".format(*ranker["interval"]),
            *(f"{score:.3f}" for score in scores),
            f"{ranker['seconds']:.2f}",
        ]
        table.add_row(*map(plain, cells))
    return table


def _leads(rankers: list[Json], topn: int) -> Table:
    table = new_table("over", f"R@{topn}", "95% CI", "")
    for ranker in rankers:
        low, high = ranker["behind"]["interval"]
        cells = [
            ranker["name"],
            f"{ranker['behind']['difference']:+.3f}",
            f"[{low:+.3f}, {high:+.3f}]",
            "" if low > 0 else "within noise",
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
