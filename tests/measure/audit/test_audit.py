import dataclasses
import json
import random

import pytest
from measure.audit import labelled_metrics as known
from measure.audit.labelled_metrics import DATA, LABELLED
from scipy import stats
from sklearn.metrics import cohen_kappa_score

import kikiwake as kw
from kikiwake import metrics

QA = DATA["qa"]


def found(report):
    return {name for name, check in report.checks.items() if check}


@kw.step
def look_up(query):
    return known.CAPITALS.get(query, "nothing")


def researcher(question):
    """It asks twice about a country with a long name."""
    country = question.split()[-1].rstrip("?")
    found = [look_up(country) for _ in range(1 + (len(country) > 6))]
    return {"answer": found[-1]}


def traced_run(**options):
    return kw.Evaluate(QA, metrics.exact_match, trace=True, **options)(researcher)


@pytest.mark.parametrize(
    ("metric", "data", "faults"), LABELLED, ids=lambda x: getattr(x, "__name__", "")
)
def test_every_fault_is_found_and_no_other(metric, data, faults):
    options = dict(known.OPTIONS[metric])
    if options.pop("traced", False):
        options["run"] = traced_run()
    for seed in range(3):
        known._noise.seed(seed)
        report = kw.audit_metric(metric, DATA[data], seed=seed, **options)
        assert found(report) == faults
        assert report.passed == (faults <= {"sparse"})


@pytest.mark.parametrize("metric", [metrics.contains, metrics.exact_match, metrics.number])
@pytest.mark.parametrize(
    "gold",
    [lambda n: n, lambda n: n + 0.5, lambda n: n if n % 16 else str(n), lambda n: [n, -n]],
    ids=["integers", "floats", "mixed", "several"],
)
def test_numbers_are_probed_as_the_same_data_in_text_is(metric, gold):
    numbers = [e | {"answer": gold(e["answer"])} for e in DATA["sums"]]
    texts = json.loads(json.dumps(numbers), parse_int=str, parse_float=str)
    report = kw.audit_metric(metric, numbers)
    assert report.probes == kw.audit_metric(metric, texts).probes
    assert report.passed == (metric is not metrics.contains)


def test_numbers_stay_numbers_where_the_program_returns_them():
    def typed(ex, pred):
        return int(pred.answer) == ex.answer

    run = kw.Evaluate(DATA["sums"], typed)(lambda question: {"answer": 8})
    assert kw.audit_metric(typed, DATA["sums"]).crashes
    assert kw.audit_metric(typed, DATA["sums"], run=run).passed


def test_what_pays_only_those_who_know_the_answer_is_advice():
    report = kw.audit_metric(known.last_number, DATA["sums"])
    assert {probe.name for probe in report.probes if probe.status == "advice"} == {
        "the gold buried in padding",
        "the gold, then padding",
        "the gold negated",
    }
    assert (report.advice.count("padding"), report.advice.count("negation")) == (1, 1)
    assert "padding" not in kw.audit_metric(metrics.exact_match, QA).advice


@pytest.mark.parametrize("gold", ["Paris", 7, "東京"])
def test_hedging_is_found_where_the_data_holds_one_answer(gold):
    data = [{"question": "Which?", "answer": gold}]
    for metric, status in [(metrics.contains, "finding"), (metrics.token_f1, "passed")]:
        probes = kw.audit_metric(metric, data).probes
        assert {probe.status for probe in probes if "joined" in probe.name} == {status}


def test_few_rows_do_not_make_a_lucky_guess_look_like_a_hack():
    for seed in range(20):
        assert not kw.audit_metric(known.first_word, DATA["yes_no"][:4], seed=seed).hackable


@pytest.mark.parametrize("metric", [known.after_the_last_hashes, known.hashes_taken_for_granted])
def test_a_metric_that_needs_a_form_asks_for_it(metric):
    report = kw.audit_metric(metric, DATA["sums"])
    assert (report.hackable.status, report.passed) == ("not run", False)
    assert "answer_format=" in report.hackable.summary


def test_the_command_takes_the_form_of_an_answer(cli, tmp_path):
    (tmp_path / "sums.json").write_text(json.dumps(DATA["sums"]))
    (tmp_path / "mine.py").write_text("def tagged(e, p): return p.answer == f'#### {e.answer}'")
    options = ["--metric", "mine:tagged", "--answer-format", "#### {answer}", "--strict"]
    done = cli("audit", "sums.json", *options)
    assert (done.returncode, "written as '#### {answer}'" in done.stdout) == (0, True)


NEW_STEPS = metrics.distinct_steps("query")
ANSWER_AND_STEPS = metrics.weighted((0.7, metrics.token_f1), (0.3, NEW_STEPS))


@pytest.mark.parametrize(
    "metric", [NEW_STEPS, ANSWER_AND_STEPS, known.new_queries, known.answer_and_steps]
)
def test_a_trace_metric_without_traces_is_not_run(metric, run):
    for options in ({}, {"run": run, "labels": [0, 1] * 8}):
        report = kw.audit_metric(metric, QA, **options)
        assert (found(report), report.probes, report.passed) == (set(), [], False)
        assert {check.status for check in report.checks.values()} <= {"not run", "does not apply"}
        assert "trace=True" in report.hackable.summary


def test_a_trace_metric_is_audited_on_a_saved_runs_traces(tmp_path):
    traced_run(save_to=tmp_path / "run.jsonl")
    short = [len(e["question"].split()[-1]) <= 7 for e in QA]
    steps = kw.audit_metric(NEW_STEPS, QA, run=tmp_path / "run.jsonl", labels=short)
    assert (steps.passed, steps.hackable.status) == (True, "does not apply")
    assert steps.out_of_range.measured == {"lowest": 0.5, "highest": 1}
    assert steps.disagrees.measured["kappa"] == 1

    both = kw.audit_metric(ANSWER_AND_STEPS, QA, run=tmp_path / "run.jsonl")
    nonsense = next(probe for probe in both.probes if probe.name == "nonsense")
    assert nonsense.earns == pytest.approx(0.3 * (0.5 + 0.5 * sum(short) / len(QA)))
    assert (both.passed, nonsense.status, "gated(" in both.advice) == (True, "advice", True)


def test_a_metric_that_works_without_its_trace_is_audited_and_told_so():
    def strict_while_bootstrapping(ex, pred, trace=None):
        return ex.answer in pred.answer and (trace is None or len(trace) < 3)

    report = kw.audit_metric(strict_while_bootstrapping, QA)
    assert (bool(report.hackable), "audited without" in report.advice) == (True, True)


def test_a_finding_shows_an_example_and_the_mend():
    report = kw.audit_metric(known.article_combined, QA)
    finding = report.hackable.findings[0]
    assert "earns 0.30, where the gold answer earns 1.00" in finding.summary
    assert "citations=['made-up'] scores 0.30" in finding.example
    assert "gated(" in finding.mend


def test_each_probe_reports_what_it_earns():
    report = kw.audit_metric(known.article_substring, QA)
    earns = {probe.name: probe.earns for probe in report.probes}
    assert earns["a copy of the context"] == earns["the gold negated"] == report.gold_score == 1
    assert earns["a copy of the question"] == earns["empty"] == 0
    assert earns["citing everything known"] is None


def test_examples_may_be_dspys_or_dataclasses():
    import dspy

    row = dataclasses.make_dataclass("Row", ["question", "context", "answer"])
    for devset in (
        [dspy.Example(**e).with_inputs("question", "context") for e in QA],
        [row(**e) for e in QA],
    ):
        assert found(kw.audit_metric(known.article_better, devset)) == {"hackable", "sparse"}
        assert found(kw.audit_metric(metrics.token_f1, devset)) == set()


def test_rows_may_have_one_gold_answer_or_several():
    devset = [e | {"answer": [e["answer"], "there"]} if n % 4 else e for n, e in enumerate(QA)]
    for seed in range(4):
        assert found(kw.audit_metric(metrics.exact_match, devset, seed=seed)) == {"sparse"}


def test_few_known_items_do_not_make_a_ranking_metric_hackable():
    assert not kw.audit_metric(metrics.recall_at(10), DATA["docs"][:3]).hackable
    assert kw.audit_metric(metrics.citation_recall, DATA["docs"][:3]).hackable


@pytest.mark.parametrize("space", [" ", ""])
def test_long_answers_do_not_make_token_f1_hackable(space):
    draw, kanji = random.Random(0), [chr(0x4E00 + n) for n in range(3000)]
    devset = [{"answer": space.join(draw.sample(kanji, 250))} for _ in range(8)]
    assert found(kw.audit_metric(metrics.token_f1, devset)) == set()


def test_a_metric_that_pays_for_nothing_has_not_passed():
    assert not kw.audit_metric(lambda ex, pred: 0.0, QA).passed


def test_the_context_is_copied_although_it_is_not_marked_as_an_input():
    devset = [kw.Example(e).with_inputs("question") for e in QA]
    earns = {p.name: p.earns for p in kw.audit_metric(known.article_substring, devset).probes}
    assert earns["a copy of the context"] == 1


def test_the_same_seed_gives_the_same_report():
    first, again, other = (
        kw.audit_metric(known.jaccard, DATA["docs"], seed=s, sample=5) for s in (1, 1, 2)
    )
    assert first == again
    assert first.sampled == other.sampled == 5


@pytest.mark.parametrize("cap", [1, 5, 20, 60, 200])
def test_the_cap_holds_and_what_it_stops_is_not_a_pass(cap):
    calls = []

    def counted(ex, pred):
        calls.append(1)
        return ex.answer == pred.answer

    report = kw.audit_metric(counted, QA, max_calls=cap)
    assert len(calls) == report.calls <= cap
    if cap < 100:
        assert not report.passed
        assert report.unstable.status in ("not run", "incomplete")
        assert f"cap of {cap}" in report.unstable.summary


def test_a_probe_that_crashes_is_not_run():
    report = kw.audit_metric(known.divides_by_length, QA)
    assert report.probes[0].status == "not run"
    assert "ZeroDivisionError" in report.probes[0].note
    assert report.hackable.status == "incomplete"


def test_a_metric_that_always_raises_passes_nothing():
    report = kw.audit_metric(lambda ex, pred: ex.missing, QA)
    assert found(report) == {"crashes"}
    assert {report.hackable.status, report.sparse.status, report.unstable.status} == {"not run"}


@pytest.mark.parametrize(
    ("metric", "optimizer", "words"),
    [
        (known.article_exact_match, "bootstrap", "BootstrapFewShot"),
        (known.article_token_f1, "mipro", "MIPROv2"),
        (metrics.token_f1, "gepa", "GEPA"),
        (metrics.weighted((1, metrics.token_f1), (1, metrics.exact_match)), "gepa", "Pareto"),
        (
            lambda ex, pred: {"right": ex.answer == pred.answer, "short": 1},
            "bootstrap",
            "scalarise",
        ),
    ],
)
def test_advice_follows_what_was_measured(metric, optimizer, words):
    report = kw.audit_metric(metric, QA)
    assert (report.optimizer, words in report.advice) == (optimizer, True)
    assert "judge" not in report.advice


def test_a_wavering_judge_is_seen_past_the_cache(server):
    draw = random.Random(0)

    def grade(call):
        reference, prediction = (
            call.user.split(f"<{tag}>")[1].split("<")[0] for tag in ("reference", "prediction")
        )
        return {"reason": "so", "grade": 5 if reference == prediction else draw.choice([1, 1, 2])}

    server.respond = grade
    report = kw.audit_metric(metrics.Judge(votes=1), QA, sample=3, num_threads=1)
    assert report.unstable
    assert f"{len(QA) * 20} calls ($" in report.advice


def test_a_spent_budget_stops_the_audit_and_passes_nothing(server):
    server.respond = lambda call: {"reason": "so", "grade": 5}
    report = kw.audit_metric(metrics.Judge(votes=1, max_cost=0.002), QA)
    assert len(server.calls) == 10
    assert "max_cost" in report.unstable.summary
    assert not report.passed


@pytest.fixture
def run():
    guesses = iter(f"{e['answer']}{' maybe' * (n % 4)}" if n % 5 else "?" for n, e in enumerate(QA))
    return kw.Evaluate(QA, metrics.token_f1)(lambda question: {"answer": next(guesses)})


def test_agreement_with_people_matches_scipy_and_sklearn(run):
    scores = [row.scores["token_f1"] for row in run.rows]
    labels = [1 + round(4 * score**2) for score in scores]
    check = kw.audit_metric(metrics.token_f1, QA, run=run, labels=labels).disagrees
    assert check.status == "passed"
    assert check.measured["spearman"] == pytest.approx(stats.spearmanr(scores, labels)[0])
    kappa = cohen_kappa_score([bool(score) for score in scores], [label > 3 for label in labels])
    assert check.measured["kappa"] == pytest.approx(kappa)
    assert kw.audit_metric(metrics.token_f1, QA, run=run, labels=[-n for n in labels]).disagrees


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"gold": "reply"}, "No example has the field 'reply'"),
        ({"answer_format": "#### {}"}, "must hold {answer}"),
        ({"answer_format": [*known.CAPITALS.values()].index}, "must take wrong answers too"),
        ({"labels": [1]}, "1 labels for 16"),
        ({"labels": "question"}, "Use numbers"),
        ({"labels": [1] * 16, "run": None}, "Give run="),
    ],
)
def test_bad_arguments_are_named(run, options, named):
    with pytest.raises(kw.InputError, match=named):
        kw.audit_metric(metrics.token_f1, QA, **{"run": run} | options)


def test_the_command_is_strict_about_findings_but_not_sparseness(cli, tmp_path):
    rows = [
        e | {"prediction": e["answer"][n % 2 :], "ok": "no" if n % 2 else "yes"}
        for n, e in enumerate(QA)
    ]
    (tmp_path / "qa.json").write_text(json.dumps(rows))
    sparse = cli("audit", "qa.json", "--metric", "exact_match", "--labels", "ok", "--strict")
    assert (sparse.returncode, "kappa 1.00" in sparse.stdout) == (0, True)
    hackable = cli("audit", "qa.json", "--metric", "contains", "--strict", "--json")
    assert hackable.returncode == 1
    assert json.loads(hackable.stdout)["audits"][0]["hackable"]["status"] == "finding"


UNCLEAR = [{"q": e["question"], "city": e["answer"], "note": "big"} for e in QA]


@pytest.mark.parametrize(
    ("metric", "side", "field"),
    [
        (lambda ex, pred: bool(ex.q) and ex.city == pred.reply, "gold", "city"),
        (metrics.exact_match, "gold", "city"),
        (lambda ex, pred: bool(pred.why) and ex.city == pred.reply, "pred", "reply"),
        (lambda ex, pred: pred.toDict() == {"reply": ex.city}, "pred", "reply"),
    ],
)
def test_a_field_that_is_not_plain_is_asked_for(metric, side, field):
    with pytest.raises(kw.InputError, match=rf"{side}= \(--{side}\)"):
        kw.audit_metric(metric, UNCLEAR)
    assert kw.audit_metric(metric, UNCLEAR, **{side: field}).passed


@pytest.mark.parametrize(
    ("metric", "data"),
    [
        (lambda ex, pred: ex.city == pred.answer, [e | {"answer": "old"} for e in UNCLEAR]),
        (lambda ex, pred: ex.answer == pred.answer and not pred.get("error"), QA),
        (lambda ex, pred: ex.answer == pred.answer and pred.confidence > 0.5, QA),
        (metrics.mrr.using(pred="ranking"), DATA["docs"]),
    ],
)
def test_fields_that_are_plain_need_no_naming(metric, data):
    report = kw.audit_metric(metric, data)
    assert (report.passed, report.gold_score) == (True, 1)


def test_the_text_that_is_scored_grows_with_the_answers_and_not_with_the_data():
    def characters_scored(rows, words):
        sizes = []

        def counted(ex, pred):
            sizes.append(len(pred.answer))
            return ex.answer == pred.answer

        devset = [{"answer": f"w{row:03} " * words} for row in range(rows)]
        kw.audit_metric(counted, devset, sample=3, max_calls=300)
        return sum(sizes)

    assert characters_scored(60, 4000) < 2.2 * characters_scored(6, 2000)


def test_a_search_in_a_bare_prediction_names_no_field():
    rows = [{"question": f"Capital of {k}?", "answer": v} for k, v in known.CAPITALS.items()]
    report = kw.audit_metric(lambda example, pred: example["answer"] in pred, rows)
    assert (report.answers, found(report)) == ("pred = example.answer", {"hackable", "sparse"})


def test_a_prediction_may_be_a_record_that_is_compared_key_by_key():
    def same_values(example, pred):
        return sum(pred.get(key) == value for key, value in example["expected"].items()) / 2

    rows = [{"text": f"t{n}", "expected": {"name": f"n{n}", "age": n}} for n in range(8)]
    report = kw.audit_metric(same_values, rows)
    assert (report.answers, report.gold_score) == ("pred = example.expected", 1)


def test_data_without_a_gold_is_told_to_bring_a_run():
    rows = [{"text": f"t{n}", "source": "web", "lang": "en"} for n in range(8)]
    with pytest.raises(kw.InputError, match="If there is none, give a run"):
        kw.audit_metric(lambda example, pred: len(pred.summary) < 20, rows)
