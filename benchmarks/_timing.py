"""What the speed scripts share."""

import time
from collections.abc import Callable


def best_seconds(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """Each job's best time. The jobs take turns, so a busy spell slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for number, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[number] = min(best[number], time.perf_counter() - started)
    return best
