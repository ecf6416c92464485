"""The kinds of word that OpenJTalk alone misreads, each beside its like that it reads right."""

import itertools

import pytest

from kikiwake._sound.phonetics.kana import tidy, tidy_with_offsets
from kikiwake._sound.phonetics.passages import read_passage
from kikiwake._sound.phonetics.reading import read


def pairs(table: str) -> list[tuple[str, str]]:
    words = table.split()
    return list(zip(words[::2], words[1::2], strict=True))


def tokens(text: str) -> list[tuple[str, str]]:
    return [(text[token.start : token.end], token.reading) for token in read_passage(text)]


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        目と目 メトメ  山や川 ヤマヤカワ  魚か肉 サカナカニク  中は ナカワ  朝が アサガ
        時よ止まれ トキヨトマレ  静かな夜 シズカナヨル  坊や ボーヤ  海の幸 ウミノサチ
    """),
)
def test_a_noun_does_not_swallow_its_particle(text, reading):
    assert read(text) == reading


def test_a_particle_that_was_swallowed_is_a_token_of_its_noun_s_phrase():
    found = [(t.start, t.end, t.part_of_speech, t.starts_phrase) for t in read_passage("光が")]
    assert found == [(0, 1, "名詞", True), (1, 2, "助詞", False)]


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        陽キャ ヨーキャ  陰キャな僕 インキャナボク  陽キャラ ヨーキャラ  鶏ミンチ トリミンチ
        終ベル シューベル  陽の光 ヒノヒカリ  山陰ツアー サンインツアー  神ゲー カミゲー
        鬼キャラ オニキャラ  生ビール ナマビール  米ドル ベードル  壁ドン カベドン
    """),
)
def test_a_kanji_before_katakana_is_read_as_before_other_loanwords(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        竿の先 サオノサキ  長い竿 ナガイサオ  昨日竿を買った キノーサオオカッタ  秤 ハカリ
        蔓が伸びる ツルガノビル  所帯を持つ ショタイオモツ  竹竿 タケザオ  投げ竿 ナゲザオ
        使用済み シヨーズミ  インスタ映え インスタバエ  その貪欲が ソノドンヨクガ
    """),
)
def test_only_the_second_part_of_a_compound_is_voiced(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        小籠に コカゴニ  建屋の中 タテヤノナカ  下道を走る シタミチオハシル  小籠町 コゴメマチ
        南国市小籠 ナンコクシコゴメ  妻籠に泊まる ツマゴニトマル  高山が来た タカヤマガキタ
    """),
)
def test_a_common_noun_comes_before_an_obscure_place(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        忘るな ワスルナ  恐るな オソルナ  流るな ナガルナ  倒る タオル  夢は消ゆ ユメワキユ
        捨つる スツル  過ぐ スグ  目覚む メザム  生れた ウマレタ  終る オワル  行なう オコナウ
        起る オコル  焦る アセル  話する ハナシスル  雪ふる ユキフル  忘れるな ワスレルナ
    """),
)
def test_a_classical_verb_gets_no_kana_that_are_not_written(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        ¥500 ゴヒャクエン  ￥1,200 センニヒャクエン  $5 ゴドル  €20 ニジューユーロ  £3 サンポンド
        ¥3万 サンマンエン  ¥3万5千 サンマンゴセンエン  ¥4 ヨエン  5€ ゴユーロ
        ¥500円 ゴヒャクエン  ¥100分 ヒャクエンブン
    """),
)
def test_a_currency_is_said_after_its_number(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "said"),
    pairs("""
        10:30 10時30分  9:05 9時5分  10:00 10時  23:59:59 23時59分59秒  ０４：０１ 4時1分
        開演:18:30 開演18時30分  8:15発 8時15分発  10:30分 10時30分
        2026/12/30 2026年12月30日  2026-04-01 2026年4月1日
    """),
)
def test_times_and_dates_are_read_with_their_units(text, said):
    assert read(text) == read(said)


@pytest.mark.parametrize(
    ("text", "reading"),
    pairs("""
        3:1 サンイチ  16:9 ジューロクキュー  1:100 イチヒャク  50:50 ゴジューゴジュー
        1:10の割合 イチジューノワリアイ  2026/13/1 ニセンニジューロクジューサンイチ
    """),
)
def test_other_numbers_get_no_units(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("copied", "typed"),
    pairs("⻑崎 長崎  ⻄⽇本 西日本  市⺠ 市民  ⻘⻯ 青竜  ⻲ 亀  ⿊⽥ 黒田  江⼾ 江戸  ⺁⻳ 厂龟"),
)
def test_a_radical_is_the_kanji_that_it_looks_like(copied, typed):
    assert tidy(copied) == typed
    assert tidy_with_offsets(copied) == (typed, list(range(len(copied))))


def test_a_time_or_a_price_is_one_token_in_its_place():
    assert tokens("⻑崎で１０：３０に￥500の｜本気《まじ》") == [
        ("⻑崎", "ナガサキ"),
        ("で", "デ"),
        ("１０：３０", "ジュージサンジュップン"),
        ("に", "ニ"),
        ("￥500", "ゴヒャクエン"),
        ("の", "ノ"),
        ("｜本気《まじ》", "マジ"),
    ]


def test_tokens_cover_any_mix_of_these_kinds():
    parts = ["目と", "目", "¥5", "$", "9:05", "2026/1/1", "消ゆ", "陽キャ", "竿", "《まじ》", " "]
    for text in map("".join, itertools.product(parts, repeat=3)):
        found = tokens(text)
        assert "".join(written for written, _ in found) == text
        assert all(written for written, _ in found)


@pytest.mark.parametrize(
    ("text", "same_as"),
    [
        ("1:25,000", "1 25,000"),
        ("縮尺1:50", "縮尺1 50"),
        ("10:00時", "10時"),
        ("2024/1/5日", "2024年1月5日"),
        ("陽ダマリ", "陽だまり"),
    ],
)
def test_a_rule_leaves_what_only_looks_like_its_kind(text, same_as):
    assert read(text) == read(same_as)
