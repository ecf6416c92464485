"""Our metrics inside the real DSPy, on a scripted model."""

import uuid

import dspy
import pytest
from dspy import lm15

import kikiwake as kw
from kikiwake import metrics

GOLD = {f"q{n}": f"right answer number {n}" for n in range(8)}
EXAMPLES = [dspy.Example(question=q, answer=a).with_inputs("question") for q, a in GOLD.items()]


class Engine:
    def __init__(self, reply):
        self.reply, self.prompts = reply, []

    def complete(self, request):
        last = "".join(part.text for part in request.messages[-1].parts)
        self.prompts.append(last)
        text = self.reply(str(request.system), last)
        message = lm15.Message.assistant([lm15.TextPart(text)])
        return lm15.Response(None, "scripted", message, "stop", lm15.Usage(1, 1, 2))


def model(reply):
    return dspy.BaseLM("scripted", engine=Engine(reply), cache=False)


def answer(system, last):
    """Right on q0 to q3, weakly overlapping on q4 and q5, and wrong on the rest, unless told."""
    number = next(n for n in range(8) if f"q{n}" in last)
    told = "BE EXACT" in system
    text = GOLD[f"q{number}"] if number < 4 or told else "some answer" if number < 6 else "no"
    return f"<answer>{text}</answer>"


@metrics.metric
def users_own(example, pred, trace=None):
    return float(metrics.token_f1(example, pred)), f"Expected {example.answer!r}."


@pytest.fixture(
    params=[
        metrics.token_f1,
        metrics.weighted((0.7, metrics.token_f1), (0.3, metrics.max_length(99))),
        metrics.gated(metrics.has_field("answer"), then=metrics.token_f1),
        users_own,
    ],
    ids=repr,
)
def metric(request):
    with dspy.context(lm=model(answer)):
        yield request.param


@pytest.fixture
def program():
    return dspy.Predict("question -> answer")


def test_both_evaluators_agree_and_the_context_reaches_our_threads(metric, program):
    ours = kw.Evaluate(devset=EXAMPLES, metric=metric, num_threads=4)(program)
    theirs = dspy.Evaluate(devset=EXAMPLES, metric=metric)(program)
    assert 0.5 < ours.score == pytest.approx(theirs.score / 100, abs=1e-4)


@pytest.mark.parametrize("kind", [dspy.Example, kw.Example])
def test_only_right_answers_become_demos(metric, program, kind):
    trainset = [kind(**example).with_inputs("question") for example in reversed(EXAMPLES)]
    optimiser = dspy.BootstrapFewShot(metric, max_bootstrapped_demos=8, max_labeled_demos=0)
    demos = optimiser.compile(program, trainset=trainset).demos
    assert sorted(demo.question for demo in demos) == ["q0", "q1", "q2", "q3"]


def test_gepa_reflects_on_our_feedback(metric, program):
    reflection = model(lambda *_: '{"new_instruction": "BE EXACT"}')
    optimiser = dspy.GEPA(metric, max_metric_calls=30, reflection_lm=reflection, num_threads=1)
    better = optimiser.compile(program, trainset=EXAMPLES, valset=EXAMPLES)
    assert any("Expected 'right answer number" in prompt for prompt in reflection.engine.prompts)
    assert "BE EXACT" in better.signature.instructions


def test_mipro_finds_the_better_instruction(metric, program):
    fields = "<proposed_instruction>BE EXACT</proposed_instruction>"
    optimiser = dspy.MIPROv2(
        metric, prompt_model=model(lambda *_: fields), auto=None, num_candidates=2, num_threads=1
    )
    better = optimiser.compile(
        program,
        trainset=EXAMPLES,
        valset=EXAMPLES,
        num_trials=5,
        minibatch=False,
        program_aware_proposer=False,
        data_aware_proposer=False,
    )
    assert "BE EXACT" in better.signature.instructions


def test_traces_of_dspy_and_plain_steps_are_in_order_and_unmixed(program):
    @kw.step
    def shout(text):
        return text.upper()

    def pipeline(question):
        return {"answer": shout(program(question=question).answer)}

    with dspy.context(lm=model(answer)):
        run = kw.Evaluate(EXAMPLES, metrics.exact_match, 8, trace=True)(pipeline)
    for row in run.rows:
        (first, asked, answered), (second, given, shouted) = row.trace
        assert (first, second) == (program, shout)
        assert asked == {"question": row.example.question}
        assert (given.text, shouted.output) == (answered.answer, row.prediction.answer)


def test_repeats_are_not_served_from_dspys_cache(program):
    lm = dspy.LM(f"openai/{uuid.uuid4()}", engine=Engine(answer), temperature=1.0)
    with dspy.context(lm=lm):
        for _ in range(2):
            kw.Evaluate(EXAMPLES, metrics.token_f1, repeats=3)(program)
    assert len(lm.engine.prompts) == 3 * 8


class Hops(dspy.Module):
    """It asks four times, and only q0 to q3 ask something new each time."""

    def __init__(self):
        self.ask = dspy.Predict("question -> answer")

    def forward(self, question):
        for hop in range(4):
            pred = self.ask(question=f"{question} {hop if question < 'q4' else 0}")
        return pred


@pytest.mark.parametrize("threads", [1, 4])
def test_trace_metrics_see_the_steps_under_dspys_evaluator(threads):
    steps = metrics.distinct_steps("question")
    with dspy.context(lm=model(answer)):
        theirs = dspy.Evaluate(devset=EXAMPLES, metric=steps, num_threads=threads)(Hops())
        ours = kw.Evaluate(EXAMPLES, steps, trace=True)(Hops())
    assert [score for *_, score in theirs.results] == [1] * 4 + [0.25] * 4
    assert ours.score == theirs.score / 100


def test_trace_metrics_see_the_steps_under_gepa():
    reflection = model(lambda *_: '{"new_instruction": "BE EXACT"}')
    optimiser = dspy.GEPA(
        metrics.distinct_steps("question"),
        max_metric_calls=14,
        reflection_lm=reflection,
        num_threads=1,
        track_stats=True,
    )
    with dspy.context(lm=model(answer)):
        result = optimiser.compile(Hops(), trainset=EXAMPLES[4:], valset=EXAMPLES)
    assert result.detailed_results.val_aggregate_scores[0] == 0.625
    assert any("1 different question in 4" in prompt for prompt in reflection.engine.prompts)


def test_a_trace_metric_without_steps_never_passes():
    with pytest.raises(kw.InputError, match="was given no trace"):
        metrics.distinct_steps("question")(EXAMPLES[0], dspy.Prediction(answer="x"))


def test_dspy_reports_an_error_rate_as_it_is_and_its_optimisers_lower_it(program):
    fields = "<proposed_instruction>BE EXACT</proposed_instruction>"
    mipro = dspy.MIPROv2(
        metrics.wer, model(lambda *_: fields), model(answer), auto=None, num_candidates=2
    )
    bootstrap = dspy.BootstrapFewShot(metrics.wer, max_bootstrapped_demos=8, max_labeled_demos=0)
    with dspy.context(lm=model(answer)):
        rate = dspy.Evaluate(devset=EXAMPLES, metric=metrics.wer)(program).score
        demos = bootstrap.compile(program, trainset=EXAMPLES[::-1]).demos
        better = mipro.compile(
            program,
            trainset=EXAMPLES,
            valset=EXAMPLES,
            num_trials=5,
            minibatch=False,
            program_aware_proposer=False,
            data_aware_proposer=False,
        )
    assert rate == pytest.approx(100 * (2 * 0.75 + 2 * 1) / 8)
    assert sorted(demo.question for demo in demos) == ["q0", "q1", "q2", "q3"]
    assert "BE EXACT" in better.signature.instructions
