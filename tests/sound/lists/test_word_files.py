import csv
import io
import json

import openpyxl
import pytest

import kikiwake as kw
from kikiwake._sound.lists.filters import parse_where
from kikiwake._sound.phonetics.reading import read

HEADER = ["id", "original", "surface", "pronunciation", "prefecture"]
ROWS = [
    ["1", "橋本駅", "橋本", "はしもと", "神奈川県"],
    ["2", "足本駅", "足本", "アシ モト", "福島県"],
    ["3", "ジャン＝ポール", "ジャン＝ポール", "じゃん＝ぽーる", "福島県"],
    ["4", "郡山駅", "郡山", "", "福島県"],
    ["5", "Jヴィレッジ駅", "Jヴィレッジ", "Jヴィレッジ", "福島県"],
    ["6", "西15丁目駅", "西15丁目", "にし15ちょうめ", "北海道"],
]
READINGS = {
    "橋本": "ハシモト",
    "足本": "アシモト",
    "ジャン＝ポール": "ジャンポール",
    "郡山": "コオリヤマ",
    "Jヴィレッジ": "ジェイヴィレッジ",
    "西15丁目": "ニシジューゴチョーメ",
}


def entries(index):
    return {hit.word: hit.reading for hit in index.search("ア", k=100)}


def as_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(text, name="words.csv", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return kw.Index.from_file(tmp_path / name, **options)

    return load


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"])
@pytest.mark.parametrize("separator", ",;\t")
def test_any_encoding_and_separator_under_a_title(load, encoding, separator):
    rows = [["駅の一覧"], [], HEADER, *ROWS[:3], [], *ROWS[3:]]
    index = load(as_text(rows, delimiter=separator), saved_as=encoding)
    assert entries(index) == READINGS
    assert index.search("橋本")[0].fields == {
        "id": "1",
        "original": "橋本駅",
        "prefecture": "神奈川県",
    }


def test_json_and_workbooks_give_the_same(load, tmp_path):
    records = [
        dict(zip(HEADER, [int(row[0]), *row[1:3], row[3] or None, row[4]], strict=True))
        for row in ROWS
    ]
    book = openpyxl.Workbook()
    for row in [HEADER, *(list(record.values()) for record in records)]:
        book.active.append(row)
    book.save(tmp_path / "words.xlsx")
    expected = load(as_text([HEADER, *ROWS])).search("足音")
    assert load(json.dumps(records), "words.json").search("足音") == expected
    assert load("\n".join(map(json.dumps, records)), "words.jsonl").search("足音") == expected
    assert kw.Index.from_file(tmp_path / "words.xlsx").search("足音") == expected


@pytest.mark.parametrize(
    "text",
    [
        "word,reading\n小鳥遊,たかなし\n東,あずま\n",
        "READING,Word\nたかなし,小鳥遊\nあずま,東\n",
        "よみ,品詞,単語\nたかなし,姓,小鳥遊\nあずま,姓,東\n",
        "氏名（漢字）,氏名（カナ）\n小鳥遊,ﾀｶﾅｼ\n東,ｱｽﾞﾏ\n",
        "no,family_name,family_name_kana\n1,小鳥遊,タカナシ\n2,東,アズマ\n",
        "苗字,読み\n小鳥遊,たかなし\n東,あずま\n",
        "小鳥遊,たかなし\n東,あずま\n",
        "1,小鳥遊,たかなし,東京\n2,東,あずま,大阪\n",
        '{"小鳥遊": "たかなし", "東": "あずま"}',
        "!バージョン: 1\nたかなし\t小鳥遊\t姓\nあずま\t東\t姓\n",
        "# Names, with readings\n小鳥遊,たかなし\n東,あずま\n",
        "小鳥遊,タカナシ,氏名\n東,アズマ,氏名\n",
        "よみ,表記,分類名\nたかなし,小鳥遊,人名\nあずま,東,人名\n",
        "名簿,2024年版\n氏名,よみ\n小鳥遊,たかなし\n東,あずま\n",
        "word reading\n小鳥遊 たかなし\n東 あずま\n",
    ],
)
def test_the_columns_are_found(load, text):
    assert entries(load(text)) == {"小鳥遊": "タカナシ", "東": "アズマ"}


@pytest.mark.parametrize(
    "lookalike",
    [("たかなし", "小鳥遊"), ("たんご", "単語"), ("かな", "仮名"), ("あり", "ありがとう")],
)
@pytest.mark.parametrize("at", [0, 2])
def test_an_entry_that_looks_like_a_header_is_kept(load, lookalike, at):
    rows = [("はしもと", "橋本"), ("あずま", "東"), ("ねこ", "猫")]
    rows.insert(at, lookalike)
    text = "".join(f"{reading}\t{word}\t名詞\n" for reading, word in rows)
    assert set(entries(load(text, "user.txt"))) == {word for _, word in rows}


@pytest.mark.parametrize(
    "entry",
    ["発音,はつおん", "発音,ハツオン", "読み,よみ", "仮名,かな", "名前,ナマエ", "黄泉,よみ"],
)
@pytest.mark.parametrize("form", ["{},{}\n", "{1}\t{0}\n", "7,{},{},備考\n"])
def test_a_first_entry_with_a_known_name_is_one_more_word(load, entry, form):
    rows = [entry.split(","), ["橋本", "はしもと"], ["東", "あずま"]]
    found = entries(load("".join(form.format(*row) for row in rows)))
    assert found == {word: read(reading) for word, reading in rows}


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize(
    "top",
    [
        "駅の一覧\n駅名",
        "東北本線\n駅名",
        "名簿\n2024年4月\n\n名前",
        "駅一覧,2024\nname",
        "取扱品\n商品名",
    ],
)
def test_neither_the_title_nor_the_header_of_one_column_is_a_word(load, name, top):
    with pytest.warns(kw.KikiwakeWarning, match="for the header .* for a title"):
        assert set(entries(load(f"{top}\n郡山\n橋本\n福島\n", name))) == {"郡山", "橋本", "福島"}


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize(
    "words", ["さくら かな ゆい", "きのこ 言葉 足音", "ギタリスト 名前 足音", "手帳 鉛筆 漢字 辞書"]
)
def test_words_above_an_everyday_name_for_a_column_are_no_title(load, name, words):
    with pytest.warns(kw.KikiwakeWarning, match="is read as a word"):
        assert set(entries(load(words.replace(" ", "\n"), name))) == set(words.split())


def test_a_heading_with_its_own_reading_is_an_entry_in_doubt(load):
    with pytest.warns(kw.KikiwakeWarning, match="Line 1 is read as a word"):
        assert set(entries(load("氏名,シメイ\n山田,ヤマダ\n"))) == {"氏名", "山田"}


def test_a_header_may_have_the_reading_first_above_words_in_kana(load):
    text = "読み,タイトル\nれもん,レモン\nちぇりー,チェリー\n"
    assert set(entries(load(text))) == {"レモン", "チェリー"}


def test_a_plain_list_may_start_with_a_heading_or_with_an_everyday_word(load):
    assert set(entries(load("駅名\n郡山\n", "words.txt"))) == {"郡山"}
    with pytest.warns(kw.KikiwakeWarning, match="Line 2 is read as a word.*--header-line 2"):
        assert set(entries(load("橋本\n名前\n郡山\n", "words.txt"))) == {"橋本", "名前", "郡山"}


@pytest.mark.parametrize(
    "text",
    [
        "会社名,フリガナ,氏名\n山田商事,ヤマダショウジ,山田\n",
        "氏名,会社名,読み\n山田,日立,ひたち\n",
    ],
)
def test_a_reading_belongs_to_the_column_before_it(load, text):
    with pytest.warns(kw.KikiwakeWarning, match="derived from '氏名'"):
        assert entries(load(text)) == {"山田": "ヤマダ"}
    by_company = entries(load(text, word_column="会社名"))
    assert by_company in ({"山田商事": "ヤマダショウジ"}, {"日立": "ヒタチ"})


@pytest.mark.parametrize(
    "text",
    [
        "会社名,ふりがな,氏名,フリガナ\n日立,ひたち,中島,ナカシマ\n",
        "会社名,フリガナ,氏名,氏名カナ\n日立,ヒタチ,中島,ナカシマ\n",
        "氏名,部署,フリガナ\n中島,営業,ナカシマ\n",
        "部署,フリガナ,氏名\n営業,ナカシマ,中島\n",
        "氏名,ローマ字,フリガナ\n中島,Nakashima,ナカシマ\n",
        "ローマ字,フリガナ,氏名\nNakashima,ナカシマ,中島\n",
        "id,フリガナ,氏名\n1,ナカシマ,中島\n",
    ],
)
def test_a_word_finds_its_own_reading_among_other_columns(load, text):
    assert entries(load(text)) == {"中島": "ナカシマ"}


def test_an_ime_dictionary(load):
    text = (
        "!Microsoft IME Dictionary Tool\r\n!Version:\r\n!Format:WORDLIST\r\n\r\n"
        "たかなし\t小鳥遊\t姓\r\nぴかちゅう\tピカチュウ\t名詞\tゲーム\r\nいーぶい\tイーブイ\t名詞\r\n"
    )
    index = load(text, "user.txt", "utf-16")
    assert entries(index) == {
        "小鳥遊": "タカナシ",
        "ピカチュウ": "ピカチュウ",
        "イーブイ": "イーブイ",
    }
    assert [hit.word for hit in index.search("ピカ", where={"pos": "姓"})] == ["小鳥遊"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("橋本 はしもと\n東 あずま\n", "a word and its reading"),
        ("橋本（はしもと）\n東（あずま）\n", "a word and its reading"),
        ("橋本,神奈川\n郡山,福島\n", "which column .* holds each word"),
        (
            "橋本,はしもと,かながわ\n郡山,こおりやま,ふくしま\n",
            "which column .* holds each reading",
        ),
        ("選手,球団\n大谷,ドジャース\n鈴木,カブス\n今永,カブス\n", "holds each word"),
        ('word,note\n"橋本,a\n東,b\n西",c\n', "stray"),
        ("word\n", "no rows below its header"),
        ("😀\n", "no word that can be read: line 1"),
    ],
)
def test_an_ambiguous_file_names_the_cause(load, text, cause):
    with pytest.raises(kw.InputError, match=cause):
        load(text)


@pytest.mark.parametrize(
    ("text", "warning", "reading"),
    [
        ("name,company,company_kana\n山田,日立,ヒタチ\n", "If 'company_kana' holds", "ヤマダ"),
        ("山田,でんき\n", "does not sound like column 1", "デンキ"),
        ("word,reading\n山田,yamada\n", "Latin letters", "ヤマダ"),
        ("名簿,営業\n氏名,よみ\n山田,やまだ\n", "for a title: '名簿'", "ヤマダ"),
        ("一覧\nword\n山田\n", "for a title: '一覧'", "ヤマダ"),
    ],
)
def test_a_doubtful_guess_is_warned_of(load, text, warning, reading):
    with pytest.warns(kw.KikiwakeWarning, match=warning):
        assert entries(load(text)) == {"山田": reading}


def test_a_plain_list_keeps_a_word_that_looks_like_a_header(load):
    assert set(entries(load("橋本\nname\n山田\n", "words.txt"))) == {"橋本", "name", "山田"}


def test_a_hash_starts_a_comment_only_before_a_space(load):
    index = load("# 果物\nりんご\n#MeToo運動\nみかん\n", "words.txt")
    assert set(entries(index)) == {"りんご", "#MeToo運動", "みかん"}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("駅名,よみ,name\n十三,じゅうそう,Juso\n", "十三"),
        ("name,kanji,kana\nJuso,十三,じゅうそう\n", "十三"),
        ("name,駅名\n十三,十三駅\n", "十三"),
        ("name,title,kana\nApple,会社,あっぷる\n", "Apple"),
        ("name,店名,よみ\nJuso,十三,じゅうそう\n", "十三"),
        ("name,name_ja,kana\nJuso,十三,じゅうそう\n", "十三"),
        ("氏名,フリガナ,title\n中島,ナカジマ,部長\n", "中島"),
        ("id,name,kana\n1,109,まるきゅう\n", "109"),
    ],
)
def test_of_several_known_names_a_translation_is_not_the_word(load, text, word):
    assert list(entries(load(text))) == [word]


@pytest.mark.parametrize(
    ("row", "readings"),
    [
        ("中島,ナカジマ（ナカシマ）", {"ナカジマ", "ナカシマ"}),
        ("中島,なかじま (なかしま)", {"ナカジマ", "ナカシマ"}),
        ("中島,なかじま（旧姓）", {"ナカジマ"}),
        ("中島太郎,なかじま（なかしま） たろう", {"ナカジマタロウ", "ナカシマタロウ"}),
        ("中島花子,なかじま（旧姓）はなこ", {"ナカジマハナコ"}),
        ("府中（東京）,ふちゅう（とうきょう）", {"フチュウトウキョウ"}),
    ],
)
def test_a_reading_in_brackets(load, row, readings):
    assert {hit.reading for hit in load(f"word,reading\n{row}\n").search("ア")} == readings


@pytest.mark.parametrize(
    "flags", [("姓+名", "せい+めい"), ("姓＋名", "せい + めい"), ("1+2", "3+4")]
)
def test_columns_are_joined(load, flags):
    text = "姓,名,せい,めい\n中島,太郎,なかじま/なかしま,たろう\n東,花子,あずま,\n西,,にし,\n"
    header_line = 1 if flags[0] == "1+2" else None
    index = load(text, word_column=flags[0], reading_column=flags[1], header_line=header_line)
    assert {(hit.word, hit.reading) for hit in index.search("ア")} == {
        ("中島太郎", "ナカジマタロウ"),
        ("中島太郎", "ナカシマタロウ"),
        ("東花子", "アズマハナコ"),
        ("西", "ニシ"),
    }


def test_a_column_may_have_a_plus_in_its_name(load):
    assert list(entries(load("姓,姓+名\n東,東花子\n", word_column="姓+名"))) == ["東花子"]


def test_a_filter_can_match_part_of_a_cell(load):
    index = load("word,team\n小林,巨人・阪神\n掛布,阪神\n長嶋,巨人\n")

    def kept(where):
        return {hit.word for hit in index.search("ア", where=where)}

    assert kept({"team~": "阪神"}) == kept(parse_where(["Team ～阪神"])) == {"小林", "掛布"}
    assert kept({"team": "阪神"}) == {"掛布"}
    assert kept(parse_where(["team~・", "team=巨人"])) == {"小林", "長嶋"}
    with pytest.raises(kw.InputError, match="use ~ for ="):
        kept({"team": "阪"})
    with pytest.raises(kw.InputError, match="No entry has team~'広島'"):
        kept({"team~": "広島"})


def test_one_line_says_what_was_taken(load, caplog, tmp_path):
    caplog.set_level("INFO", "kikiwake")
    load("駅の一覧\n駅名,よみ,name\n十三,じゅうそう,Juso\n# 以上\n", saved_as="cp932")
    assert caplog.messages == [
        f"Read {tmp_path / 'words.csv'} as CSV in cp932; header on line 2; "
        "columns '駅名', 'よみ', 'name'; word in '駅名'; reading in 'よみ'; "
        "rows: 1 read, 2 skipped (above the header: line 1) (comment: line 4)."
    ]


def test_a_word_is_found_by_each_of_its_readings(load):
    hits = load("word,reading\n日本,にほん/にっぽん\nA/B,えー/びー\n").search("ニホン")
    assert [hit.reading for hit in hits] == ["ニホン", "ニッポン", "エービー"]


def test_columns_can_be_named_or_numbered(load):
    text = "甲,乙,丙\n橋本,かながわ,はしもと\n"
    assert entries(load(text, word_column="甲", reading_column="丙")) == {"橋本": "ハシモト"}
    assert entries(load(text[6:], word_column=1, reading_column=3)) == {"橋本": "ハシモト"}


def test_skipped_rows_are_counted_and_named_by_line(load):
    with pytest.warns(
        kw.KikiwakeWarning, match=r"2 of 3 words .* line 3 \('😀'\), line 5 \(no word"
    ):
        assert len(load("word,reading\n東,あずま\n😀,\n\n,なし\n")) == 1


def test_where_applies_before_the_cut(load):
    index = load(as_text([HEADER, *ROWS]))
    assert [hit.word for hit in index.search("橋本", 1, where={"Prefecture": "北海道"})] == [
        "西15丁目"
    ]
    either = index.search("橋本", where={"prefecture": ["北海道", "神奈川県"]})
    assert [hit.word for hit in either] == ["橋本", "西15丁目"]
    assert index.search_many(["橋本"], where={"prefecture": "北海道", "id": 1}) == [[]]
    with pytest.raises(kw.InputError, match="No entry has prefecture='福島'"):
        index.search("橋本", where={"prefecture": "福島"})
    with pytest.raises(kw.InputError, match="no column 'city'"):
        index.search("橋本", where={"city": "郡山"})


def test_a_filtered_search_equals_a_search_of_the_filtered_list():
    words = kw.load_phonetic_search_dataset(kw.DEFAULT_DATASET_PATH).words[::5]
    index = kw.Index(kw.Entry(word, fields={"group": n % 7}) for n, word in enumerate(words))
    part = kw.Index(words[3::7])
    for query in words[::100]:
        found = [(hit.word, hit.distance) for hit in index.search(query, where={"group": 3})]
        assert found == [(hit.word, hit.distance) for hit in part.search(query)]


def test_a_list_past_the_limit_is_refused(load):
    with pytest.raises(kw.InputError, match="limit of 5,000,000"):
        load("ア\n" * 5_100_000, "words.txt")
