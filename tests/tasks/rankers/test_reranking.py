import inspect
import json
import threading
import types

import pytest
from llm_server import Fail, Say, first_words
from soramimi_phonetic_search_dataset import llm_ranking, reasoning_llm_ranking

import kikiwake as kw
from kikiwake._tasks.rankers.llm import reranker

UPSTREAM = [llm_ranking.rank_by_llm, reasoning_llm_ranking.rank_by_reasoning_llm]
WORDS = ["アサ", "アシ", "アス"]


def by_ear(call):
    best = kw.rank_by_sound([call.query], [call.words], call.topn)[0]
    return {"reranked": [call.words.index(word) for word in best]}


@pytest.mark.parametrize("theirs", UPSTREAM)
def test_upstreams_arguments_prompt_and_metadata_keys(server, theirs):
    ours = getattr(kw, theirs.__name__)
    names = [list(inspect.signature(function).parameters) for function in (ours, theirs)]
    assert names[0][: len(names[1])] == names[1]
    common = {"topn": 2, "model_name": "gpt-4o-mini", "rerank_interval": 0}
    expected = theirs(["アカ"], [WORDS], **common)
    output = ours(["アカ"], [WORDS], prompt="upstream", **common)
    assert server.calls[0].body["messages"] == server.calls[1].body["messages"]
    assert output.ranked_wordlists == expected.ranked_wordlists
    for key in ("token_usage", "cost"):
        shared = {
            name: output.metrics_metadata[key][name] for name in expected.metrics_metadata[key]
        }
        assert shared == pytest.approx(expected.metrics_metadata[key])
    assert output.result_metadata[0]["reranked"] == [0, 1]
    assert (
        output.result_metadata[0]["prompt"]
        == output.metrics_metadata["prompt"]["name"]
        == "upstream"
    )


def test_pauses_fall_between_paid_batches_only_and_are_not_timed(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(reranker, "time", types.SimpleNamespace(sleep=pauses.append))
    server.respond = lambda call: Say(by_ear(call), delay=0.05)

    def evaluate(queries):
        def ranking_func(query_texts, wordlists):
            return kw.rank_by_llm(
                query_texts,
                wordlists,
                topn=10,
                model_name="gpt-4o-mini",
                batch_size=2,
                rerank_interval=1,
            )

        dataset = kw.load_default_dataset_for_llm(query_limit=queries)
        return kw.evaluate_ranking_function(ranking_func=ranking_func, topn=10, dataset=dataset)

    assert evaluate(6).metrics.metadata["paused_seconds"] == 2
    assert evaluate(10).metrics.recall == 1
    # One of the ten queries stands twice, and is paid for once.
    assert (pauses, len(server.calls), server.most_in_flight) == ([1, 1, 1], 9, 2)


def test_a_slow_reply_does_not_hold_up_the_window(server):
    all_asked = threading.Event()

    def respond(call):
        if len(server.calls) == 8:
            all_asked.set()
        assert call.query != "ア" or all_asked.wait(20)
        return first_words(call)

    server.respond = respond
    kw.rank_by_llm(["ア" * n for n in range(1, 9)], [WORDS] * 8, batch_size=2)
    assert (len(server.calls), server.most_in_flight) == (8, 2)


def test_bad_and_repeated_indexes_are_dropped_and_counted(server):
    server.script = [{"reranked": [2, 2, 3, -1, "x", 0.5, True, "0"]}]
    with pytest.warns(kw.KikiwakeWarning, match="5 bad and 1 repeated"):
        assert kw.rank_by_llm(["アカ"], [WORDS]).ranked_wordlists == [["アス", "アサ"]]


def test_each_part_of_the_prompt_can_be_replaced(server):
    server.script = [{"reranked": [0]}]
    parts = {"prompt_instructions": "Do {this}.", "prompt_example_suffix": "Like so."}
    output = kw.rank_by_llm(
        ["ア{カ}"], [["ア\n1. カ"]], user_prompt_template="{query}|{wordlist}|{{x}}", **parts
    )
    assert (server.calls[0].system.split("\n\nReply with one JSON")[0], server.calls[0].user) == (
        "Do {this}.\n\nLike so.",
        "ア{カ}|0. ア 1. カ|{x}",
    )
    assert output.metrics_metadata["prompt"]["instructions"] == "Do {this}."


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"user_prompt_template": "{query}"}, "must hold"),
        ({"user_prompt_template": "{query} {wordlist} {n}"}, "must hold"),
        ({"user_prompt_template": "{query.__class__} {wordlist}"}, "must hold"),
        ({"user_prompt_template": "{query} {wordlist"}, "broken"),
        ({"prompt": "best"}, "Unknown prompt"),
        ({"input_transform": "ipa"}, "Unknown input_transform"),
        ({"topn": 0}, "topn"),
        ({"batch_size": 0}, "batch_size"),
        ({"query_texts": [" "]}, "empty"),
        ({"wordlist_texts": [WORDS * 1000]}, "shortlist=100"),
        ({"wordlist_texts": [["ア" * 150] * 200], "model_name": "gpt-3.5-turbo"}, "shortlist=100"),
    ],
)
def test_a_mistake_fails_before_any_call(server, options, cause):
    with pytest.raises(kw.InputError, match=cause):
        kw.rank_by_llm(**{"query_texts": ["アカ"], "wordlist_texts": [WORDS]} | options)
    assert server.calls == []


@pytest.mark.parametrize(
    ("transform", "shown"),
    [
        ("none", ["足音", "きゃっちゃー"]),
        ("kana", ["アシオト", "キャッチャー"]),
        ("morae", ["ア シ オ ト", "キャ ッ チャ ー"]),
        ("romaji", ["ashioto", "kyacchaa"]),
    ],
)
def test_ways_to_show_words(server, transform, shown):
    output = kw.rank_by_llm(["足音"], [["きゃっちゃー"]], input_transform=transform)
    assert [server.calls[0].query, *server.calls[0].words] == shown
    assert output.ranked_wordlists == [["きゃっちゃー"]]


def test_thoughts_come_before_the_ranking_and_are_kept(server):
    server.script = [{"thoughts": ["a-a"], "reranked": [0]}]
    output = kw.rank_by_reasoning_llm(["アカ"], [["アサ"]], include_thoughts=True)
    schema = server.calls[0].body["response_format"]["json_schema"]["schema"]
    assert (schema["required"], output.result_metadata[0]["thoughts"]) == (
        ["thoughts", "reranked"],
        ["a-a"],
    )


def test_a_shortlist_plants_no_answer_and_gives_its_ceiling(server):
    dataset = kw.load_default_dataset(query_limit=20)
    ours = kw.evaluate_ranking_function(kw.rank_by_sound, 2, dataset)
    results = kw.evaluate_ranking_function(
        lambda *task: kw.rank_by_llm(*task, shortlist=2, batch_size=1, cache=False), dataset=dataset
    )
    assert [call.words for call in server.calls] == [sorted(r.ranked_words) for r in ours.results]
    assert (
        results.metrics.metadata["shortlist_recall"]
        == results.metrics.recall
        == ours.metrics.recall
        < 1
    )


def test_shuffles_are_merged_and_show_position_bias(server):
    queries = kw.load_default_dataset_for_llm(query_limit=4).queries
    task = [query.query for query in queries], [query.wordlist for query in queries]
    lazy = kw.rank_by_llm(*task, shuffles=3, cache=False).metrics_metadata["position_bias"]
    assert lazy["mean_position"] == pytest.approx(0.05)
    assert lazy["agreement"] < 0.3
    server.respond, server.calls = by_ear, []
    fair = kw.rank_by_llm(*task, shuffles=3)
    assert len({tuple(call.words) for call in server.calls}) == 12
    assert fair.metrics_metadata["position_bias"]["mean_position"] == pytest.approx(0.5, abs=0.1)
    assert fair.metrics_metadata["position_bias"]["agreement"] > 0.9
    assert [words[0] for words in fair.ranked_wordlists] == [
        w for (w,) in kw.rank_by_sound(*task, 1)
    ]
    assert kw.rank_by_llm(*task, shuffles=3).metrics_metadata["calls"] == 0


def test_bench_estimates_then_runs_and_lists_the_failed_query(server, cli, tmp_path):
    command = "bench --ranker llm:gpt-4o-mini --protocol candidates --limit 4"
    (estimate,) = json.loads(cli(*command.split(), "--dry-run", "--json").stdout)["dry_run"]
    assert (estimate["calls"], server.calls) == (4, [])
    assert 0 < estimate["cost"] < estimate["max_cost"] < 0.01

    first = kw.load_small_dataset().queries[0].query
    server.respond = lambda call: (
        Fail(400, f"Bad {server.key}") if call.query == first else by_ear(call)
    )
    done = cli(*command.split(), "--save", "run.jsonl")
    assert done.returncode == 1
    for text in ["0.750", "1 failed (scored 0)", f"{first}: BadRequestError", "3,000", "$0.0006"]:
        assert text in done.stdout
    assert server.key not in done.stdout + done.stderr + (tmp_path / "run.jsonl").read_text()
    assert kw.load_run(tmp_path / "run.jsonl").usage.calls == 3


def test_bench_leaves_unasked_queries_out_when_the_budget_is_spent(server, cli):
    server.respond = by_ear
    command = "bench --ranker llm:gpt-4o-mini --ranker llm:gpt-4o --shortlist 30 --limit 5 --json"
    done = cli(*command.split(), "--max-cost", "0.0004", "--batch-size", "1")
    board = json.loads(done.stdout)
    (ranker,) = board["rankers"]
    assert (done.returncode, ranker["recall"], ranker["shortfall"]) == (1, 1, "3 unscored")
    assert (board["not_run"], len(server.calls)) == (["llm:gpt-4o"], 2)
