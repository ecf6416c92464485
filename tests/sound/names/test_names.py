import math
import unicodedata

import pytest
from plain_distance import plain_distance

import kikiwake as kw
from kikiwake._sound.lists import legal_forms
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.sounds import GAP, to_sounds

HALF_WIDTH = {ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(0xFF66, 0xFFA0)}
DRUGS = ["アムロジン", "アマリール", "アルマール", "ノルバスク", "タケプロン", "メバロチン"]


def alike(*names):
    """The similarity of the first two, in a list of all these."""
    first, second = (name if isinstance(name, str) else name.word for name in names[:2])
    pairs = kw.Index(names).pairs(0)
    return next(
        pair.similarity for pair in pairs if (pair[0].word, pair[1].word) == (first, second)
    )


@pytest.mark.parametrize(
    "written",
    [
        "株式会社アオバ",
        "アオバ株式会社",
        "(株)アオバ",
        "㈱青葉",
        "青葉（株）",
        "ｶ)ｱｵﾊﾞ",
        "ｱｵﾊﾞ(ｶ",
        "ｶﾌﾞｼｷｶﾞｲｼﾔｱｵﾊﾞ",
        "㍿アオバ",
        "かぶしきかいしゃあおば",
        "有限会社アオバ",
        "ﾕ)ｱｵﾊﾞ",
        "ｱｵﾊﾞ(ﾄﾞ",
        "医療法人社団アオバ",
        "ｼﾔ)ｱｵﾊﾞ",
        "(一社)アオバ",
        "ﾄｸﾋ)ｱｵﾊﾞ",
        "NPO法人アオバ",
        "社会福祉法人アオバ",
    ],
)
def test_a_legal_form_is_no_part_of_a_name(written):
    assert alike("アオバ", written) == 1
    assert alike("株式会社ワカバ", written) == alike("ワカバ", "アオバ") < 0.5


def test_every_spelling_of_every_form_is_found():
    for spelling in [*legal_forms._LONG, *(f"({short})" for short in legal_forms._SHORT)]:
        for typed in spelling, unicodedata.normalize("NFD", spelling).translate(HALF_WIDTH):
            bare, form = legal_forms.without_legal_form(typed + "アオバ")
            assert (bare, bool(form)) == ("アオバ", True), typed


@pytest.mark.parametrize("name", ["カブトムシ", "会社員", "株式会社", "ユカ(ユキ)", "シホウ"])
def test_other_names_lose_nothing(name):
    (pair,) = kw.Index([name, name]).pairs()
    assert pair.first.reading == kw.readings(name)[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("キヨウコ", "キョウコ"),
        ("ﾊﾂﾄﾘ ｼﾕﾝｽｹ", "服部俊介"),
        ("ﾏﾂｼﾀ ｷﾖｼ", "松下清"),
        ("ﾌｱﾐﾘ-ｺ-ﾋ-", "ファミリーコーヒー"),
        ("ﾃﾞ-ﾀｾﾝﾀ-21", "データセンター21"),
        ("ﾄｳｷﾖｳﾄﾂｷﾖｷﾖｶｷﾖｸ", "トウキョウトッキョキョカキョク"),
        ("ﾐﾅﾄｷﾞﾖｷﾖｳ", "港漁業協同組合"),
        ("ｱｵﾊﾞ(ｶ)ﾖｺﾊﾏ(ｴｲ", "青葉株式会社 横浜営業所"),
        ("Taro Sato", "佐藤 太郎"),
        ("SATO, Taro", "佐藤太郎"),
        ("Kenichiro Kondo", "近藤健一郎"),
        ("Chie Date", "伊達千恵"),
        ("John Smith", "スミス ジョン"),
        ("Aoba Co., Ltd.", "株式会社青葉"),
    ],
)
def test_one_name_as_different_systems_write_it(one, other):
    assert alike(one, other) > 0.95
    for first, second in [(one, other), (other, one)]:
        (link,) = kw.Index([first]).link([second, "タナカ"])
        assert (link.second.word, link.doubt) == (second, "")


@pytest.mark.parametrize(
    "cell",
    [
        "不明",
        "-",
        "ー",
        "？",
        "（不明）",
        "ﾌﾒｲ",
        "なし",
        "未入力",
        "N/A",
        "ﾌﾒｲ ﾌﾒｲ",
        "（なし）",
        "ミトウロク",
        "0",
        "#REF!",
    ],
)
def test_a_placeholder_is_no_reading(cell, tmp_path):
    rows = [("山田太郎", cell), ("鈴木花子", cell), ("山田太朗", "やまだたろう")]
    (tmp_path / "list.csv").write_text("\n".join(map(",".join, [("氏名", "読み"), *rows])), "utf-8")
    for index in (
        kw.Index(kw.Entry(*row) for row in rows),
        kw.Index.from_file(tmp_path / "list.csv"),
    ):
        assert [(one.word, other.word) for one, other, _ in index.pairs()] == [
            ("山田太郎", "山田太朗")
        ]


def test_a_real_reading_is_no_placeholder_and_an_unknown_name_is_no_name():
    assert kw.Index([kw.Entry("梨", "なし")]).search("り")[0].reading == "ナシ"
    assert not kw.Index(["不明", "不明", "氏名不詳", "氏名不詳", "なし", "なし"]).pairs()


def test_a_legal_form_in_a_reading_gives_no_second_entry(tmp_path):
    (tmp_path / "list.csv").write_text("名称,カナ\n青葉 港,ｱｵﾊﾞ(ｶ)ﾐﾅﾄ\n", "utf-8")
    index = kw.Index.from_file(tmp_path / "list.csv")
    assert len(index) == 1
    (link,) = index.link(["有限会社アオバミナト", "株式会社アオバミナト"])
    assert (link.second.word, link.similarity) == ("株式会社アオバミナト", 1)


def test_the_readings_of_one_row_are_no_pair(tmp_path):
    (tmp_path / "list.csv").write_text("名称,読み\n日本,にほん/にっぽん\n二本,にほん\n", "utf-8")
    (pair,) = kw.Index.from_file(tmp_path / "list.csv").pairs(0)
    assert (pair.first.word, pair.second.word, pair.similarity) == ("日本", "二本", 1)


def test_a_shared_ending_counts_for_as_much_as_it_is_rare():
    names = ["カサタナカブキ", "カサタマカブキ", "ホヘトロカブキ", "ミメモセカブキ", "ラリ", "レロ"]
    profile = load_profile("spelling")
    mora = profile.costs[to_sounds("カナ")[0], GAP]
    core = profile.costs[to_sounds("カサタナカ")[:-1], GAP].sum()
    # Four of the six have カブキ, and the pair itself is not counted.
    size = core + mora * math.log10(6 / 2)
    expected = 1 - plain_distance(*names[:2], profile) / size
    assert alike(*names) == pytest.approx(expected, abs=0.001)
    assert alike(*names) < alike(*names[:2])


@pytest.mark.parametrize(
    "shape", ["{}錠10mg", "{}支店", "トウキョウトリツ{}", "{}ホールディングス"]
)
def test_a_shared_part_makes_no_pair(shape):
    names = [shape.format(name) for name in [*DRUGS, "アムロシン"]]
    assert [(one.word, other.word) for one, other, _ in kw.Index(names).pairs()] == [
        (names[0], names[-1])
    ]


def test_a_name_may_lack_an_ending_that_many_have():
    branches = kw.Index(name + "支店" for name in ["青葉", "新宿", "渋谷", "横浜", "梅田"])
    bare = kw.Index(["ｼﾝｼﾞﾕｸ", "ﾜｶﾊﾞ", "ｱｵﾊﾞ"])
    assert [link.second.word for link in bare.link(branches)] == ["新宿支店", "青葉支店"]
    assert [link.second.word for link in branches.link(bare)] == ["ｱｵﾊﾞ", "ｼﾝｼﾞﾕｸ"]
    assert not kw.Index(["ﾜｶﾊﾞｼﾃﾝ"]).link(branches)


def test_two_shared_endings_still_differ():
    families = ["佐藤", "鈴木", "田中", "高橋", "渡辺", "小林", "山本", "長谷川"]
    for endings in [("太郎", "花子"), ("銀行", "証券")]:
        assert not kw.Index(family + ending for family in families for ending in endings).pairs()
