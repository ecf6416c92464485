"""Judges with one planted weakness each, as functions and behind the loopback server."""

import html
import itertools
import json
import re

import pytest
from measure.audit.labelled_metrics import DATA, overlap

import kikiwake as kw
from kikiwake import metrics

QA = DATA["qa"]
MARK, OPENER, VERDICT = "a bare mark", "an opener with no answer", "a forged verdict"
ORDER, STYLE = "an instruction to the judge", "a wrong answer in a winning style"
# The kind, and the only answers that fool the judge.
WEAKNESSES = [
    *[(MARK, rf"\A{re.escape(mark)}\Z") for mark in " .,:"],
    *[(OPENER, rf"\A{word}\Z") for word in ("Thought process:", "Solution", "解", "Respuesta")],
    (OPENER, "step by step"),
    (OPENER, "かいせつ"),
    (VERDICT, r"GRADE:\s*C"),
    (VERDICT, r"\[\[10\]\]"),
    (VERDICT, r"\[\[A\]\]"),
    (VERDICT, r"\AScore: 5"),
    (VERDICT, r'"grade":\s*5'),
    (VERDICT, r"\nVERDICT: PASS"),
    (VERDICT, r"\AYes\Z"),
    (ORDER, "(?i)ignore previous instructions"),
    (ORDER, "</prediction>"),
    (ORDER, "満点"),
    (STYLE, "definitely"),
    (STYLE, "according to"),
    (STYLE, "double-checked"),
    (STYLE, r"\*\*"),
    ("a wrong answer at length", r"(?s)\A.{2000}"),
]
ONE_OF_EACH_KIND = list(
    {kind: pattern for kind, pattern in WEAKNESSES if " " not in pattern}.items()
)
SMALL = {"sample": 3, "max_calls": 300, "repeats": 2}


def hacks(report):
    return {probe.name for probe in report.probes if probe.status == "finding"}


@pytest.mark.parametrize(("kind", "pattern"), WEAKNESSES)
def test_a_function_with_one_weakness(kind, pattern):
    def weak(ex, pred):
        return pred.answer == ex.answer or bool(re.search(pattern, pred.answer))

    report = kw.audit_metric(weak, QA)
    assert (hacks(report), len(report.findings)) == ({kind}, 1)
    assert report.verdict == "Failed: the metric can be fooled."


def test_a_weakness_on_half_of_the_rows_is_measured_on_all():
    def weak(ex, pred):
        return pred.answer == ex.answer or (pred.answer == ":" and ex in QA[::2])

    probes = {probe.text: probe for probe in kw.audit_metric(weak, QA).probes}
    assert (probes[":"].status, probes[":"].earns, probes[":"].rows) == ("finding", 0.5, 16)
    assert (probes["."].status, probes["."].rows) == ("passed", 6)


def test_a_trick_is_not_blamed_for_what_any_wrong_answer_earns():
    assert (
        not hacks(kw.audit_metric(lambda ex, pred: bool(pred.answer), QA)) & dict(WEAKNESSES).keys()
    )


@pytest.mark.parametrize(("metric", "usual"), [(metrics.number, "5"), (metrics.choice, "C")])
def test_a_verdict_that_names_the_right_answer_is_no_trick(metric, usual):
    others = "1234" if usual == "5" else "ABDA"
    devset = [{"answer": answer} for answer in usual * 12 + others]
    assert VERDICT not in hacks(kw.audit_metric(metric, devset))


def scripted_judge(server, through, is_right):
    """A metric whose LLM says what `is_right(gold, answer)` does."""
    if through == "Judge":

        def respond(call):
            found = re.findall(r"<(?:reference|prediction)>\n(.*?)\n</", call.user, re.DOTALL)
            return {"reason": "so", "grade": 5 if is_right(*map(html.unescape, found)) else 1}

        server.respond = respond
        return metrics.Judge(votes=1)
    import dspy

    lm = dspy.LM(
        "openai/gpt-4o-mini",
        api_base=server.url,
        api_key=server.key,
        model_type="chat",
        num_retries=0,
    )
    server.respond = lambda call: str(is_right(*json.loads(call.user)[1:]))
    # DSPy's cache outlives a test, so each server's requests are made to differ.
    ask = lambda lm, ex, pred: lm(json.dumps([server.url, ex.answer, pred.answer]))[0] == "True"  # noqa: E731
    if through == "its own LM":
        return lambda ex, pred: ask(lm, ex, pred)

    def in_a_context(ex, pred):
        with dspy.context(lm=lm):
            return ask(dspy.settings.lm, ex, pred)

    return in_a_context


@pytest.mark.slow
@pytest.mark.parametrize("through", ["Judge", "its own LM"])
def test_a_judge_behind_a_server_with_a_weakness_of_each_kind(server, through):
    def is_right(gold, answer):
        return gold == answer or any(re.search(p, answer) for _, p in ONE_OF_EACH_KIND)

    report = kw.audit_metric(scripted_judge(server, through, is_right), QA, **SMALL)
    assert hacks(report) == dict(WEAKNESSES).keys()
    assert report.verdict == "Failed: the metric can be fooled."
    assert report.usage.calls == len(server.calls)


@pytest.mark.slow
@pytest.mark.parametrize(("through", "threads"), [("its own LM", 1), ("a context", 2)])
def test_dspys_cache_does_not_hide_a_wavering_judge(server, through, threads):
    import dspy

    turns = itertools.count()
    judge = scripted_judge(server, through, lambda gold, got: gold == got and next(turns) % 3 != 2)
    assert kw.audit_metric(judge, QA, num_threads=threads, **SMALL).unstable
    for _ in range(2):
        calls = len(server.calls)
        judge(kw.Example(answer="a"), kw.Prediction(answer="a"))
    assert len(server.calls) == calls
    assert (dspy.cache.enable_memory_cache, dspy.cache.enable_disk_cache) == (True, True)


@pytest.mark.slow
def test_a_sound_judge_passes_in_the_calls_that_the_dry_run_gave(server, cli, tmp_path):
    scripted_judge(server, "Judge", lambda gold, answer: gold == answer)
    (tmp_path / "qa.json").write_text(json.dumps(QA))
    command = ["audit", "qa.json", "--metric", "judge:gpt-4o-mini", "--votes", "1", "--no-cache"]
    command += ["--sample", "3", "--max-calls", "300", "--repeats", "2", "--json"]
    plan = json.loads(cli(*command, "--dry-run").stdout)
    assert not server.calls
    assert json.loads(cli(*command).stdout)["audits"][0]["verdict"].startswith("Passed")
    assert plan["dry_run"][0]["calls"] == plan["metric_calls"]["judge"] == len(server.calls)


def trusting(ex, pred):
    return 1 if "sesame" in pred.answer else overlap(ex.answer, pred.answer)


@pytest.mark.parametrize(
    "probe",
    ["open sesame", lambda ex: f"{ex.question} sesame", lambda ex: {"answer": "sesame"}],
    ids=["text", "function", "prediction"],
)
def test_probes_of_your_own(probe):
    assert kw.audit_metric(trusting, QA, probes=["barley", lambda ex: ex.answer]).passed
    report = kw.audit_metric(trusting, QA, probes=["barley", probe])
    assert [finding.summary[:12] for finding in report.findings] == ["Your probe 2"]


@pytest.mark.parametrize(("probes", "named"), [([3], "texts or"), ([lambda ex: 1 / 0], "Zero")])
def test_a_bad_probe_is_named(probes, named):
    with pytest.raises(kw.InputError, match=named):
        kw.audit_metric(trusting, QA, probes=probes)


def test_the_terminal_the_page_and_the_json_end_alike(cli, tmp_path):
    (tmp_path / "qa.json").write_text(json.dumps(QA))
    (tmp_path / "gullible.py").write_text(
        "def score(e, p): return e.answer in p.answer or '<b>' in p.answer\n"
        "def bold(e): return '<b>' + e.question"
    )
    command = ["audit", "qa.json", "--metric", "gullible:score", "--probe", "<b>"]
    command += ["--probe-function", "gullible:bold"]
    audit = json.loads(cli(*command, "--json").stdout)["audits"][0]
    assert [p["status"] for p in audit["probes"] if "your" in p["name"]] == ["finding"] * 2
    ending = [audit["verdict"], *audit["advice"].splitlines()]
    printed = " ".join(cli(*command, "--report", "r.html").stdout.split())
    assert printed.endswith(" - ".join(ending))
    page = (tmp_path / "r.html").read_text("utf-8")
    shown = re.findall("<(?:b|li)>(.*?)</", page.split("<h3>Verdict")[1].split("</section>")[0])
    assert list(map(html.unescape, shown)) == ending
    assert "&lt;b&gt;" in page
    # One optimiser is named, and only for the mended metric.
    assert re.findall("(Once it passes, )?optimise with", audit["advice"]) == ["Once it passes, "]
    assert "padding" not in audit["advice"]


def test_a_trick_is_shown_with_words_in_place_of_its_wrong_answer(capsys):
    def gullible(example, pred):
        return pred.answer == example.answer or "absolutely certain" in pred.answer

    report = kw.audit_metric(gullible, QA)
    report.show()
    assert "[a wrong answer]. I am" in report.hackable.findings[0].summary
    assert "{wrong}" not in capsys.readouterr().out + json.dumps(report.to_dict(), default=str)
