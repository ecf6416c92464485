import json
import random

import pytest

import kikiwake as kw
from kikiwake._base.tables.options import TableOptions
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._tasks.tuning.pair_file import read_pairs

# The right answers drop a ン, where the parody profile would rather change a consonant.
STEMS = sorted({"".join(random.Random(n).choices("カサタナマラキシコソ", k=4)) for n in range(60)})
WORDS = [f"{stem}{end}" for stem in STEMS for end in ("カ", "サン")]
PAIRS = [(f"{stem}カン", f"{stem}カ") for stem in STEMS]


def test_a_tuned_profile_gains_out_of_fold_and_works_by_its_path(cli, tmp_path):
    queries = [{"query": query, "positive": [answer]} for query, answer in PAIRS]
    (tmp_path / "d.json").write_text(json.dumps({"queries": queries, "words": WORDS}))
    result = json.loads(cli("tune", "d.json", "--out", "p.json", "--topn", 1, "--json").stdout)
    assert result["before"] < 0.1 < 0.9 < result["after"]
    assert result["interval"][0] > 0
    assert not result["within_noise"]
    assert kw.Index(WORDS).search(PAIRS[0][0], 1, tmp_path / "p.json")[0].word == PAIRS[0][1]
    bench = cli(
        "bench", "--dataset", "d.json", "--ranker", "sound", "--profile", "p.json", "--json"
    )
    assert json.loads(bench.stdout)["rankers"][0]["in_sample"] is True


def test_tuning_a_file_in_place_does_not_call_its_old_weights_in_sample(cli, tmp_path):
    queries = [{"query": query, "positive": [answer]} for query, answer in PAIRS[:10]]
    (tmp_path / "d.json").write_text(json.dumps({"queries": queries, "words": WORDS}))
    load_profile("spelling").save(tmp_path / "p.json")
    done = cli("tune", "d.json", "--profile", "p.json", "--out", "p.json", "--json")
    assert json.loads(done.stdout)["start_in_sample"] is False


def test_a_gain_within_noise_is_called_so(cli, tmp_path):
    (tmp_path / "pairs.tsv").write_text("\n".join(map("\t".join, PAIRS)), encoding="cp932")
    (tmp_path / "words.txt").write_text("\n".join(WORDS), encoding="utf-8")
    done = cli("tune", "pairs.tsv", "--words", "words.txt", "--out", "p.json")
    assert "The gain in recall@10 is within noise" in done.stdout
    assert "--words FILE" in cli("tune", "pairs.tsv", "--out", "p.json").stderr


def test_the_list_may_be_a_built_in_one(cli, tmp_path):
    rows = ["テレピ,テレビ", "ラヂヲー,ラジオ", "ピヤノ,ピアノ", "カメダ,カメラ", "ホテリ,ホテル"]
    (tmp_path / "pairs.csv").write_text("\n".join(["query,answer", *rows]), encoding="utf-8")
    done = cli("tune", "pairs.csv", "--list", "common", "--out", "p.json", "--json")
    assert json.loads(done.stdout)["words"] == len(kw.Index.builtin("common"))


@pytest.mark.parametrize(
    "text",
    [
        "アシオト,橋本\nアシオト,足元\nカシオ,足元\n",
        "Answer;Query\n橋本;アシオト\n足元;アシオト\n足元;カシオ\n",
        "my pairs\n\nsaid,heard\nアシオト,橋本\nアシオト,足元\nカシオ,足元\n",
        "query,reading,answer\n足音,アシオト,橋本\nアシオト,,足元\n樫尾,カシオ,足元\n",
        "id,正解,クエリ\n1,橋本,アシオト\n2,足元,アシオト\n3,足元,カシオ\n",
        '{"query": "アシオト", "positive": ["橋本", "足元"]}\n'
        '{"query": "カシオ", "positive": "足元"}',
    ],
)
def test_tables_of_pairs_as_people_keep_them(tmp_path, text):
    (tmp_path / "pairs").write_text(text, encoding="utf-8")
    pairs = read_pairs(tmp_path / "pairs", kw.Index(["橋本", "足元"]), (None, None), TableOptions())
    assert pairs.answers == {"アシオト": ["橋本", "足元"], "カシオ": ["足元"]}


@pytest.mark.parametrize(("first", "queries"), [("セイカイ,正解", 2), ("誤変換,正解", 1)])
def test_a_first_row_that_sounds_alike_is_a_pair(tmp_path, first, queries):
    (tmp_path / "pairs.csv").write_text(f"{first}\nカシオ,足元\n", encoding="utf-8")
    index = kw.Index(["正解", "足元"])
    pairs = read_pairs(tmp_path / "pairs.csv", index, (None, None), TableOptions())
    assert list(pairs.answers) == ["セイカイ", "カシオ"][-queries:]


def test_a_bad_pair_and_an_unlisted_answer_are_reported(tmp_path):
    (tmp_path / "pairs.csv").write_text("query,answer\nアシオト,橋本\nカシオ,\n", encoding="utf-8")
    with pytest.warns(kw.KikiwakeWarning) as caught:
        pairs = read_pairs(tmp_path / "pairs.csv", kw.Index(["足元"]), (None, None), TableOptions())
    assert "1 of 2 pairs" in str(caught[0].message)
    assert "Added 1 answers" in str(caught[1].message)
    assert (pairs.words, pairs.readings) == (["足元", "橋本"], ["アシモト", "ハシモト"])
