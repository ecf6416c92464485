"""The real optimisers, against a server that answers well only when the prompt has learnt to."""

import dataclasses
import json
import re
import sys

import pytest
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._base.errors import MissingExtraError
from kikiwake._cli.app import app

HINT = "Prefer the longest word."
QUERIES = [f"{a}{b}カ" for a in "アイウエオ" for b in "サタナマ"]
WORDS = [
    *(f"{query}ン" for query in QUERIES),
    *(f"{a}{b}" for a in "カキクケコ" for b in "ラリルレロ"),
]
PROGRAM = "import dspy\nqa = dspy.Predict('question -> answer')\n"


def everything(call):
    return "\n".join(message["content"] for message in call.body["messages"])


def respond(call):
    """One question in four is easy. The hint, or a worked example, makes the rest so."""
    if "new_instruction" in call.system:
        return {"new_instruction": f"Answer with care. {HINT}"}
    if "Query:" in call.user and "How many" in call.user:
        learnt = HINT in call.system or re.search(r"Query: ..カ\n", call.system)
        right = call.words.index(f"{call.query}ン")
        wrong = [at for at in range(len(call.words)) if at != right]
        knows = learnt or call.query[1] == "サ"
        return {"reranked": ([right, *wrong] if knows else wrong)[: call.topn]}
    if "<answer>" in call.system and "proposed_instruction" not in call.system:
        number = int(re.findall(r"q(\d+)", call.user)[-1])
        learnt = HINT in call.system or len(call.body["messages"]) > 2
        return f"<answer>{f'it is a{number}' if learnt or number % 4 == 0 else 'unsure'}</answer>"
    fields = re.findall(
        r"`(\w+)`", call.system.split("output fields are:")[1].split("All inter")[0]
    )
    return "".join(f"<{name}>Answer with care. {HINT}</{name}>" for name in fields)


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    server.respond = respond
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delitem(sys.modules, "my_program", raising=False)
    queries = [{"query": query, "positive": [f"{query}ン"]} for query in QUERIES]
    (tmp_path / "d.json").write_text(json.dumps({"queries": queries, "words": WORDS}))
    rows = "".join(f"q{n},it is a{n}\n" for n in range(20))
    (tmp_path / "qa.csv").write_text(f"Question,Answer\n{rows}")
    (tmp_path / "my_program.py").write_text(PROGRAM)

    def run(command):
        result = CliRunner().invoke(app, f"{command} --json".split(), catch_exceptions=False)
        return json.loads(result.stdout)

    return run


RERANKER = "optimize d.json --model gpt-4o-mini --topn 3 --out best.json"
OWN = "optimize qa.csv --program my_program:qa --model gpt-4o-mini --out best.json"


@pytest.mark.parametrize("optimizer", ["bootstrap", "mipro", "gepa"])
def test_the_saved_prompt_gives_the_figure_reported(run, server, tmp_path, optimizer):
    result = run(f"{RERANKER} --optimizer {optimizer} --save kept")
    assert result["before"] < 0.6 < result["after"] == 1
    assert result["usage"]["calls"] == len(server.calls)
    assert result["optimizer_errors"] == 0

    tested = [q["query"] for q in json.loads((tmp_path / "kept/test.json").read_bytes())["queries"]]
    searching = server.calls[: -2 * len(tested)]
    assert not any(f"{query}\n" in everything(c) for c in searching for query in tested)
    if optimizer == "gepa":
        reflection = next(call.user for call in server.calls if "new_instruction" in call.system)
        assert re.search(
            r"Missed (.)(.)カン, which aligns with the query as \1 \2 カ _→ン", reflection
        )

    bench = "bench --ranker llm:gpt-4o-mini --protocol candidates --topn 3 --prompt best.json"
    (again,) = run(f"{bench} --dataset kept/test.json --no-cache")["rankers"]
    assert (again["recall"], again["in_sample"]) == (result["after"], False)
    assert run(f"{bench} --dataset d.json")["rankers"][0]["in_sample"]
    ranked = kw.rank_by_llm(["オマカ"], [WORDS], topn=1, prompt="best.json").ranked_wordlists
    assert ranked == [["オマカン"]]


@pytest.mark.parametrize("optimizer", ["bootstrap", "mipro", "gepa"])
def test_a_users_module_improves_and_a_rerun_is_free(run, server, optimizer):
    import dspy

    result = run(f"{OWN} --metric token_f1 --optimizer {optimizer}")
    assert result["before"] < 0.6 < result["after"] == 1
    assert result["usage"]["calls"] == len(server.calls)
    loaded = dspy.Predict("question -> answer")
    loaded.load("best.json")
    assert loaded.demos or HINT in loaded.signature.instructions
    assert run(f"{OWN} --metric token_f1 --optimizer {optimizer}")["usage"]["calls"] == 0


def test_auto_follows_the_audit(run, tmp_path):
    binary = "def same(example, pred, trace=None):\n    return example.answer == pred.answer\n"
    (tmp_path / "my_program.py").write_text(PROGRAM + binary)
    assert run(f"{OWN} --metric my_program:same")["optimizer"] == "BootstrapFewShot"


@pytest.mark.parametrize("command", [RERANKER, f"{OWN} --metric token_f1"])
def test_max_cost_stops_the_search_and_loses_no_reply(run, server, command):
    with pytest.raises(kw.RunError, match=r"max_cost of \$0.003 is spent .* unfinished"):
        run(f"{command} --max-cost 0.003 --threads 2")
    assert 15 <= len(server.calls) <= 16  # At $0.00021 a call, with two in flight.
    assert run(command)["after"] == 1
    bodies = [json.dumps(call.body) for call in server.calls]
    assert len(bodies) == len(set(bodies))


def test_a_hackable_metric_stops_a_strict_run_before_any_call(run, server):
    with pytest.warns(kw.KikiwakeWarning, match="audit of contains"), pytest.raises(kw.RunError):
        run(f"{OWN} --metric contains --strict")
    assert not server.calls


def test_a_missing_extra_is_named_before_any_call(run, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(MissingExtraError, match=r"optuna.*\.\[dspy\]"):
        run(f"{OWN} --metric judge:gpt-4o-mini")
    assert not server.calls


def test_reflections_that_fail_are_reported(run, server):
    server.respond = lambda call: "?" if "new_instruction" in call.system else respond(call)
    with pytest.warns(kw.KikiwakeWarning, match="GEPA went on past"):
        result = run(f"{RERANKER} --optimizer gepa --limit 10")
    assert result["after"] == result["before"]


OWN_LM = """
import concurrent.futures
import dspy

own = dspy.LM("openai/gpt-4o", model_type="chat", cache=False, num_retries=0)
qa = dspy.Predict("question -> answer")

def ask(predict, **inputs):
    with dspy.context(lm=own, callbacks=[]):
        return predict(**inputs)

class InContext(dspy.Module):
    def __init__(self):
        self.predict = dspy.Predict("question -> answer")

    def forward(self, question):
        return ask(self.predict, question=question)

class ByArgument(InContext):
    def forward(self, question):
        return self.predict(question=question, lm=own)

class InAThread(InContext):
    def forward(self, question):
        with concurrent.futures.ThreadPoolExecutor() as pool:
            return pool.submit(ask, self.predict, question=question).result()

def graded(example, pred, trace=None):
    return ask(dspy.Predict("question -> answer"), question="q4").answer == pred.answer
"""


@pytest.mark.parametrize(
    ("program", "metric"),
    [
        ("InContext", "token_f1"),
        ("ByArgument", "token_f1"),
        ("InAThread", "token_f1"),
        ("qa", "my_program:graded"),
    ],
)
def test_an_lm_that_the_budget_cannot_reach_is_refused_before_it_is_called(
    run, server, tmp_path, program, metric
):
    (tmp_path / "my_program.py").write_text(OWN_LM)
    with pytest.raises(kw.KikiwakeError, match="calls openai/gpt-4o through an LM of its own"):
        run(f"{OWN.replace(':qa', f':{program}')} --metric {metric} --max-cost 1")
    assert not server.calls
    assert sys.modules["my_program"].InContext()(question="q4").answer == "it is a4"


def test_without_a_budget_such_calls_are_counted(run, server, tmp_path):
    (tmp_path / "my_program.py").write_text(OWN_LM)
    with pytest.warns(kw.KikiwakeWarning, match="gpt-4o through an LM of its own"):
        result = run(f"{OWN.replace(':qa', ':InContext')} --metric token_f1 --optimizer bootstrap")
    assert result["usage"]["calls"] == len(server.calls)


ROWS = [{"question": f"q{n}", "answer": f"it is a{n}"} for n in range(20)]


@pytest.mark.parametrize("kind", ["dict", "dspy", "dataclass", "pandas"])
def test_a_module_is_optimised_from_python(run, server, kind):
    import dspy
    import pandas

    row = dataclasses.make_dataclass("Row", ["question", "answer"])
    devset = {
        "dict": ROWS,
        "dspy": [dspy.Example(**fields).with_inputs("question") for fields in ROWS],
        "dataclass": [row(**fields) for fields in ROWS],
        "pandas": pandas.DataFrame(ROWS),
    }[kind]
    module = dspy.Predict("question -> answer")
    result = kw.optimize(
        module, devset, kw.metrics.token_f1, model="gpt-4o-mini", optimizer="bootstrap", max_cost=1
    )
    assert result.test.before < 0.6 < result.test.after == 1
    assert (bool(result.program.demos), module.demos, dspy.settings.lm) == (True, [], None)
    assert result.usage.calls == len(server.calls)
    assert str(result.test) in str(result)
    assert run(f"{OWN} --metric token_f1 --optimizer bootstrap")["before"] == result.test.before


def test_an_error_rate_is_optimised_downwards(run):
    import dspy

    module = dspy.Predict("question -> answer")
    result = kw.optimize(module, ROWS, kw.metrics.wer, model="gpt-4o-mini", optimizer="bootstrap")
    assert (result.test.before > 0.5, result.test.after, result.kept_start) == (True, 0, False)
    assert result.audit.passed


def test_the_reranker_is_optimised_from_python(run):
    dataset = kw.load_phonetic_search_dataset("d.json")
    options = {"model": "gpt-4o-mini", "optimizer": "bootstrap", "topn": 3}
    result = kw.optimize(kw.rank_by_llm, dataset, kw.metrics.mrr, **options)
    assert (result.test.metric, result.test.after) == ("mrr", 1)
    assert result.program(["オマカ"], [WORDS]).ranked_wordlists[0][0] == "オマカン"


def test_the_rerankers_picks_are_shown_when_none_is_right(run, server):
    server.respond = lambda call: {"reranked": [call.words.index("カラ")]}
    result = run(f"{RERANKER} --optimizer bootstrap --limit 10 --max-tokens 30")
    assert '    wrote: "カラ"' in result["no_score"]
    assert {call.body["max_tokens"] for call in server.calls} == {30}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"optimizer": "sgd"}, "optimizer must be one of"),
        ({"shortlist": 5}, "an option of the reranker"),
        ({"epochs": 5}, "no argument 'epochs'"),
        ({"metric": None}, "needs a devset and a metric"),
        ({"out": "best.pkl"}, "must end with .json"),
        ({"program": len}, "not a DSPy module"),
        ({"program": kw.rank_by_llm}, "needs a PhoneticSearchDataset"),
    ],
)
def test_bad_arguments_are_named_before_any_call(server, options, named):
    import dspy

    usual = {"program": dspy.Predict("question -> answer"), "metric": kw.metrics.token_f1}
    with pytest.raises(kw.InputError, match=named):
        kw.optimize(devset=ROWS, model="gpt-4o-mini", **usual | options)
    assert not server.calls


def right_in_one_step(example, pred, trace=None):
    return trace is None or (len(trace) == 1 and pred.answer == example.answer)


@pytest.mark.parametrize(
    "metric",
    [
        kw.metrics.gated(kw.metrics.distinct_steps("answer"), then=kw.metrics.token_f1),
        right_in_one_step,
    ],
)
def test_a_trace_metric_is_audited_and_measured_on_the_programs_traces(run, metric):
    import dspy

    options = {"model": "gpt-4o-mini", "optimizer": "bootstrap", "strict": True}
    result = kw.optimize(dspy.Predict("question -> answer"), ROWS, metric, **options)
    assert (result.audit.hackable.status, result.test.after) == ("passed", 1)
    assert result.test.before < 0.6


def test_a_gold_answer_that_lacks_the_form_is_no_demo(run):
    import dspy

    def in_a_sentence(example, pred):
        return pred.answer == f"it is {example.answer}"

    rows = [{"question": f"q{n}", "answer": f"a{n}"} for n in range(20)]
    options = {"optimizer": "bootstrap", "strict": True, "answer_format": "it is {answer}"}
    module = dspy.Predict("question -> answer")
    demos = kw.optimize(module, rows, in_a_sentence, model="gpt-4o-mini", **options).program.demos
    assert {demo["answer"][:6] for demo in demos} == {"it is "}
