import json

import pytest

from kikiwake._tasks.benchmark.cross_validation import SHIPPED_FITS, training_data
from kikiwake._tasks.benchmark.loaders import load_soramimi

SMALL = {
    "queries": [
        {"query": "アシオト", "positive": ["ハシモト"]},
        {"query": "サカナ", "positive": ["タナカ"]},
    ],
    "words": ["ハシモト", "タナカ", "スズキ"],
}


def test_the_leaderboard_on_the_real_benchmark(cli):
    board = json.loads(cli("bench", "--json").stdout)
    assert (board["protocol"], board["topn"], board["queries"]) == ("full", 10, 150)
    rankers = {ranker.pop("name"): ranker for ranker in board["rankers"]}
    assert [name for name, ranker in rankers.items() if ranker["in_sample"]] == []
    assert 0.96 <= rankers.pop("sound")["recall"] < 1
    # As soramimi-phonetic-search-dataset 0.0.24 measures them.
    assert {name: round(ranker["recall"], 4) for name, ranker in rankers.items()} == {
        "kanasim": 0.8306,
        "vowel-consonant": 0.7439,
        "phoneme": 0.6589,
        "mora": 0.4550,
    }
    assert all(r["interval"][0] < r["recall"] < r["interval"][1] for r in rankers.values())


def test_cross_validation_reaches_the_target(cli):
    done = cli("bench", "--cross-validate", "--ranker", "sound", "--json")
    (sound,) = json.loads(done.stdout)["rankers"]
    assert sound["in_sample"] is False
    assert len(sound["metadata"]["recall_by_seed"]) == 3
    assert 0.96 <= sound["recall"] < 1
    # The fits that are shipped give what fitting anew gives, but for another machine's rounding.
    (shipped,) = json.loads(cli("bench", "--ranker", "sound", "--json").stdout)["rankers"]
    for figure in ("recall", "mrr", "ndcg"):
        assert shipped[figure] == pytest.approx(sound[figure], abs=0.005)


def test_no_shipped_fit_has_seen_the_queries_that_it_ranks():
    _, *fits = map(json.loads, SHIPPED_FITS.read_text().splitlines())
    fitter, pairs = training_data(load_soramimi())
    for seed in (0, 1, 2):
        held_out = [at for fit in fits if fit["seed"] == seed for at in fit["held_out"]]
        assert sorted(held_out) == list(range(150))
    fit = fits[7]
    unseen = {pairs[at].query for at in fit["held_out"]}
    weights = fitter.fit([pair for pair in pairs if pair.query not in unseen]).weights
    assert weights == pytest.approx(fit["weights"], abs=0.02)


def test_the_table_labels_protocols_and_in_sample_figures(cli):
    command = ["bench", "--protocol", "candidates", "--ranker", "sound"]
    assert "* Out of fold" in cli(*command, "--limit", 3).stdout
    table = cli(*command, "--profile", "parody").stdout
    for label in ["protocol candidates", "sound *", "In-sample", "Published, not re-run", "hard"]:
        assert label in table


def test_a_users_ranker_and_dataset(cli, tmp_path):
    (tmp_path / "d.json").write_text(json.dumps(SMALL))
    (tmp_path / "mine.py").write_text("def keep(q, lists):\n    print('noise')\n    return lists\n")
    arguments = "bench --dataset d.json --ranker mine:keep --topn 1 --misses --json"
    board = json.loads(cli(*arguments.split(), "--protocol", "candidates").stdout)
    (mine,) = board["rankers"]
    assert (mine["recall"], mine["mrr"]) == (0, pytest.approx((1 / 3 + 1 / 2) / 2))
    assert [(miss["answer"], miss["ranks"]) for miss in mine["misses"]] == [
        ("ハシモト", [3]),
        ("タナカ", [2]),
    ]
    assert board["published"] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--ranker nope", "Unknown ranker"),
        ("--ranker absent:f", "No module named 'absent'"),
        ("--ranker os:getcwd", "raised TypeError"),
        ("--dataset absent.json", "Cannot read absent.json"),
        ("--cross-validate --limit 3 --ranker sound", "at least 5 different queries"),
    ],
)
def test_a_mistake_is_one_message(cli, arguments, cause):
    done = cli("bench", *arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("wins", "is_noise"), [(5, True), (6, False)])
def test_bench_and_compare_agree_on_what_is_noise(cli, tmp_path, wins, is_noise):
    # Five wins in five have an interval above 0, but an exact p-value of 2 / 2**5.
    queries = [{"query": "ア" * n, "positive": ["タナカ"]} for n in range(1, wins + 1)]
    (tmp_path / "d.json").write_text(
        json.dumps({"queries": queries, "words": ["タナカ", "スズキ"]})
    )
    (tmp_path / "m.py").write_text("a = lambda q, w: w\nb = lambda q, w: [x[::-1] for x in w]\n")
    command = "bench --dataset d.json --ranker m:a --ranker m:b --topn 1 --save runs"
    board = cli(*command.split())
    assert f"{2 / 2**wins:.3g}" in board.stdout
    assert ("within noise" in board.stdout) == is_noise
    assert ("within noise" in cli("compare", "runs").stdout) == is_noise


def test_holms_correction_is_the_same_wherever_a_bench_is_read(cli, tmp_path):
    # Six wins in six give p = 2 / 2**6, which is under 0.05 until it is doubled for two rivals.
    queries = [{"query": "ア" * n, "positive": ["タナカ"]} for n in range(1, 7)]
    dataset = {"queries": queries, "words": ["タナカ", "スズキ"]}
    (tmp_path / "d.json").write_text(json.dumps(dataset))
    (tmp_path / "three.py").write_text(
        "a = lambda q, w: w\nb = c = lambda q, w: [x[::-1] for x in w]\n"
    )
    command = ["bench", "--dataset", "d.json", "--topn", 1]
    command += [f"--ranker=three:{name}" for name in "bac"]
    table = cli(*command, "--save", "runs", "--report", "r.html").stdout
    assert (table.count("0.0625"), table.count("within noise")) == (2, 2)
    assert "p (Holm)" in table
    b, a, c = (ranker["behind"] for ranker in json.loads(cli(*command, "--json").stdout)["rankers"])
    assert (a, b) == (None, c)
    assert (b["difference"], b["p_value"], b["within_noise"]) == (1, 0.0625, True)
    assert cli("compare", "runs").stdout.count("0.0625") == 2
    page = (tmp_path / "r.html").read_text("utf-8")
    cells = [cell.partition("</td>")[0] for cell in page.split('"gap" data-baseline="1">')[1:3]]
    assert ["p&nbsp;=&nbsp;0.0625, within&nbsp;noise" in cell for cell in cells] == [True, True]
