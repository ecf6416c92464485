"""The evaluator's overhead against dspy.Evaluate's, how it scales, and how well threads overlap."""

import functools
import logging
import os
import tempfile
import time
import tracemalloc
import uuid
from pathlib import Path

from _timing import best_seconds

import kikiwake as kw


def examples(kind: type, count: int) -> list[object]:
    return [kind(question=str(n), answer=str(n)).with_inputs("question") for n in range(count)]


def echo(question: str) -> str:
    return question


def is_right(example: kw.Example, pred: str, trace: object = None) -> bool:
    return example.answer == pred


def evaluate(devset: list[object], folder: str | None = None) -> object:
    save_to = folder and Path(folder) / f"{uuid.uuid4()}.jsonl"
    return kw.Evaluate(devset, is_right, num_threads=8, save_to=save_to)(echo).interval


def overhead(folder: str) -> None:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    import dspy

    logging.getLogger("dspy").setLevel(logging.ERROR)
    devset = examples(dspy.Example, 5000)
    ours, saving, theirs = best_seconds(
        lambda: evaluate(devset),
        lambda: evaluate(devset, folder),
        lambda: dspy.Evaluate(devset=devset, metric=is_right, num_threads=8)(echo),
        rounds=5,
    )
    print(
        f"5,000 trivial examples, 8 threads: {ours * 200:.0f} µs each, {saving * 200:.0f} µs with "
        f"save_to; dspy.Evaluate {theirs * 200:.0f} µs; {theirs / ours:.1f}x"
    )


def scaling(folder: str) -> None:
    jobs = [functools.partial(evaluate, examples(kw.Example, n), folder) for n in (10**4, 10**5)]
    small, large = best_seconds(*jobs, rounds=1)
    peaks = []
    for job in jobs:
        tracemalloc.start()
        job()
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    print(
        f"100,000 rows with save_to: {large:.1f} s, {peaks[1] / 1e6:.0f} MB; "
        f"{large / small:.1f}x the time and {peaks[1] / peaks[0]:.1f}x the memory of 10,000"
    )


def throughput() -> None:
    def slow(question: str) -> str:
        time.sleep(0.05)
        return question

    evaluator = kw.Evaluate(examples(kw.Example, 1280), is_right, num_threads=32)
    (seconds,) = best_seconds(lambda: evaluator(slow))
    print(f"32 threads on a 50 ms program: {1280 * 0.05 / 32 / seconds:.1%} of ideal throughput")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        overhead(scratch)
        scaling(scratch)
    throughput()
