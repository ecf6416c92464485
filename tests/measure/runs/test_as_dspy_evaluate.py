"""A program for `dspy.Evaluate` runs with only that name changed."""

import json
import uuid

import dspy
import pytest

import kikiwake as kw

EXAMPLES = [dspy.Example(question=str(n), answer=str(n)).with_inputs("question") for n in range(4)]


def unsteady(question):
    return dspy.Prediction(answer=str(int(question) ** 2 // int(question)))


@pytest.mark.filterwarnings("ignore:.*1 failed")
def test_the_same_arguments_give_the_same_results(tmp_path, caplog):
    settings = {"failure_score": 0.5, "provide_traceback": True, "timeout": 0, "max_errors": 5}
    theirs, ours = (
        kind(devset=EXAMPLES[1:2], **settings)(
            unsteady,
            devset=EXAMPLES,
            metric=dspy.evaluate.answer_exact_match,
            num_threads=2,
            save_as_json=str(tmp_path / "results.json"),
        )
        for kind in (dspy.Evaluate, kw.Evaluate)
    )
    assert ours.score == theirs.score / 100 == 0.875
    assert ours.results[1:] == theirs.results[1:]
    assert "Row 0: Traceback" in caplog.text
    assert len(json.loads((tmp_path / "results.json").read_text())) == 4


def test_a_call_changes_no_later_one():
    evaluate = kw.Evaluate(devset=EXAMPLES[1:], metric=kw.metrics.exact_match)
    assert len(evaluate(unsteady, kw.metrics.contains, EXAMPLES[1:2]).rows) == 1
    assert (len(evaluate(unsteady).rows), evaluate(unsteady).metric_names) == (3, ["exact_match"])
    with pytest.raises(kw.InputError, match="Give a devset and a metric"):
        kw.Evaluate(devset=EXAMPLES)(unsteady)


@pytest.fixture
def lm(server):
    server.respond = lambda _: {"plan": "It is plain.", "answer": "1"}
    # The stop word keeps the tests apart in DSPy's cache.
    settings = {"api_base": server.url, "api_key": server.key, "stop": [str(uuid.uuid4())]}
    with dspy.context(
        lm=dspy.LM("openai/gpt-4o-mini", "chat", **settings), adapter=dspy.JSONAdapter()
    ):
        yield dspy.settings.lm


def test_reasoning_is_saved_as_its_text(lm, tmp_path):
    def reasons(example, pred):
        return pred.reasoning.content == "It is plain."

    evaluate = kw.Evaluate(EXAMPLES, reasons, trace=True, save_to=tmp_path / "run.jsonl")
    evaluate(dspy.ChainOfThought("question -> answer")).to_csv(tmp_path / "run.csv")
    saved = kw.load_run(tmp_path / "run.jsonl").rows[0]
    assert saved.prediction.reasoning == saved.trace[0].outputs.reasoning == "It is plain."
    assert ',"It is plain.",' in (tmp_path / "run.csv").read_text()
    again = evaluate(dspy.ChainOfThought("question -> answer"), same_program=True)
    assert (again.score, again.reused) == (1, 4)


def test_a_modules_tokens_and_cost_are_metered_and_cached_replies_keep_their_price(lm, server):
    evaluate = kw.Evaluate(EXAMPLES, kw.metrics.exact_match, num_threads=4)
    with dspy.context(track_usage=True):
        paid, cached = (evaluate(dspy.Predict("question -> answer")) for _ in range(2))
    (theirs,) = paid.rows[0].prediction.get_lm_usage().values()
    assert (paid.usage.calls, paid.usage.total_tokens) == (4, 4 * theirs["total_tokens"])
    # The list price of gpt-4o-mini is $0.15 and $0.60 for a million tokens.
    cost = (theirs["prompt_tokens"] * 0.15 + theirs["completion_tokens"] * 0.6) / 1e6
    assert (cached.usage.cached_calls, cached.usage.cost, len(server.calls)) == (4, 0, 4)
    assert [kw.pareto_front([run])[0].cost for run in (paid, cached)] == pytest.approx([cost] * 2)


def test_without_dspys_history_the_cost_is_unknown_and_not_nothing(lm):
    with dspy.context(disable_history=True):
        run = kw.Evaluate(EXAMPLES, kw.metrics.exact_match)(dspy.Predict("question -> answer"))
    assert (run.usage.calls, run.usage.cost) == (4, None)
