"""What a DSPy module asks of its LM, a user's own optimiser, and a run where nothing scores."""

import asyncio
import itertools
import json
from typing import Literal

import pytest
from llm_server import Fail, Say

import kikiwake as kw
from kikiwake._measure.llm.settings import Settings

ROWS = [{"question": f"q{n}", "answer": f"a{n}"} for n in range(10)]


def learns_from_demos(call):
    number = call.user.split("<question>")[1].split()[0].removeprefix("q").split("<")[0]
    return f"<answer>{f'a{number}' if len(call.body['messages']) > 2 else 'unsure'}</answer>"


@pytest.fixture
def dspy(server):
    import dspy

    numbers = itertools.count()
    server.respond = lambda _: f"<answer>{next(numbers)}</answer>"
    return dspy


@pytest.fixture
def lm(dspy):
    from kikiwake._measure.optimize.bridge import language_model

    with dspy.context(lm=language_model(Settings("gpt-4o-mini"))):
        yield dspy.settings.lm


def optimize(program, **options):
    options = {"model": "gpt-4o-mini", "optimizer": "bootstrap", "num_threads": 1} | options
    return kw.optimize(program, ROWS, kw.metrics.exact_match, **options)


@pytest.mark.parametrize("is_async", [False, True])
def test_each_sample_has_a_cached_reply_of_its_own(server, dspy, lm, is_async):
    def call(function, *arguments, **keywords):
        if is_async:
            return asyncio.run(function.acall(*arguments, **keywords))
        return function(*arguments, **keywords)

    def sample():
        predict, answers = dspy.Predict("question -> answer"), []
        for config in ({}, {"n": 3}, {"n": 2, "rollout_id": 1}, {"rollout_id": 1}):
            answers += call(predict, question="q", config=config).completions.answer
        return answers + call(lm, "q", n=2) + call(lm.copy(rollout_id="b"), "q")

    first = sample()
    assert len(set(first)) == len(server.calls) == 10
    assert (sample(), len(server.calls)) == (first, 10)
    assert call(lm, "q", cache=False) != call(lm.copy(cache=False), "q")


@pytest.mark.parametrize(
    "config",
    [{"max_tokens": 7}, {"stop": ["END"]}, {"top_p": 0.5}, {"temperature": 0.3}, {"seed": 0}],
)
def test_a_setting_is_sent_and_keyed_only_when_given(server, dspy, lm, config):
    for given in ({}, config, {}, config):
        dspy.Predict("question -> answer", **given)(question="q")
    plain, configured = (call.body for call in server.calls)
    assert plain.keys() == {"model", "messages", "temperature", "max_tokens"}
    assert configured == plain | config


def test_a_setting_that_cannot_be_served_is_named(server, dspy, lm):
    with pytest.warns(kw.KikiwakeWarning, match="does not send the module's logprobs"):
        dspy.Predict("question -> answer", logprobs=True)(question="q")
    with pytest.raises(kw.RunError, match=r"does not take top_p=0\.5"):
        optimize(dspy.Predict("question -> answer", top_p=0.5), model="gpt-5-mini")
    assert len(server.calls) == 1


def test_a_modules_effort_is_sent(server, dspy, lm):
    from kikiwake._measure.optimize.bridge import language_model

    predict = dspy.Predict("question -> answer", reasoning_effort="low")
    predict(question="q", lm=language_model(Settings("gpt-5-mini")))
    assert server.calls[0].body["reasoning_effort"] == "low"


def test_the_json_adapters_schema_is_sent_and_may_be_refused(server, dspy, lm):
    class Review(dspy.Signature):
        review: str = dspy.InputField()
        verdict: Literal["good", "bad"] = dspy.OutputField()

    server.script = [Fail(400, "response_format json_schema is not supported")]
    server.respond = lambda _: {"verdict": "good"}
    with dspy.context(adapter=dspy.JSONAdapter()):
        assert dspy.Predict(Review)(review="Fine.").verdict == "good"
    first, second = (call.body["response_format"] for call in server.calls)
    assert first["json_schema"]["schema"]["properties"]["verdict"]["enum"] == ["good", "bad"]
    assert second == {"type": "json_object"}
    assert server.calls[0].system == dspy.JSONAdapter().format(Review, [], {"review": "."}).system


@pytest.mark.parametrize(("own", "given"), [(20, None), (None, 20), (20, 50), (50, 20)])
def test_a_model_that_rambles_is_held_to_the_lower_limit(server, dspy, own, given):
    server.respond = lambda call: Say(f"{learns_from_demos(call)} And so on", "length")
    program = dspy.Predict("question -> answer", max_tokens=own)
    for _ in range(2):
        with pytest.warns(kw.KikiwakeWarning, match="reached max_tokens=20"):
            result = optimize(program, max_tokens=given)
    assert (result.test.after, result.usage.calls) == (1, 0)
    assert {call.body["max_tokens"] for call in server.calls} == {20}


def test_a_model_that_rambles_is_given_no_more_tokens(server, dspy):
    server.respond = lambda call: Say(f"{learns_from_demos(call)} And so on", "length")
    with pytest.warns(kw.KikiwakeWarning, match="reached the token limit"):
        result = optimize(dspy.Predict("question -> answer"))
    assert result.test.after == 1
    assert {call.body["max_tokens"] for call in server.calls} == {4000}


def test_a_module_with_only_aforward_is_optimised(server, dspy):
    class Async(dspy.Module):
        def __init__(self):
            self.predict = dspy.Predict("question -> answer")

        async def aforward(self, question):
            return await self.predict.acall(question=question)

    server.respond = learns_from_demos
    result = optimize(Async())
    assert (result.test.after, type(result.program)) == (1, Async)
    assert result.usage.calls == len(server.calls)
    with pytest.raises(kw.RunError, match="max_cost"):
        optimize(Async(), cache=False, max_cost=0.0007)


def test_what_the_model_wrote_is_shown_when_nothing_scores(server, dspy, caplog, cli, tmp_path):
    server.respond = lambda _: "<answer>{answer}</answer>\x1b[2J"
    result = optimize(dspy.Predict("question -> answer"))
    for text in (str(result), caplog.text):
        assert 'wrote: "<answer>{answer}</answer>' in text
        assert "\x1b[2J" not in text

    (tmp_path / "qa.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    (tmp_path / "limited.py").write_text(
        "import dspy\nqa = dspy.Predict('question -> answer')\n"
        "def few(metric, lm):\n    return dspy.LabeledFewShot(k=1)\n"
    )
    server.calls.clear()
    command = "optimize qa.jsonl --program limited:qa --metric exact_match --model gpt-4o-mini"
    shown = cli(*f"{command} --optimizer limited:few --max-tokens 9 --out o.json".split()).stdout
    assert "LabeledFewShot" in shown
    assert "<answer>{answer}</answer>" in shown
    assert {call.body["max_tokens"] for call in server.calls} == {9}


def test_replies_that_cannot_be_parsed_are_shown(server, dspy):
    server.respond = lambda _: "I would rather not."
    with pytest.warns(kw.KikiwakeWarning), pytest.raises(kw.RunError, match='wrote: "I would'):
        optimize(dspy.Predict("question -> answer"))


def test_a_configured_optimiser_runs_as_configured(server, dspy):
    server.respond = learns_from_demos
    mine = dspy.BootstrapFewShot(max_bootstrapped_demos=1, max_labeled_demos=2)
    result = optimize(dspy.Predict("question -> answer"), optimizer=mine)
    assert (result.optimizer, len(result.program.demos)) == ("BootstrapFewShot", 2)
    assert (result.test.before, result.test.after, result.no_score) == (0, 1, [])
    assert (mine.metric, hasattr(mine, "student")) == (None, False)


def test_an_optimiser_gets_its_own_metric_its_arguments_and_no_test_example(server, dspy):
    seen = {}

    class Mine:
        def __init__(self):
            self.metric = lambda example, pred: 7

        def compile(self, student, *, trainset, valset=None, rounds):
            seen.update(parts=trainset + valset, rounds=rounds, score=self.metric(None, None))
            return student

    program = dspy.Predict("question -> answer")
    result = optimize(program, optimizer=Mine(), compile_args={"rounds": 3})
    tested = {row.example["question"] for row in result.runs[0].rows}
    assert (len(seen["parts"]), seen["rounds"], seen["score"]) == (7, 3, 7)
    assert tested.isdisjoint(example.question for example in seen["parts"])


@pytest.mark.parametrize(("limit", "sent"), [(None, 20), (300, 300)])
def test_a_function_makes_an_optimiser_whose_lm_is_within_the_budget(server, dspy, limit, sent):
    def gepa(metric, lm):
        return dspy.GEPA(metric, reflection_lm=lm, max_metric_calls=8, num_threads=1)

    def respond(call):
        if "new_instruction" in call.system:
            return {"new_instruction": "Say a and the number."}
        return learns_from_demos(call)

    server.respond = respond
    options = {"optimizer": gepa, "max_cost": 1, "max_tokens": 20, "proposer_max_tokens": limit}
    result = optimize(dspy.Predict("question -> answer"), **options)
    reflections = [call for call in server.calls if "new_instruction" in call.system]
    assert {call.body["max_tokens"] for call in reflections} == {sent}
    assert result.usage.calls == len(server.calls)


def test_an_optimiser_that_cannot_run_is_refused_before_any_call(server, dspy):
    for options, named in [
        ({"optimizer": dspy.BootstrapFewShot}, r"such as BootstrapFewShot\(...\)"),
        ({"optimizer": 3}, "a DSPy optimiser"),
        ({"optimizer": lambda: None}, r"optimizer\(metric, lm\) failed"),
        ({"optimizer": dspy.Ensemble()}, "Ensemble.compile cannot be called"),
        ({"optimizer": dspy.LabeledFewShot(), "compile_args": {"epochs": 1}}, "epochs"),
        ({"compile_args": {"num_trials": 1}}, "compile_args is for"),
        ({"max_tokens": 0}, "max_tokens"),
    ]:
        with pytest.raises(kw.InputError, match=named):
            optimize(dspy.Predict("question -> answer"), **options)
    assert not server.calls
