"""Each repeat is a new call, and `reduce` turns the repeats into pass^k and pass@k."""

import asyncio
import itertools
import queue
import threading
import uuid
from concurrent.futures import Future, ThreadPoolExecutor

import pytest
from scipy.stats import beta

import kikiwake as kw
from kikiwake import metrics


def librarian(how, lm):
    import dspy

    class Librarian(dspy.Module):
        def __init__(self):
            self.ask = dspy.Predict("question -> answer")

        def forward(self, question):
            if how == "argument":
                return self.ask(question=question, lm=lm)
            if how == "rollout":
                return self.ask(question=question, lm=lm, config={"rollout_id": 7})
            if how == "context":
                with dspy.context(lm=lm):
                    return self.ask(question=question)
            if how == "parallel":
                return dspy.Parallel(disable_progress_bar=True)(
                    [(self.ask, {"question": question})]
                )[0]
            return self.ask(question=question)

        async def aforward(self, question):
            return await self.ask.acall(question=question)

    module = Librarian()
    if how in ("set_lm", "parallel", "async"):
        module.set_lm(lm)
    return module


@pytest.mark.parametrize(
    "how", ["set_lm", "configured", "context", "argument", "rollout", "parallel", "async"]
)
def test_each_repeat_calls_dspys_model_however_the_module_gets_it(server, how):
    import dspy

    count = itertools.count()
    server.respond = lambda call: f"<answer>{next(count)}</answer>"
    lm = dspy.LM("openai/m", "chat", api_base=server.url, api_key=server.key, temperature=1)
    devset = [{"question": str(uuid.uuid4()), "answer": "0"}]
    evaluate = kw.Evaluate(devset, metrics.exact_match, repeats=4)

    def answers():
        module = librarian(how, lm)
        with dspy.context(lm=lm if how == "configured" else None):
            run = asyncio.run(evaluate.acall(module)) if how == "async" else evaluate(module)
        return [row.prediction.answer for row in run.rows]

    assert answers() == ["0", "1", "2", "3"]
    # Each repeat keeps a cached reply of its own.
    assert (answers(), len(server.calls)) == (["0", "1", "2", "3"], 4)


@pytest.fixture
def long_lived():
    """Ways to run a job on threads that were there before the run."""
    jobs = queue.SimpleQueue()

    def serve():
        while job := jobs.get():
            job()

    def through_the_queue(job):
        future = Future()
        jobs.put(lambda: future.set_result(job()))
        return future.result()

    threading.Thread(target=serve, daemon=True).start()
    with ThreadPoolExecutor(2) as pool:
        yield {"shared pool": lambda job: pool.submit(job).result(), "queue": through_the_queue}
    jobs.put(None)


def in_a_new_pool(job):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()


def in_a_new_thread(job):
    results = []
    thread = threading.Thread(target=lambda: results.append(job()))
    thread.start()
    thread.join()
    return results[0]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("client", ["kikiwake", "dspy"])
@pytest.mark.parametrize("where", ["new pool", "new thread", "shared pool", "queue"])
def test_repeats_in_a_programs_own_threads_are_new_calls(
    server, long_lived, where, client, threads
):
    import dspy

    count, question = itertools.count(), str(uuid.uuid4())
    server.respond = lambda call: {"reason": str(next(count)), "grade": 5}
    lm = dspy.LM("openai/m", "chat", api_base=server.url, api_key=server.key)
    judge = metrics.Judge(votes=1, gold=None)

    @kw.step
    def ask():
        return lm(question)[0] if client == "dspy" else judge({"question": question}, "").feedback

    elsewhere = (long_lived | {"new pool": in_a_new_pool, "new thread": in_a_new_thread})[where]
    evaluate = kw.Evaluate([{"n": 0}], lambda e, p: 1, threads, repeats=4, trace=True)
    run = evaluate(lambda n: elsewhere(ask))
    assert (len({row.prediction for row in run.rows}), len(server.calls)) == (4, 4)
    if where != "queue":
        assert [(row.usage.calls, len(row.trace)) for row in run.rows] == [(1, 1)] * 4
        assert evaluate(lambda n: elsewhere(ask)).usage.cached_calls == 4


def scripted(scores, metric=lambda example, pred: pred, **options):
    """A run in which example n gets `scores[n]`, one for each repeat."""
    waiting = [list(repeats) for repeats in scores]

    def program(n):
        score = waiting[n].pop(0)
        return 1 / 0 if score == "raise" else score

    devset = [{"n": n, "odd": n % 2} for n in range(len(scores))]
    return kw.Evaluate(devset, {"m": metric}, repeats=len(scores[0]), **options)(program)


FOUR_TRIES = [[1, 1, 1, 1], [1, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize(("how", "passed"), [("all", 1), ("majority", 2), ("any", 4)])
def test_reducing_counts_examples_and_gives_the_jeffreys_interval(how, passed):
    run = scripted(FOUR_TRIES).reduce(how)
    assert (run.score, len(run.rows), run.missing) == (passed / 5, 5, 0)
    jeffreys = beta(passed + 0.5, 5 - passed + 0.5).ppf([0.025, 0.975])
    assert run.interval == pytest.approx(jeffreys, abs=0.01)
    assert run.rows[2].scores["m"].feedback == "2 of 4 repeats passed."


def test_a_repeat_passes_from_its_metrics_threshold():
    scores = [[0.6, 0.7], [0.8, 0.9]]
    lenient = metrics.metric(lambda example, pred: pred, threshold=0.5)
    assert scripted(scores).reduce("all").score == 0.5
    assert scripted(scores).reduce("all", threshold=0.85).score == 0
    assert scripted(scores, lenient).reduce("all").score == 1


def test_a_repeat_that_raised_fails_and_one_that_is_unscored_leaves_its_example_unscored():
    with pytest.warns(kw.KikiwakeWarning):
        run = scripted([[1, 1], [1, "raise"], [1, None]])
    assert (run.reduce("all").score, run.reduce("any").score) == (0.5, 1)
    assert "1 raised: ZeroDivisionError" in run.reduce("all").rows[1].scores["m"].feedback
    with pytest.raises(AssertionError, match="Only 1 of 2 repeats were scored"):
        run.reduce("any").require(at_least=0.5)


def test_a_reduced_run_is_a_run_like_any_other(tmp_path):
    scripted(FOUR_TRIES, save_to=tmp_path / "run.jsonl")
    reduced = kw.load_run(tmp_path / "run.jsonl").reduce("any")
    reduced.save(tmp_path / "any.jsonl")
    assert kw.load_run(tmp_path / "any.jsonl").score == 0.8
    assert {odd: run.score for odd, run in reduced.by("odd").items()} == {0: 2 / 3, 1: 1}
    assert kw.compare(reduced, scripted([[1] * 4] * 5).reduce("any")).after == 1
    evaluate = kw.Evaluate([{"n": 0, "odd": 0}], lambda e, p: p, save_to=tmp_path / "any.jsonl")
    assert evaluate(lambda n: 0.5, same_program=True).score == 0.5  # Its lists are no answers.
    with pytest.raises(kw.InputError, match="not 'most'"):
        reduced.reduce("most")
