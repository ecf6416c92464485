import asyncio
import contextvars
import threading

import pytest

import kikiwake as kw
from kikiwake import metrics

DEVSET = [{"n": n, "answer": str(n)} for n in range(8)]
REQUEST = contextvars.ContextVar("request")


def test_programs_and_metrics_use_the_callers_loop_and_context():
    async def main():
        loop, everyone = asyncio.get_running_loop(), asyncio.Barrier(8)
        REQUEST.set("mine")

        async def from_the_loop(value):
            future = loop.create_future()
            loop.call_soon(future.set_result, value)
            return await future

        @kw.step
        async def program(n):
            await everyone.wait()
            return await from_the_loop(str(n))

        async def is_mine(example, pred):
            return await from_the_loop(REQUEST.get() == "mine")

        both = metrics.weighted((1, is_mine), (1, metrics.distinct_steps("output")))
        evaluate = kw.Evaluate(DEVSET, [metrics.exact_match, is_mine, both], 8, trace=True)
        return await asyncio.wait_for(evaluate.acall(program, name="named"), 30)

    run = asyncio.run(main())
    assert (run.name, set(run.scores.values()), run.failures) == ("named", {1}, [])
    assert [len(row.trace) for row in run.rows] == [1] * 8


def test_an_ordinary_program_does_not_block_the_loop():
    async def main():
        loop = asyncio.get_running_loop()

        def program(n):
            answered = threading.Event()
            loop.call_soon_threadsafe(answered.set)
            return n if answered.wait(10) else "blocked"

        return await kw.Evaluate(DEVSET, metrics.exact_match).acall(program)

    assert asyncio.run(main()).score == 1


def test_failures_and_errors_are_those_of_a_plain_call():
    async def program(n):
        if n == 1:
            raise asyncio.CancelledError
        return n * n // n

    with pytest.warns(kw.KikiwakeWarning, match="2 failed"):
        assert asyncio.run(kw.Evaluate(DEVSET, metrics.exact_match).acall(program)).score == 6 / 8
    with pytest.raises(kw.InputError, match="with_inputs"):
        asyncio.run(kw.Evaluate(DEVSET, metrics.exact_match).acall(lambda other: other))


def test_cancelling_keeps_the_finished_rows_and_frees_the_file(tmp_path):
    evaluate = kw.Evaluate(DEVSET, metrics.exact_match, 2, save_to=tmp_path / "run.jsonl")

    async def main():
        started, stalled, go_on = [], asyncio.Barrier(3), asyncio.Event()

        async def program(n):
            started.append(n)
            if n >= 4 and not go_on.is_set():
                await stalled.wait()
                await go_on.wait()
            return n

        task = asyncio.create_task(evaluate.acall(program))
        await asyncio.wait_for(stalled.wait(), 30)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        saved = kw.load_run(tmp_path / "run.jsonl")
        assert (len(started), len(saved.rows), saved.failures) == (6, 4, [])
        go_on.set()
        assert (await evaluate.acall(program, same_program=True)).score == 1
        assert sorted(started[6:]) == [4, 5, 6, 7]

    asyncio.run(main())
