"""Files as each version of a format wrote them. They must open, whole, in every later release."""

import shutil
from pathlib import Path

import pytest

import kikiwake as kw
from kikiwake._measure.llm.calling import Caller

V1 = Path(__file__).parent / "v1"


def test_an_index_and_a_profile():
    index = kw.Index.from_file(V1 / "stations.index")
    hits = index.search("足音", 100, V1 / "profile.json")
    assert (len(hits), hits[0].word, hits[0].fields["prefecture"]) == (16, "橋本", "神奈川県")
    # The stored sounds still mean what the stored readings do.
    for hit in hits:
        assert hit.distance == kw.distance("足音", hit.reading, V1 / "profile.json")


def test_an_index_of_version_2():
    index = kw.Index.from_file(V1.with_name("v2") / "stations.index")
    hits = index.search("足音", 100)
    assert (len(hits), hits[0].word, hits[0].fields["prefecture"]) == (16, "橋本", "神奈川県")
    for hit in hits:
        assert hit.distance == kw.distance("足音", hit.reading)
    # Its frequencies are the column `station`, so the station numbered 13 beats closer ones.
    assert [hit.word for hit in index.search("足音", 3, familiarity=20)][-1] == "十三"


def test_an_index_of_version_3():
    index = kw.Index.from_file(V1.with_name("v3") / "names.index")
    assert [entry.word for entry in index] == ["平野", "放出", "髙橋", "YouTube"]
    hit = index.search("ひらの")[0]
    assert (hit.word, hit.reading, hit.fields) == ("平野", "ヒラノ", {"kind": "姓"})
    assert 0 < hit.distance == hit.reading_cost
    for query, word in [("放出", "放出"), ("高橋", "髙橋"), ("YouTbe", "YouTube")]:
        assert [hit.word for hit in index.search(query, min_similarity=0.9)] == [word]


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_earlier_index_finds_its_entries_by_spelling_and_is_saved_anew(version, tmp_path):
    index = kw.Index.from_file(V1.with_name(version) / "stations.index")
    index.save(tmp_path / "again.index")
    again = kw.Index.from_file(tmp_path / "again.index")
    assert list(again) == list(index)
    assert index.search("放出")[0].reading == again.search("放出")[0].reading == "ハナテン"


def test_a_run():
    run = kw.load_run(V1 / "run.jsonl")
    assert run.score == pytest.approx((1 + 1 / 3 + 0) / 3)
    assert run.parts["weighted/token_f1"] == pytest.approx((1 + 2 / 3) / 2)
    assert "Missing: new" in run.rows[1].scores["weighted"].feedback
    assert [row.cause for row in run.failures] == ["No answer."]


def test_a_run_of_version_2():
    run = kw.load_run(V1.with_name("v2") / "run.jsonl")
    assert run.scores == pytest.approx({"cer": 2 / 8, "short": 2 / 3, "polite": 1})
    assert (run.not_applicable, [row.cluster for row in run.rows]) == (
        {"polite": 2},
        [None, 0, None],
    )
    assert (run.sample().lower_is_better, run.rows[0].trace[0].inputs.api_key) == (True, "[hidden]")
    assert run.rescore(lambda example, pred: pred.span == (0, 2)).score == 1


def test_a_prompt_finds_its_reply_in_the_cache(tmp_path, monkeypatch):
    shutil.copy(V1 / "llm.sqlite", tmp_path)
    monkeypatch.setenv("KIKIWAKE_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(Caller, "call", lambda *_: pytest.fail("It was not found."))
    endpoint = {"api_base": "http://127.0.0.1:9/v1", "api_key": "unused"}
    output = kw.rank_by_llm(
        ["アシオト"], [["カシオ", "ハシモト"]], topn=2, prompt=V1 / "prompt.json", **endpoint
    )
    assert output.ranked_wordlists == [["ハシモト", "カシオ"]]
    assert output.metrics_metadata["cost"]["saved_cost"] == 0.001
