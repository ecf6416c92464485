"""Spread queries over the cores. The kernels release the GIL, so threads are enough."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from numba.core import config

from kikiwake._base.checkpoints import still_watched

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

CORES: int = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

# Queries differ a hundredfold in cost, so batches stay small; single ones would fight for the GIL.
_USUAL_BATCH = 32
_BATCHES_PER_THREAD = 5


def map_batches(
    work: Callable[[Sequence[_Item]], list[_Result]],
    items: Sequence[_Item],
    threads: int | None = None,
    length: Callable[[Any], int] = len,
) -> list[_Result]:
    """`work` gives a result for each item of a batch. The results are in the order of `items`."""
    if not items:
        return []
    threads = min(threads or CORES, len(items))
    count = min(len(items), max(threads * _BATCHES_PER_THREAD, len(items) // _USUAL_BATCH))
    # The longest items take the most time. Dealt out first, they keep no thread busy at the end.
    order = sorted(range(len(items)), key=lambda at: -length(items[at]))
    batches = iter([order[first::count] for first in range(count)])
    results: dict[int, _Result] = {}

    def work_through() -> None:
        try:
            for batch in batches:
                results.update(zip(batch, work([items[at] for at in batch]), strict=True))
        finally:
            list(batches)  # After an error or Ctrl-C, the other threads then find no more to do.

    # This thread works too, since it is running already and a new one takes time to start.
    with ThreadPoolExecutor(threads, "kikiwake-search") as pool:
        others = [pool.submit(still_watched(work_through)) for _ in range(threads - 1)]
        work_through()
    for other in others:
        other.result()
    return [results[at] for at in range(len(items))]
