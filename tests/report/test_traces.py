"""An example of a traced run shows its steps."""

import pytest
from playwright.sync_api import expect

import kikiwake as kw
from kikiwake._report.page import write_report

PASSAGE = "<img src=x> A passage that every step passes on."
SECRET = "open-sesame-12345"


class Holder:
    def __init__(self, **attributes):
        vars(self).update(attributes)


@kw.step
def retrieve(query, api_key=SECRET):
    return PASSAGE


@kw.step
def write(passage, n):
    return Holder(draft=f"ドラフト{n}", client=Holder(password=f"nested-{n}-98765"))


def program(n):
    passage = retrieve(f"topic {n}")
    answer = str(1 / n)
    write(passage, n)
    return {"answer": answer}


@pytest.mark.parametrize("is_saved", [False, True])
def test_steps_of_every_repeat_and_of_a_failed_row(open_report, run_of, tmp_path, is_saved):
    devset = [{"n": n, "answer": "1.0"} for n in range(3)]
    run = run_of(devset, program, "traced", trace=True, repeats=2)
    run.save(tmp_path / "run.jsonl")
    page = open_report([kw.load_run(tmp_path / "run.jsonl") if is_saved else run])
    source = (tmp_path / "r.html").read_text("utf-8")
    assert (SECRET in source, "98765" in source) == (False, False)
    assert source.count("A passage that every step") == 1
    expect(page.locator(".trace")).to_have_count(0)

    page.get_by_role("button", name="show 2 steps").first.click()
    page.reload()
    expect(page.locator(".trace b")).to_have_text(["retrieve", "write"] * 2)
    step = page.locator(".trace li").first
    expect(step.locator(".input")).to_have_text(["query topic 1", "api_key [hidden]"])
    expect(step.locator(".output")).to_have_text([f"output {PASSAGE}"])
    expect(page.locator("img")).to_have_count(0)

    page.get_by_role("link", name="#0").click()
    expect(page.locator(".answer")).to_contain_text(["1 step up to the failure"] * 2)
    expect(page.locator(".trace b")).to_have_text(["retrieve"] * 2)
    page.get_by_label("Find").fill("どらふと2")
    expect(page.locator(".card .row")).to_have_text(["#2"])
    expect(page.locator(".trace mark")).to_have_text(["ドラフト2"] * 2)


def test_the_step_that_failed_is_shown_unless_the_program_recovered(open_report, run_of):
    @kw.step
    async def divide(n):
        return 1 / n

    async def recovering(n):
        try:
            return await divide(0)
        except ZeroDivisionError:
            return await divide(n)

    run = run_of([{"n": n, "answer": 1} for n in (0, 1)], recovering, "traced", trace=True)
    assert [[step.outputs for step in row.trace] for row in run.rows] == [[None], [{"output": 1}]]
    page = open_report([run], "#steps=shown&order=row")
    expect(page.locator(".trace .field")).to_have_text(["n 0", "n 1", "output 1.0"])


@pytest.mark.slow
def test_a_dspy_predictor_that_failed_is_in_the_trace(run_of):
    import dspy
    from dspy.utils import DummyLM

    predict = dspy.Predict("n -> answer")
    predict.set_lm(DummyLM({"France?": {"answer": "Paris"}}))
    devset = [{"n": "France?", "answer": "Paris"}, {"n": "Atlantis?", "answer": "None"}]
    answered, failed = run_of(devset, predict, "dspy", trace=True).rows
    assert (len(answered.trace), answered.error) == (1, None)
    assert failed.trace == [(predict, {"n": "Atlantis?"}, None)]


@pytest.mark.slow
def test_the_steps_of_a_dspy_predictor(open_page, run_of, tmp_path):
    import dspy
    from dspy.utils import DummyLM

    predict = dspy.Predict("n -> reasoning, answer")
    predict.set_lm(DummyLM([{"reasoning": "It is the capital.", "answer": "Paris"}]))
    run = run_of([{"n": "France?", "answer": "Paris"}], predict, "dspy", trace=True)
    write_report(tmp_path / "r.html", [run])
    page = open_page((tmp_path / "r.html").as_uri() + "#steps=shown")
    expect(page.locator(".trace b")).to_have_text(["Predict"])
    expect(page.locator(".trace .field")).to_have_text(
        ["n France?", "reasoning It is the capital.", "answer Paris"]
    )
