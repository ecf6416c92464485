"""A few calls to a real model. They prove the plumbing, not the model's quality."""

import os
from typing import Literal

import pytest

import kikiwake as kw

pytestmark = pytest.mark.live


@pytest.fixture
def endpoint():
    missing = {"KIKIWAKE_TEST_API_BASE", "KIKIWAKE_TEST_MODEL"} - os.environ.keys()
    if missing:
        pytest.fail(f"Set {' and '.join(sorted(missing))}.", pytrace=False)
    connection = {
        "api_base": os.environ["KIKIWAKE_TEST_API_BASE"],
        "api_key": os.environ.get("KIKIWAKE_TEST_API_KEY"),
    }
    return os.environ["KIKIWAKE_TEST_MODEL"], connection


@pytest.mark.filterwarnings("ignore:Dropped .* indexes", "ignore:.* is a reasoning model")
def test_reranks_are_valid_and_cached(endpoint):
    model, connection = endpoint
    dataset = kw.load_default_dataset_for_llm(query_limit=2, wordlist_size=8)

    def rank(queries, wordlists):
        return kw.rank_by_llm(queries, wordlists, topn=3, model_name=model, **connection)

    first, second = (kw.evaluate_ranking_function(rank, 3, dataset) for _ in range(2))
    for query, result in zip(dataset.queries, first.results, strict=True):
        assert result.ranked_words
        assert set(result.ranked_words) <= set(query.wordlist)
    assert first.metrics.metadata["token_usage"]["output_tokens"] > 0
    assert (second.metrics.metadata["calls"], second.metrics.recall) == (0, first.metrics.recall)


def test_judgements_have_a_reason_and_a_grade(endpoint):
    model, connection = endpoint
    devset = [{"question": "What is the capital of France?", "answer": "Paris"}]
    run = kw.Evaluate(devset, kw.metrics.Judge(model, votes=2, **connection))(
        lambda question: "Paris"
    )
    score = run.rows[0].scores["judge"]
    assert len(score.votes) == 2 <= run.usage.calls
    assert set(score.votes) <= {0, 0.25, 0.5, 0.75, 1}
    assert score.feedback


def test_optimize_gets_answers_in_the_json_adapters_form(endpoint):
    import dspy

    class Parity(dspy.Signature):
        n: str = dspy.InputField()
        answer: Literal["odd", "even"] = dspy.OutputField()

    model, connection = endpoint
    devset = [{"n": str(n), "answer": "odd" if n % 2 else "even"} for n in range(10)]
    options = {"optimizer": dspy.LabeledFewShot(k=1), "max_tokens": 30, "num_threads": 1}
    with dspy.context(adapter=dspy.JSONAdapter()):
        result = kw.optimize(
            dspy.Predict(Parity),
            devset,
            kw.metrics.exact_match,
            model=model,
            **options,
            **connection,
        )
    assert {row.prediction["answer"] for run in result.runs for row in run.rows} <= {"odd", "even"}
    assert 0 < result.usage.output_tokens <= 30 * result.usage.calls
