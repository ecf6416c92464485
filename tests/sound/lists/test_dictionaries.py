import pytest

import kikiwake as kw
from kikiwake._base.tables.options import WordFileOptions
from kikiwake._sound.lists.word_file import parse_word_list

MECAB = "{},1293,1293,8000,名詞,固有名詞,地域,一般,*,*,{},{},{}\n"


def parse(text, saved_as="utf-8", **options):
    data = text.encode(saved_as)
    (words, readings, columns, _), summary = parse_word_list(
        data, "list", WordFileOptions(**options)
    )
    fields = {name: list(map(it.cell, range(len(words)))) for name, it in columns.items()}
    return list(map(" ".join, zip(words, readings.firsts, strict=True))), fields, summary


@pytest.mark.parametrize("pos", ["地名", "名詞", "名前", "駅", "品詞なし", "短縮よみ", "noun"])
def test_an_ime_export_has_no_header_whatever_its_parts_of_speech(pos):
    entries, fields, summary = parse(
        f"はなてん\t放出\t{pos}\nじゅうそう\t十三\t{pos}\nきれ\t喜連\t{pos}"
    )
    assert entries == ["放出 ハナテン", "十三 ジュウソウ", "喜連 キレ"]
    assert fields == {"pos": [pos] * 3}
    assert (summary["format"], summary["warnings"]) == ("TSV from an IME", [])


def test_an_ime_export_may_start_with_an_abbreviation():
    entries, _, _ = parse("ky\t空気\t短縮よみ\nきれ\t喜連\t地名\nあずま\t東\t姓\n")
    assert [entry.split()[0] for entry in entries] == ["空気", "喜連", "東"]


@pytest.mark.parametrize("encoding", ["utf-8", "euc_jp"])
def test_skk(encoding):
    entries, fields, summary = parse(
        ";; okuri-ari entries.\nいあわs /居合/\n;; okuri-nasi entries.\n"
        "じゅうそう /十三;大阪/重曹/\n#ばん /#1番/\n>てき /的/\n",
        encoding,
    )
    assert entries == ["十三 ジュウソウ", "重曹 ジュウソウ", "的 テキ"]
    assert fields == {"note": ["大阪", "", ""]}
    assert (summary["format"], summary["encoding"]) == ("SKK", encoding)
    assert summary["skipped"] == {
        "comment": ["line 1", "line 3"],
        "not a whole entry": ["line 2", "line 5"],
    }


@pytest.mark.parametrize(
    "program",
    ["(make-string 3 ?あ)", "(current-time-string);今", '(format-time-string "%Y/%m")', "(+ 1 2)"],
)
def test_lisp_in_skk_is_counted_and_is_no_word(program):
    entries, _, summary = parse(f"かぶ /株/{program}/(株)/\nいま /{program}/\n")
    assert entries == ["株 カブ", "(株) カブ"]
    assert summary["skipped"] == {"Lisp code": ["line 1", "line 2"]}


def test_edict():
    entries, fields, summary = parse(
        "　？？？ /ENAMDICT/\n十三 [じゅうそう] /(p) Juso/\nナンバ /(p) Namba, Osaka/(s) Nanba/\n"
    )
    assert entries == ["十三 ジュウソウ", "ナンバ ナンバ"]
    assert fields == {"gloss": ["(p) Juso", "(p) Namba, Osaka/(s) Nanba"]}
    assert summary["format"] == "EDICT"


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("きれ /喜連;地名 [大阪] /", "喜連 キレ"),
        ("喜連, 1.0, 1.0, 9, 名詞, *, *, *, *, *, 喜連, キレ, キレ,", "喜連 キレ"),
        ("アイス /ice/", "アイス アイス"),
        (MECAB.format('"1,2"', '"1,2"', "イチニ", "イチニ"), "1,2 イチニ"),
        (MECAB.replace("1293", "*").format("喜連", "喜連", "キレ", "キレ"), "喜連 キレ"),
    ],
)
def test_a_format_is_known_whatever_its_cells_hold(text, entry):
    assert parse(text)[0] == [entry]


def test_edict2_gives_each_spelling_its_own_readings():
    entries, _, _ = parse("日本(P);大和 [にほん(日本)(P);やまと] /(n) Japan/EntL1X/\n")
    assert entries == ["日本 ニホン", "日本 ヤマト", "大和 ヤマト"]


def test_mecab():
    text = MECAB.format("十三", "十三", "ジュウソウ", "ジューソー")
    text += MECAB.format("喜連", "喜連", "キレ", "*")
    entries, fields, _ = parse(text)
    assert entries == ["十三 ジューソー", "喜連 キレ"]
    assert fields["pos2"] == ["地域", "地域"]
    assert parse(text, word_column="1", reading_column="12")[0] == ["十三 ジュウソウ", "喜連 キレ"]


@pytest.mark.parametrize("extra", ["大阪", "1/5,C1"])
@pytest.mark.parametrize("plain_rows", [0, 2])
def test_mecab_rows_may_have_more_columns(extra, plain_rows):
    row = MECAB.format("十三", "十三", "ジュウソウ", "ジューソー")
    entries, fields, summary = parse(row * plain_rows + row.replace("\n", f",{extra}\n"))
    assert entries == ["十三 ジューソー"] * (plain_rows + 1)
    assert (fields["extra"], summary["skipped"]) == ([""] * plain_rows + [extra], {})


def test_a_header_above_mecabs_columns_names_them():
    header = "word,l,r,cost,a,b,c,d,e,f,base,yomi,sound\n"
    entries, fields, _ = parse(
        header + 2 * MECAB.format("十三", "十三", "ジュウソウ", "ジューソー")
    )
    assert entries == ["十三 ジュウソウ"] * 2
    assert fields["sound"] == ["ジューソー"] * 2


def test_a_dictionary_of_comments_alone_is_refused():
    with pytest.raises(kw.InputError, match="has no rows"):
        parse("# nothing yet\n")
