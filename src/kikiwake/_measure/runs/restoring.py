"""Giving the rows of a run file their Python types back, so that they score as fresh ones do."""

import dataclasses
from typing import Any

from kikiwake._measure.runs.rows import Row
from kikiwake._measure.runs.type_notes import Loss, Rebuilder, is_whole
from kikiwake._measure.trace import TraceStep


def restore(row: Row, rebuilder: Rebuilder) -> Row:
    """The row as a metric must see it."""
    if not row._types:
        return row
    trace = row.trace
    if trace is not None and "trace" in row._types:
        steps = rebuilder.rebuild([list(step) for step in trace], row._types["trace"])
        trace = [TraceStep(*step) for step in steps]
    return dataclasses.replace(
        row,
        example=rebuilder.rebuild(row.example, row._types.get("example")),
        prediction=rebuilder.rebuild(row.prediction, row._types.get("prediction")),
        trace=trace,
        _types=None,
    )


def losses_of(row: Row) -> list[Loss]:
    """What cannot be rebuilt of the example and the prediction.

    Steps often take clients and the like, which no metric reads, so those are not counted.
    """
    rebuilder = Rebuilder()
    if row._types:
        restore(dataclasses.replace(row, trace=None), rebuilder)
    return rebuilder.losses


def comes_back_whole(row: Row) -> bool:
    return all(map(is_whole, (row._types or {}).values())) and not losses_of(row)


def restored_if_whole(row: Row) -> Row:
    """The row with its types back, or as it was saved if some of it cannot be rebuilt."""
    return restore(row, Rebuilder()) if row._types and comes_back_whole(row) else row


class _AsSaved(Rebuilder):
    def absent(self, saved: Any, what: str) -> Any:
        return saved


def restored_where_possible(row: Row) -> Row:
    """The row with its types back, and with the saved JSON of what is lost. It is not to score."""
    return restore(row, _AsSaved())


def with_example_of(planned: Row, saved: Row) -> Row:
    """The saved row in the planned one's place, holding that example and not its own."""
    types = saved._types
    if types is not None:
        types = {part: note for part, note in types.items() if part != "example"}
        if planned._types and "example" in planned._types:
            types["example"] = planned._types["example"]
    return dataclasses.replace(
        saved, index=planned.index, cluster=planned.cluster, example=planned.example, _types=types
    )
