"""No secret is written, all else is, and a masked value never earns a false score."""

import collections
import dataclasses
import json

import pytest

import kikiwake as kw
from kikiwake import metrics
from kikiwake._report.page import write_report

SECRET = "opensesame"


@dataclasses.dataclass
class Login:
    author: str
    password: str


class Client:
    def __init__(self):
        self.keyword, self.headers = "kept", {"Authorization": SECRET, "Accept": "text/html"}


@kw.step
def fetch(query, api_key=SECRET):
    return {"query": query}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def leaky(n):
    fetch(f"q{n}")
    if n == 2:
        raise ValueError(f"{SECRET} was refused")
    return {
        "answer": f"It is {SECRET}" if n else "x",
        "client": Client(),
        "login": Login("Soseki", SECRET),
        "ordered": collections.OrderedDict(api_key=SECRET),
        "raw": {"secret": SECRET.encode()},
        "doc_ids": ["a"],
    }


def test_nothing_that_is_written_holds_a_secret(tmp_path, path, capsys, caplog):
    devset = [
        {"n": n, "answer": "x", "gold_doc_ids": ["a"], "config": [{"api_key": SECRET}]}
        for n in range(3)
    ]
    evaluate = kw.Evaluate(
        devset,
        [metrics.exact_match, metrics.mrr],
        trace=True,
        display_table=True,
        provide_traceback=True,
        save_to=path,
        save_as_csv=tmp_path / "run.csv",
        save_as_json=tmp_path / "run.json",
    )
    with pytest.warns(kw.KikiwakeWarning) as warned:
        run = evaluate(leaky)
    run.to_trec(tmp_path / "a.run", tmp_path / "a.qrels")
    write_report(tmp_path / "r.html", [run], [kw.audit_metric(metrics.contains, devset, run=run)])
    with pytest.raises(AssertionError) as failed:
        run.require(at_least=1)
    shown = [capsys.readouterr().out, caplog.text, str(warned[0].message), str(failed.value)]
    files = [file.read_text() for file in tmp_path.iterdir()]
    for text in [*shown, *files, run.to_pandas().to_csv()]:
        assert SECRET not in text
        assert SECRET.encode().hex() not in text
    assert "Traceback" in caplog.text
    saved = kw.load_run(path).rows[0]
    assert (saved.prediction.login.author, saved.prediction.client.keyword) == ("Soseki", "kept")
    assert saved.prediction.client.headers == {"Authorization": "[hidden]", "Accept": "text/html"}
    assert saved.trace[0].inputs == {"query": "q0", "api_key": "[hidden]"}
    assert run.rows[0].prediction.login.password == SECRET


def swallowing(example, pred):
    try:
        return pred.login.password == SECRET
    except Exception:
        return False


@pytest.mark.parametrize(
    "metric",
    [
        lambda example, pred: pred.login.password == SECRET,
        lambda example, pred: isinstance(pred.raw["secret"], bytes),
        lambda example, pred: SECRET in str(pred),
        lambda example, pred: SECRET in json.dumps(pred.ordered),
        lambda example, pred, trace: trace[0].inputs.api_key == SECRET,
        swallowing,
        metrics.contains,
    ],
)
@pytest.mark.filterwarnings("ignore:.*could not be rebuilt")
def test_a_metric_that_reads_a_masked_value_gets_a_new_answer_or_gives_no_score(path, metric):
    evaluate = kw.Evaluate([{"n": 1, "answer": SECRET}], metric, trace=True, save_to=path)
    assert evaluate(leaky).score == 1
    kw.load_run(path).save(path)
    with pytest.raises(kw.RunError, match="masked secret"):
        kw.load_run(path).rescore(metric)
    again = evaluate(leaky, same_program=True)
    assert (again.score, again.reused) == (1, 0)
    assert again.require(no_worse_than=path).before == 1


def test_a_masked_value_that_no_metric_reads_does_not_stop_reuse(path):
    both = [metrics.distinct_steps("query"), lambda e, pred: pred.login.author == "Soseki"]
    evaluate = kw.Evaluate([{"n": 0, "api_key": SECRET}], both, trace=True, save_to=path)
    evaluate(leaky)
    again = evaluate(leaky, same_program=True)
    assert (again.reused, list(again.scores.values())) == (1, [1, 1])


def test_inputs_that_are_masked_alike_are_not_taken_for_the_same(path):
    for password, score in [("short", 0), ("rather long", 1)]:
        evaluate = kw.Evaluate([{"id": 1, "password": password}], lambda e, p: p, save_to=path)
        assert evaluate(lambda password: len(password) > 8, same_program=True).score == score


def test_an_error_does_not_echo_the_key_of_the_step_or_the_model_that_raised(server, path):
    import dspy
    from llm_server import Fail

    @kw.step
    def call(api_key):
        raise ValueError(f"Bad key {api_key}")

    server.respond = lambda _: Fail(401, "Bad key model-s-own-key")
    lm = dspy.LM("openai/m", "chat", api_base=server.url, api_key="model-s-own-key", num_retries=0)
    with pytest.warns(kw.KikiwakeWarning):
        kw.Evaluate([{"n": 0}, {"n": 1}], lambda e, p: 1, save_to=path)(
            lambda n: lm("Hello") if n else call(SECRET)
        )
    assert all("Bad key [hidden]" in row.error for row in kw.load_run(path).rows)


def test_labels_and_ids_that_are_masked_alike_do_not_pass_for_equal(path):
    devset = [{"n": 0, "label": "sk-aaaaaaaaa", "gold_doc_ids": ["sk-aaaaaaaaa"]}]
    run = kw.Evaluate(devset, [metrics.macro_f1, metrics.mrr], save_to=path)(
        lambda n: {"label": "sk-bbbbbbbbb", "doc_ids": ["sk-bbbbbbbbb"]}
    )
    assert (run.score, kw.load_run(path).scores) == (0, {"macro_f1": None, "mrr": 0})
    with pytest.raises(kw.InputError, match="holds a secret"):
        run.to_trec(path.with_name("a.run"), path.with_name("a.qrels"))


def test_a_metric_named_like_a_secret_keeps_its_score(path):
    kw.Evaluate([{"n": 1}], {"leaks_password": lambda e, p: 0.5}, save_to=path)(lambda n: n)
    assert kw.load_run(path).scores == {"leaks_password": 0.5}


@pytest.mark.parametrize(
    ("secret", "field"),
    [
        ("sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8t", "note"),
        ("Tr0ub4dor&Xyzzy3", "password"),
        ("9f8e7d6c5b4a39281706f5e4", "api_key"),
    ],
)
def test_feedback_keeps_no_piece_of_a_secret(tmp_path, secret, field):
    combined = metrics.weighted((1, metrics.token_f1), (1, metrics.exact_match))
    chosen = [metrics.exact_match, metrics.token_f1, combined]
    evaluate = kw.Evaluate([{"n": 0, field: secret, "answer": "Kyoto"}], chosen)
    run = evaluate(lambda n: f"Surely the thing that you were asking for is {secret}")
    run.save(tmp_path / "run.jsonl")
    run.to_csv(tmp_path / "run.csv")
    write_report(tmp_path / "run.html", [run])
    pieces = [secret[at : at + 5].lower() for at in range(3, len(secret) - 4)]
    for name in ("run.jsonl", "run.csv", "run.html"):
        written = (tmp_path / name).read_text("utf-8").lower()
        assert [piece for piece in pieces if piece in written] == []
        assert "missing: kyoto. not needed: surely, the, thing" in written
