import csv
import io
import itertools
import json
import random
import tracemalloc

import pytest

import kikiwake as kw


def test_unlike_names_are_not_chained_through_a_middle_one():
    index = kw.Index(["カキクケコサ", "ガキクケコサ", "ガキクケコザ", "ナニヌネノ"])
    assert len(index.pairs(0.9)) == 2
    assert [len(group) for group in index.groups(0.9)] == [2]
    assert [len(group) for group in index.groups(0.7)] == [3]


def test_by_default_a_group_has_one_sound_and_one_legal_form():
    def groups(*names):
        return [[entry.word for entry in group] for group in kw.Index(names).groups()]

    assert groups("サトウケンジ", "サイトウケンジ", "ナカノナオキ", "ナカノナオユキ") == []
    assert groups("グランドメゾン青山101号室", "グランドメゾン青山102号室") == []
    one = ["ヤマザキ ユウコ", "ﾔﾏｻｷ ﾕｳｺ", "山崎優子", "Yuko Yamazaki"]
    assert groups(*one) == [one]
    assert groups("株式会社青葉", "有限会社青葉", "ｶ)ｱｵﾊﾞ", "青葉", "青葉営業所") == [
        ["株式会社青葉", "ｶ)ｱｵﾊﾞ", "青葉"]
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_group_is_all_pairs_and_no_two_groups_could_join(seed):
    draw = random.Random(seed)
    words = ["サ" + "".join(draw.choices("カガトドナ", k=3)) for _ in range(80)]
    index = kw.Index(kw.Entry(word, fields={"id": at}) for at, word in enumerate(words))
    pairs = {frozenset(it.fields["id"] for it in pair[:2]) for pair in index.pairs(0.75)}
    groups = [[entry.fields["id"] for entry in group] for group in index.groups(0.75)]
    grouped = list(itertools.chain(*groups))
    assert len(grouped) == len(set(grouped)) > 40

    def is_one_thing(rows):
        return all(frozenset(two) in pairs for two in itertools.combinations(rows, 2))

    assert all(map(is_one_thing, groups))
    alone = [[str(at)] for at in range(80) if str(at) not in grouped]
    assert not any(is_one_thing(a + b) for a, b in itertools.combinations(groups + alone, 2))


def test_identical_names_are_grouped_without_their_pairs():
    index = kw.Index(["ヤマダタロウ"] * 30_000 + ["ﾔﾏﾀﾞ ﾀﾛｳ"] * 30_000)
    assert [len(group) for group in index.groups()] == [60_000]
    with pytest.raises(kw.InputError, match="Use groups"):
        index.pairs()


def test_the_command_numbers_the_groups(cli, tmp_path):
    rows = ["佐藤太郎,1", "鈴木花子,2", "ｻﾄｳ ﾀﾛｳ,1", "佐藤太郎,3", "スズキハナコ,2"]
    (tmp_path / "list.csv").write_text("\n".join(["氏名,born", *rows]), "utf-8")
    arguments = ["groups", "list.csv", "--same", "born"]
    table = csv.DictReader(io.StringIO(cli(*arguments, "--csv").stdout))
    assert [row["group"] + row["born"] for row in table] == ["11", "11", "22", "22"]
    groups = json.loads(cli(*arguments, "--json").stdout)
    assert [(group["group"], len(group["entries"])) for group in groups] == [(1, 2), (2, 2)]
    assert "Groups: 2, with 5 rows" in cli(*arguments[:2]).stderr


@pytest.mark.parametrize("name", ["pairs.json", "pairs.csv"])
def test_pairs_are_written_as_they_come(cli, tmp_path, name):
    kw.Index(["ヤマダタロウ"] * 2).save(tmp_path / "list")
    cli("pairs", "list", "--out", name)
    kw.Index(["ヤマダタロウ"] * 200).save(tmp_path / "list")
    tracemalloc.start()
    try:
        assert "19,900" in cli("pairs", "list", "--out", name).stderr
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5_000_000
    assert len((tmp_path / name).read_text("utf-8").splitlines()) > 19_900
