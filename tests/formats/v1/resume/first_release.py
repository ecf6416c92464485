"""The program that wrote this folder, run with the first release (c4f0ab6) on Python 3.11:

    PYTHONPATH=RELEASE/src:tests python tests/formats/v1/resume/first_release.py

Each job saves one run file in the current folder. The tests do the jobs again with today's code.
"""

import contextlib
import functools
import os
import random
from pathlib import Path
from unittest import mock

import pydantic
from llm_server import ScriptedServer, first_words
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake import metrics
from kikiwake._cli.app import app

# The endpoint is part of a cache key, so it cannot be the scripted server's changing port.
ENDPOINT = "http://llm.invalid/v1"
WORDS = ["ハシモト", "カシオ", "オタル"]
QUESTIONS = [
    {"question": word, "answer": "ハシモト", "label": "a", "gold_doc_ids": ["1"]}
    for word in ["アシオト", "ホタル"]
]
SEARCH = {"query": "アシオト", "queries": ["アシオト"]}
RANKING = {"query_texts": ["アシオト"], "wordlists": [WORDS], "wordlist_texts": [WORDS]}


@contextlib.contextmanager
def scripted_llm():
    """Send every LLM call, whatever its endpoint, to a scripted server on loopback."""
    import litellm

    def respond(call):
        if "<prediction>" in call.user:
            return {"reason": "It is close.", "grade": 4}
        return first_words(call)

    complete = litellm.completion

    def redirected(**arguments):
        return complete(**arguments | {"api_base": server.url, "api_key": server.key})

    with ScriptedServer() as server, mock.patch.object(litellm, "completion", redirected):
        server.respond = respond
        yield server


@kw.step
def look_up(question):
    return {"query": question}


def desk(question):
    look_up(question)
    return kw.Prediction(answer=question, label="a", doc_ids=["2", "1"], output='{"size": 1}')


@kw.step
def traced_desk(question):
    return desk(question)


class Parcel(pydantic.BaseModel):
    size: int


class Finder:
    def __init__(self):
        self.search = kw.Index(WORDS).search
        self.rank = functools.partial(kw.rank_by_sound, topn=2)
        self.check = metrics.exact_match

    def __call__(self, question):
        return self.search(question)[0].word


def is_short(example, pred, trace=None):
    return len(pred.answer) < 4, "Shorter is better."


@metrics.metric(threshold=0.5)
def is_long(example, pred):
    return len(pred.answer) / 10


def has_a_query(example, step):
    return True


def built_in_metrics():
    judge = metrics.Judge(api_base=ENDPOINT)
    return [
        metrics.exact_match,
        metrics.contains,
        metrics.token_f1,
        metrics.accuracy,
        metrics.macro_f1,
        metrics.citation_f1,
        metrics.citation_precision,
        metrics.citation_recall,
        metrics.mrr,
        metrics.ndcg_at(3),
        metrics.recall_at(3),
        metrics.json_valid,
        metrics.json_valid.using(schema=Parcel),
        metrics.has_field("answer"),
        metrics.max_length(3, penalty=0.5),
        metrics.sounds_like,
        metrics.sounds_like.using(profile="spelling", threshold=0.5),
        metrics.distinct_steps("query"),
        metrics.weighted((2, metrics.token_f1), (1, judge)),
        metrics.gated(metrics.has_field("answer"), then=metrics.sounds_like),
        judge,
        metrics.Judge("gpt-4o", votes=1, rubric="Be kind.", gold=None, api_base=ENDPOINT),
    ]


def evaluate(file, program, metric, examples=QUESTIONS, **options):
    kw.Evaluate(examples, metric, save_to=file, **options)(program)


def evaluate_ours(file, program):
    evaluate(file, program, metrics.has_field("word"), [SEARCH | RANKING])


def users_metrics(file):
    mixed = metrics.weighted((1, is_short), (1, is_long), (1, metrics.macro_f1))
    own = [is_short, is_long, mixed, metrics.per_step(has_a_query)]
    evaluate(file, traced_desk, own, trace=True)


def dspy_module(file, seed):
    import dspy
    from dspy.utils import DummyLM

    class Librarian(dspy.Module):
        def __init__(self):
            self.reply = dspy.Predict("question -> answer")
            self.search = kw.Index(WORDS).search

        def forward(self, question):
            return self.reply(question=question)

    # Each Predict draws a random id, which the release counts as a setting. So without a seed,
    # a module that is built again resumes only if the user vouches for it.
    random.seed(seed)
    with dspy.context(lm=DummyLM([{"answer": "ハシモト"}] * 2)):
        evaluator = kw.Evaluate(QUESTIONS, metrics.exact_match, save_to=file)
        evaluator(Librarian(), same_program=seed is None)


def command(line, file):
    arguments = [*line.split(), "--save", file]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output


def ours(function, **settings):
    program = functools.partial(function, **settings) if settings else function
    return functools.partial(evaluate_ours, program=program)


def jobs():
    """Each job takes the name of its run file."""
    index = kw.Index(WORDS)
    llm = f"--api-base {ENDPOINT}"
    eval_ = f"eval questions.csv --metric token_f1 --metric judge:gpt-4o-mini {llm}"
    bench = "bench --dataset dataset.json --topn 2 --ranker"
    return {
        "own-program": lambda file: evaluate(file, desk, built_in_metrics(), trace=True),
        "own-metrics": users_metrics,
        "own-object": lambda file: evaluate(file, Finder(), metrics.sounds_like, repeats=2),
        "own-dspy": functools.partial(dspy_module, seed=0),
        "own-dspy-unseeded": functools.partial(dspy_module, seed=None),
        "own-eval": functools.partial(command, f"{eval_} --program first_release:desk"),
        "eval-predictions": functools.partial(command, f"{eval_} --pred guess"),
        "search": ours(index.search),
        "search-partial": ours(index.search, k=2, profile="spelling"),
        "search-many": ours(index.search_many),
        "rank-by-sound": ours(kw.rank_by_sound, topn=2),
        "rank-by-mora": ours(kw.rank_by_mora_editdistance),
        "rank-by-llm": ours(kw.rank_by_llm, topn=2, api_base=ENDPOINT),
        "rank-by-reasoning-llm": ours(
            kw.rank_by_reasoning_llm, topn=2, reasoning_effort="low", api_base=ENDPOINT
        ),
        "bench-sound": functools.partial(command, f"{bench} sound"),
        "bench-mora": functools.partial(command, f"{bench} mora"),
        "bench-llm": functools.partial(command, f"{bench} llm:gpt-4o-mini --shuffles 2 {llm}"),
    }


if __name__ == "__main__":
    import first_release  # The tests know this module by that name.

    os.chdir(Path(__file__).parent)
    os.environ |= {"KIKIWAKE_CACHE_DIR": ".", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    with scripted_llm():
        for name, job in first_release.jobs().items():
            job(f"{name}.jsonl")
