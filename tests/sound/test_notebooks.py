"""The sound half, as it is used with pandas in a notebook."""

import copy
import io
import json
import pickle

import pandas as pd
import pytest

import kikiwake as kw

FRAME = pd.DataFrame(
    {
        "id": [1, 2, 3],
        "氏名": ["放出", "平野", "<b>ヒラノ</b>"],
        "ふりがな": ["はなてん", None, "ひらの"],
        "点": [2.5, float("nan"), 1.0],
    }
)


@pytest.fixture(scope="module")
def index():
    return kw.Index(FRAME)


def test_a_frame_is_read_as_its_csv_is(index, tmp_path):
    FRAME.to_csv(tmp_path / "names.csv", index=False)
    from_file = kw.Index.from_file(tmp_path / "names.csv")
    assert [entry.reading for entry in index] == ["ハナテン", "ヘーヤ", "ヒラノ"]
    assert list(index)[:2] == list(from_file)[:2]
    assert index.search("ひらの", 2)[1].word == "平野"


def test_cells_and_labels_mean_what_they_do_in_pandas():
    frame = pd.DataFrame(
        {"word": ["東", "西"], "n": [1, None], "day": pd.to_datetime(["2020-01-02"] * 2)}
    )
    (hit,) = kw.Index(frame).search("ひがし", where={"n": 1})
    assert hit.fields == {"n": "1", "day": "2020-01-02 00:00:00"}
    unnamed = pd.DataFrame([["平野", "東京"], ["山中", "大阪"]])
    assert "平野" in kw.Index(unnamed, word_column=0)
    assert "平野" not in kw.Index(unnamed, word_column=1)
    with pytest.warns(kw.KikiwakeWarning, match="Skipped 1 of 2"):
        assert len(kw.Index(pd.Series(["平野", None]))) == 1


def test_a_slice_is_a_table_and_the_column_of_queries_can_be_named(index):
    queries = pd.DataFrame({"name": ["平野", "平野"], "heard": ["ひらの", "はなてん"]})
    found = index.search_many(queries, query_column="heard")
    assert list(found[1][:1].to_pandas()["word"]) == ["放出"]
    assert len(found[1:].to_pandas()) == len(found[1]) == 3


def test_columns_can_be_named_and_a_frame_needs_no_header():
    frame = pd.DataFrame({"a": ["東"], "b": ["西"], "c": ["あずま"]})
    with pytest.raises(kw.InputError, match="which column"):
        kw.Index(frame)
    assert list(kw.Index(frame, word_column="a", reading_column="c")) == [
        kw.Entry("東", "アズマ", {"b": "西"})
    ]
    assert list(kw.Index(pd.DataFrame([["東", "ひがし"]]))) == [kw.Entry("東", "ヒガシ", {})]
    with pytest.raises(kw.InputError, match="no rows"):
        kw.Index(FRAME.iloc[:0])


def test_each_result_is_the_table_that_the_command_writes(index, cli, tmp_path):
    path, text = tmp_path / "names.index", tmp_path / "text.txt"
    index.save(path)
    text.write_text("次はハナテンです", "utf-8")
    for result, arguments in [
        (index.search("ひらの"), ["search", "ひらの", "--words", path]),
        (index.pairs(), ["pairs", path]),
        (
            index.find("次はハナテンです", 0.01),
            ["find", text, "--words", path, "--min-confidence", 0.01],
        ),
        (index.parody("ひらのはなてん"), ["parody", "--line", "ひらのはなてん", "--words", path]),
    ]:
        written = pd.read_csv(io.StringIO(cli(*arguments, "--csv").stdout))
        frame = result.to_pandas()
        assert len(frame) == len(written) > 0
        assert list(frame.columns) == list(written.columns)
        assert list(frame["similarity"]) == list(written["similarity"])
        shown = result._repr_html_()
        assert shown.count("<tr>") == len(frame) + 1
        assert "<b>" not in shown


def test_no_results_are_a_frame_with_columns_and_no_rows(index):
    for result in index.search("ん", max_distance=0), index.find("はい"), kw.Index(["あ"]).pairs():
        assert result == []
        assert result.to_pandas().shape[0] == 0 < result.to_pandas().shape[1]


def test_results_can_be_copied_and_pickled(index):
    for result in index.search_many(["ひらの"]), index.pairs(), index.find("次はハナテンです", 0):
        for again in copy.deepcopy(result), pickle.loads(pickle.dumps(result)):
            assert again.to_pandas().equals(result.to_pandas())


def test_a_query_that_cannot_be_read_keeps_its_place_and_loses_no_other(index):
    with pytest.warns(kw.KikiwakeWarning, match="2 of 4 queries failed. Query 2: .*😀"):
        found = index.search_many(pd.Series(["はなてん", "😀", None, "放出"]), 1)
    assert [[hit.word for hit in hits] for hits in found] == [["放出"], [], [], ["放出"]]
    assert [bool(hits.error) for hits in found] == [False, True, True, False]
    assert list(found.to_pandas()["error"].isna()) == [True, False, False, True]


def test_queries_keep_their_other_columns(index, cli, tmp_path):
    queries = pd.DataFrame({"id": ["a", "b"], "query": ["はなてん", "😀"], "memo": ["x", "y"]})
    with pytest.warns(kw.KikiwakeWarning, match="1 of 2"):
        frame = index.search_many(queries, 1).to_pandas()
    assert frame[["query.id", "memo"]].values.tolist() == [["a", "x"], ["b", "y"]]
    assert frame["id"][0] == "1"

    queries.to_csv(tmp_path / "queries.csv", index=False)
    index.save(tmp_path / "names.index")
    arguments = "search", "--queries", tmp_path / "queries.csv", "--words", tmp_path / "names.index"
    written = pd.read_csv(io.StringIO(cli(*arguments, "-k", 1, "--csv").stdout))
    assert written[["query.id", "memo"]].values.tolist() == [["a", "x"], ["b", "y"]]
    assert json.loads(cli(*arguments, "--json").stdout)[1]["fields"] == {"id": "b", "memo": "y"}
