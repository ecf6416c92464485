import csv
import io
import json

import pandas as pd
import pytest

import kikiwake as kw


def verdicts(first, second, **options):
    rows = kw.Index(first).link(second, **options).rows
    return [(row.status, row.doubt, *(one.second.word for one in row.matches)) for row in rows]


def test_a_legal_form_breaks_a_tie_and_a_close_runner_up_is_marked():
    clients = ["有限会社青葉", "株式会社青葉", "伊藤裕子", "伊東優子", "合同会社若葉", "山田太郎"]
    transfers = ["ｶ)ｱｵﾊﾞ", "ｱｵﾊﾞ(ﾕ", "ｱｵﾊﾞ", "ｲﾄｳ ﾕｳｺ", "ｶ)ﾜｶﾊﾞ", "山田太朗", "ﾔﾏﾀﾞ ﾀﾓｳ", "ｽｽﾞｷ"]
    assert verdicts(transfers, clients) == [
        ("match", "", "株式会社青葉"),
        ("match", "", "有限会社青葉"),
        ("check", "runner-up", "有限会社青葉"),
        ("check", "runner-up", "伊藤裕子"),
        ("check", "legal form", "合同会社若葉"),
        ("check", "kanji", "山田太郎"),
        ("check", "sound", "山田太郎"),
        ("no match", ""),
    ]


def test_a_legal_form_is_compared_as_closely_as_it_is_written():
    clients = ["株式会社青葉", "青葉株式会社", "公益社団法人みどり", "山田昭二"]
    assert verdicts(["ｱｵﾊﾞ(ｶ", "ｼﾔ)ﾐﾄﾞﾘ", "一般社団法人みどり", "ｶ)ﾔﾏﾀﾞｼﾖｳｼﾞ"], clients) == [
        ("match", "", "青葉株式会社"),
        ("match", "", "公益社団法人みどり"),
        ("check", "legal form", "公益社団法人みどり"),
        ("check", "legal form", "山田昭二"),
    ]


def test_a_missing_ending_is_marked_unless_nearly_all_have_it():
    names = ["中村", "山田", "鈴木", "高橋", "田中", "渡辺", "小林", "加藤", "吉田", "松本", "井上"]
    assert verdicts(["ﾅｶﾑﾗ"], [it + "工業" for it in names[:4]]) == [("check", "sound", "中村工業")]
    assert verdicts(["ﾅｶﾑﾗ"], [it + "支店" for it in names]) == [("match", "", "中村支店")]


def test_a_high_threshold_loses_no_exact_match_and_hides_no_rival():
    assert verdicts(["ｷﾖｳｺ", "Taro Sato"], ["京子", "佐藤太郎"], min_similarity=1) == [
        ("match", "", "京子"),
        ("match", "", "佐藤太郎"),
    ]
    assert verdicts(["ｲﾄｳ ﾋﾛｺ"], ["伊藤裕子", "伊藤弘子"], min_similarity=0.99)[0][0] == "check"


@pytest.mark.parametrize("payer", ["振込依頼人名", "振込依頼人名（カナ）"])
def test_the_usual_headings_need_no_flags(payer, tmp_path):
    files = {
        "a.csv": f"日付,{payer},額,区分\n4/1,ﾌﾘｺﾐ 1234567 ｶ)ｱｵﾊﾞ,1,振込\n4/2,ｽｽﾞｷ,2,振込\n",
        "b.csv": "コード,取引先名,取引先名カナ,担当者氏名\n1,株式会社青葉 御中,アオバ,佐藤一郎\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    (link,) = kw.Index.from_file(tmp_path / "a.csv").link(kw.Index.from_file(tmp_path / "b.csv"))
    assert (link.second.fields["コード"], link.similarity, link.doubt) == ("1", 1, "")


def test_the_same_kanji_settle_a_tie_but_a_second_such_row_does_not():
    assert verdicts(["斎藤洋子"], ["斉藤陽子", "齋藤洋子"]) == [("match", "", "齋藤洋子")]
    assert verdicts(["斎藤洋子"], ["斎藤洋子"] * 2) == [("check", "runner-up", "斎藤洋子")]


def test_kanji_that_are_read_in_a_rare_way_are_linked_for_a_check():
    assert "ヨシザワヒロキ" not in kw.readings("吉澤啓生")
    for first, second in [("ﾖｼｻﾞﾜ ﾋﾛｷ", "吉澤啓生"), ("吉澤啓生", "ﾖｼｻﾞﾜ ﾋﾛｷ")]:
        (link,) = kw.Index([first]).link([second, "吉沢花子", "ﾖｼﾀﾞ"])
        assert (link.second.word, link.doubt) == (second, "sound")
        assert link.first.reading == link.second.reading == "ヨシザワヒロキ"
    assert not kw.Index(["ﾖｼｻﾞﾜ ﾋﾛｷ"]).link([kw.Entry("吉澤啓生", "よしざわけいせい")])


def test_a_column_agrees_however_it_is_typed():
    born = [
        "1990/1/2",
        "１９９０年１月２日",
        "19900102.0",
        "H2.1.2",
        "平成2年1月2日",
        "1990-01-02T00:00:00",
        "1990/1/3",
        "不明",
    ]
    first = kw.Index(kw.Entry("ｻﾄｳ", fields={"生年月日": date}) for date in born)
    second = [kw.Entry("佐藤", fields={"birth": "1990-01-02"})]
    with pytest.warns(kw.KikiwakeWarning, match="1 of 8 rows have no value in 生年月日"):
        links = first.link(second, same="生年月日=birth")
    assert [entry.fields["生年月日"] for entry in links.unmatched] == born[-2:]
    with pytest.raises(kw.InputError, match=r"no column '生年月日'.*birth"):
        kw.Index([kw.Entry("ｻﾄｳ", fields={"生年月日": "1"})]).link(second, same="生年月日")
    with pytest.warns(kw.KikiwakeWarning, match="No row has the same birth.*'1/2/1990'"):
        kw.Index([kw.Entry("ｻﾄｳ", fields={"birth": "1/2/1990"})]).link(second, same="birth")


@pytest.mark.filterwarnings("ignore:.*Skipped")
def test_every_row_and_every_column_come_out(cli, tmp_path):
    first = pd.DataFrame({"名義": ["ｻﾄｳ ﾀﾛｳ", "", "한국", "ｽｽﾞｷ"], "金額": ["1", "2", "3", "=4"]})
    second = pd.DataFrame({"姓": ["佐藤"], "名": ["太郎"], "かな": ["さとうたろう"], "id": ["c1"]})
    first.to_csv(tmp_path / "a.tsv", index=False, sep="\t", encoding="utf-16")
    second.to_csv(tmp_path / "b.csv", index=False)
    flags = ["--a-word-column", "名義", "--b-word-column", "姓+名"]
    rows = list(csv.DictReader(io.StringIO(cli("link", "a.tsv", "b.csv", *flags, "--csv").stdout)))
    assert [(row["status"], row["first.金額"]) for row in rows] == [
        ("match", "1"),
        ("unreadable", "2"),
        ("unreadable", "3"),
        ("no match", "'=4"),
    ]
    assert [rows[0][f"second.{name}"] for name in second] == list(second.iloc[0])

    index = kw.Index(first, word_column="名義")
    frame = index.link(kw.Index(second, word_column="姓+名")).to_pandas()
    assert list(frame) == list(rows[0])
    assert list(frame["status"]) == [row["status"] for row in rows]

    index.save(tmp_path / "a.index")
    done = cli("link", "a.index", "b.csv", *flags[2:], "--json")
    assert [row["first"]["word"] for row in json.loads(done.stdout)] == list(first["名義"])
    assert "1 matched, 0 to check, 1 with no match, 2 unreadable" in done.stderr


def test_advice_names_the_flag_of_the_right_list(cli, tmp_path):
    (tmp_path / "a.txt").write_text("ｻﾄｳ\n", "utf-8")
    (tmp_path / "b.csv").write_text("甲,乙,番号\n佐藤,東京,1\n鈴木,大阪,2\n", "utf-8")
    done = cli("link", "a.txt", "b.csv")
    assert done.returncode == 2
    assert "--b-word-column" in done.stderr


def test_too_many_matches_are_refused():
    names = kw.Index(["アオバ"] * 3000)
    with pytest.raises(kw.InputError, match="Ask for fewer"):
        names.link(names, k=3000)
    assert len(names.link(names, k=2)) == 6000
