"""Spread queries over the cores. The kernels release the GIL, so threads are enough."""

import itertools
from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from numba.core import config

_Item = TypeVar("_Item", bound=Sized)
_Result = TypeVar("_Result")

CORES: int = config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

# Queries differ a hundredfold in cost, so batches stay small; single ones would fight for the GIL.
_USUAL_BATCH = 32
_BATCHES_PER_THREAD = 3


def map_batches(
    work: Callable[[Sequence[_Item]], list[_Result]],
    items: Sequence[_Item],
    threads: int | None = None,
) -> list[_Result]:
    """`work` gives a result for each item of a batch. The results are in the order of `items`."""
    if not items:
        return []
    threads = min(threads or CORES, len(items))
    count = min(len(items), max(threads * _BATCHES_PER_THREAD, len(items) // _USUAL_BATCH))
    # The longest items take the most time. Dealt out first, they keep no thread busy at the end.
    order = sorted(range(len(items)), key=lambda at: -len(items[at]))
    batches = [order[first::count] for first in range(count)]

    def work_on(batch: list[int]) -> Iterable[tuple[int, _Result]]:
        return zip(batch, work([items[at] for at in batch]), strict=True)

    if threads == 1:
        results = dict(itertools.chain(*map(work_on, batches)))
    else:
        with ThreadPoolExecutor(threads, "kikiwake-search") as pool:
            results = dict(itertools.chain(*pool.map(work_on, batches)))
    return [results[at] for at in range(len(items))]
