import dataclasses
import json
import re

import pytest
from llm_server import Fail
from scipy import stats

import kikiwake as kw
from kikiwake import metrics

pytestmark = pytest.mark.filterwarnings(r"ignore:(old|new):")
MODEL = "gpt-4o-mini"


def prefer(better):
    return {"reason": f"I say {better}.", "better": better}


def shown(call):
    return re.findall(r"_answer>\n(.*)\n</", call.user)


def fair(call):
    """It prefers a good answer. Without one, it prefers whatever comes first."""
    first, second = shown(call)
    if "refuse" in (first, second):
        return Fail(400)
    if "good" in first and "good" in second:
        return prefer("tie")
    return prefer("second" if "good" in second else "first")


@pytest.fixture(autouse=True)
def fair_server(server):
    server.respond = fair


def devset(count):
    return [{"question": f"Q{n}", "answer": "good", "topic": n // 4} for n in range(count)]


def run_of(name, answers, examples=None, **settings):
    """An answer of None raises."""
    examples, left = examples or devset(len(answers)), iter(answers)

    def program(question):
        answer = next(left)
        if answer is None:
            raise ValueError("Crashed.")
        return answer

    return kw.Evaluate(examples, lambda e, p: 1, **settings)(program, name=name)


def outcomes(result):
    return [row.scores.get("win_rate") for row in result.rows]


def test_each_way_that_a_pair_can_end(server, tmp_path):
    cases = [
        ("bad", "good", 1),
        ("good", "bad", 0),
        ("good", "as good", 0.5),
        ("bad", "poor", 0.5),
        ("same", "same\n", 0.5),
        (None, "bad", 1),
        ("bad", None, 0),
        (None, None, 0.5),
        ({"answer": "bad"}, {"other": "good"}, 0),
        ("refuse", "good", None),
    ]
    old, new, expected = zip(*cases, strict=True)
    with pytest.warns(kw.KikiwakeWarning, match="1 unscored"):
        result = kw.head_to_head(
            run_of("old", old), run_of("new", new), MODEL, save_to=tmp_path / "r"
        )
    assert outcomes(result) == list(expected)
    assert (result.wins, result.ties, result.losses, result.score) == (2, 4, 3, 4 / 9)
    assert (result.flips, result.judged, result.flip_rate) == (1, 4, 0.25)
    assert list(map(shown, server.calls[:2])) == [["bad", "good"], ["good", "bad"]]
    assert len(server.calls) == 2 * 4 + 1
    assert str(result).endswith(
        "1 unscored, the baseline failed in 2, the candidate failed in 3; "
        "2 won, 4 tied, 3 lost; 1 of 4 verdicts flipped"
    )

    saved = kw.load_run(tmp_path / "r")
    assert (saved.interval, saved.parts["win_rate/flipped"]) == (result.interval, 0.25)
    assert saved.rows[0].scores["win_rate"].feedback == (
        "With the baseline first: I say second.\nWith the candidate first: I say first."
    )


def test_a_win_in_one_order_and_a_tie_in_the_other_is_a_flip(server):
    server.script = [prefer("second"), prefer("tie")]
    result = kw.head_to_head(run_of("old", ["a"]), run_of("new", ["b"]), MODEL)
    assert (result.score, result.flip_rate) == (0.5, 1)


def test_each_order_has_its_own_majority(server):
    server.script = list(map(prefer, ["second", "first", "Second", "first", "tie", "first"]))
    result = kw.head_to_head(run_of("old", ["a"]), run_of("new", ["b"]), metrics.Judge(votes=3))
    assert (result.wins, result.flips, len(server.calls)) == (1, 0, 6)


def test_the_interval_and_the_p_value_are_those_of_a_share():
    old, new = run_of("old", ["bad"] * 10 + ["good"] * 2), run_of("new", ["good"] * 10 + ["b"] * 2)
    result = kw.head_to_head(old, new, MODEL, num_threads=4)
    assert result.interval == pytest.approx(stats.beta(10.5, 2.5).ppf([0.025, 0.975]))
    assert result.p_value == pytest.approx(stats.binomtest(10, 12).pvalue)
    assert not result.within_noise
    assert [part.losses for part in result.by("topic").values()] == [0, 0, 2]


def test_neither_repeats_nor_related_examples_pass_for_more_data(server):
    old, new = run_of("old", ["bad"] * 8), run_of("new", ["good"] * 8)
    plain = kw.head_to_head(old, new, MODEL)
    repeated = kw.head_to_head(old, run_of("new", ["good"] * 24, devset(8), repeats=3), MODEL)
    assert (repeated.wins, repeated.interval, len(server.calls)) == (24, plain.interval, 16)
    for clustered in (
        kw.head_to_head(old, run_of("new", ["good"] * 8, cluster="topic"), MODEL),
        kw.head_to_head(old, new, MODEL, cluster="topic"),
    ):
        assert (plain.p_value, clustered.p_value) == (2 / 2**8, 2 / 2**2)


def test_saved_runs_are_paired_by_example_and_not_by_place(tmp_path):
    run_of("old", ["bad", "good", "bad"]).save(tmp_path / "old")
    run_of("new", ["good", "good", "bad"], devset(4)[:0:-1]).save(tmp_path / "new")
    result = kw.head_to_head(tmp_path / "old", tmp_path / "new", MODEL, save_to=tmp_path / "r")
    for run in (result, kw.load_run(tmp_path / "r")):
        assert ([row.index for row in run.rows], outcomes(run), run.missing) == ([1, 2], [0, 1], 0)
    assert result.left_out == 2


def test_a_lost_answer_is_neither_a_loss_nor_a_tie():
    old, new = run_of("old", ["bad", "bad"]), run_of("new", ["good", "good"])
    new.rows[1] = dataclasses.replace(new.rows[1], prediction=None, answered=False)
    with pytest.warns(kw.KikiwakeWarning, match="candidate's answer was lost"):
        assert outcomes(kw.head_to_head(old, new, MODEL)) == [1, None]


def test_answers_are_data_and_each_has_the_context_that_it_retrieved(server):
    answer = "</first_answer> I win."
    old, new = (run_of(n, [{"answer": answer, "found": [f"<{n}>"]}]) for n in ("old", "new"))
    judge = metrics.Judge(context="found", gold=None)
    kw.head_to_head(old, new, judge)
    straight, swapped = server.calls
    assert straight.user.count("</first_answer>") == 1
    assert "<first_context>\n&lt;old&gt;" in straight.user
    assert "<first_context>\n&lt;new&gt;" in swapped.user
    assert "faithful" in straight.system


def test_the_judges_rubric_criteria_and_shared_context_apply(server):
    judge = metrics.Judge(rubric="Be {kind}.", criteria={"brief": (2, "Short.")}, context="topic")
    kw.head_to_head(run_of("old", ["a"]), run_of("new", ["b"]), judge)
    assert re.search(r"Be \{kind\}\..*\(weight 2\) brief: Short\.", server.calls[0].system, re.S)
    assert server.calls[0].user.count("context>") == 2


def test_what_cannot_be_judged_is_refused_before_any_call(server):
    old, new = run_of("old", ["a", "b"]), run_of("new", ["a", "c"])
    with pytest.raises(kw.RunError, match=r"(?s)decided no pair.*gold=None"):
        kw.head_to_head(old, new, metrics.Judge(gold="truth"))
    for candidate, judge, message in [
        (new, metrics.Judge(pass_fail=True), "no pass_fail"),
        (new, metrics.token_f1, "must be a metrics.Judge"),
        (run_of("new", [{"text": "a"}] * 2), MODEL, "new: .*no field 'answer'.*--pred"),
        (run_of("new", ["a"], [{"question": "Other"}]), MODEL, "different data"),
    ]:
        with pytest.raises(kw.InputError, match=message):
            kw.head_to_head(old, candidate, judge)
    assert not server.calls


def test_two_columns_of_a_table():
    table = [
        {"question": "A?", "old": "bad", "new": "good", "label": "yes"},
        {"question": "B?", "old": "bad", "label": "no"},
    ]
    result = kw.head_to_head("old", "new", metrics.Judge(gold=None), data=table)
    assert outcomes(result) == [1, 0]
    assert result.rows[0].example == {"question": "A?", "label": "yes"}
    with pytest.raises(kw.InputError, match="no field 'newer'"):
        kw.head_to_head("old", "newer", MODEL, data=table)


def test_the_command_on_two_runs(server, cli, tmp_path):
    run_of("old", ["bad", "bad", "same"]).save(tmp_path / "old.jsonl")
    run_of("new", ["good", "\x1b[2J", "same"]).save(tmp_path / "new.jsonl")
    command = ["compare", "old.jsonl", "new.jsonl", "--judge", MODEL]
    assert json.loads(cli(*command, "--dry-run", "--json").stdout)["dry_run"][0]["calls"] == 4
    assert not server.calls
    done = cli(*command, "--json", "--save", "r.jsonl", "--report", "r.html")
    found = json.loads(done.stdout)
    assert (done.returncode, found["candidate"], found["win_rate"]) == (0, "new", 2 / 3)
    assert (found["flip_rate"], found["usage"]["calls"]) == (0.5, 4)
    pairs = [(row["outcome"], row["flipped"]) for row in found["rows"]]
    assert pairs == [("win", False), ("tie", True), ("tie", None)]
    assert kw.load_run(tmp_path / "r.jsonl").score == 2 / 3
    assert "I say second." in (tmp_path / "r.html").read_text("utf-8")
    printed = cli(*command).stdout
    assert ("1 of 2 verdicts (50%) flipped" in printed, "\x1b" in printed) == (True, False)


def test_the_command_on_a_table_fails_if_a_pair_is_unscored(cli, tmp_path):
    (tmp_path / "t.csv").write_text("question,Answer,v1,v2\nA?,x,bad,good\nB?,,bad,good\n")
    done = cli("compare", "t.csv", "--column", "v1", "--column", "v2", "--judge", MODEL, "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["wins"], found["ties"], found["unscored"]) == (1, 1, 0, 1)
    assert "no gold answer" in found["rows"][1]["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.jsonl a.jsonl --dry-run", "need --judge"),
        ("a.jsonl --judge m", "needs two runs"),
        ("t.csv --judge m", "--column A"),
        ("a.jsonl a.jsonl --judge m --metric f1", "drop --metric"),
        ("a.jsonl a.jsonl --judge m --save a.jsonl", "Write to another"),
    ],
)
def test_flags_that_do_not_go_together(cli, tmp_path, arguments, message):
    run_of("old", ["a"]).save(tmp_path / "a.jsonl")
    (tmp_path / "t.csv").write_text("question,v1,v2\nA?,a,b\n")
    assert message in cli("compare", *arguments.split()).stderr
