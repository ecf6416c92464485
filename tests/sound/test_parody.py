import itertools
import random

import pytest
from plain_distance import plain_distance

import kikiwake as kw
from kikiwake._sound.parody import series
from kikiwake._sound.parody.sung_line import ways_to_sing
from kikiwake._sound.phonetics.alignment import deletion_cost
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.sounds import split_morae

MORAE = ["カ", "ガ", "サ", "イ", "シ", "オ", "コ", "ン", "ー"]
STATIONS = ["宇佐美", "大石田", "富山", "小山", "湖山", "神奈川", "昆布", "桜", "佐倉", "須崎"]
READINGS = [
    "ウサミ",
    "オオイシダ",
    "トヤマ",
    "オヤマ",
    "コヤマ",
    "カナガワ",
    "コンブ",
    "サクラ",
    "サクラ",
    "スサキ",
]
LINE = "兎追いしかの山"


@pytest.fixture(scope="module")
def index():
    rows = enumerate(zip(STATIONS, READINGS, strict=True))
    return kw.Index(kw.Entry(*entry, {"side": "odd" if n % 2 else "even"}) for n, entry in rows)


def words_of(line):
    return [word.word for word in line.words]


def every_series(text, entries, rarity_costs, options):
    """The least cost of each sequence of words, by trying every way to cut the line."""
    line, profile, least = ways_to_sing(text)[0], load_profile("parody"), {}
    word_cost = options["word_cost"] * 1000
    phrases = [] if options["cross_breaks"] else text.split()
    breaks = set(itertools.accumulate(len(split_morae(phrase)) for phrase in phrases))

    def go_on(start, words, cost):
        if start == len(line.morae):
            least[words] = min(cost, least.get(words, cost))
            return
        if line.morae[start] == "ー":
            return
        if start not in line.phrase_starts:
            cost += options["cut_cost"] * 1000
        for end in range(start + 1, len(line.morae) + 1):
            if end - 1 > start and end - 1 in breaks:
                break
            stretch = "".join(line.morae[start:end])
            deletion = deletion_cost(stretch, profile)
            loosest = int(deletion * (1 - options["min_similarity"]) + 1e-6)
            go_on(end, words, cost + word_cost + max(rarity_costs) + loosest)
            for (word, reading), rarity_cost in zip(entries, rarity_costs, strict=True):
                if word in words and not options["reuse"]:
                    continue
                if options["keep_length"] and len(split_morae(reading)) != end - start:
                    continue
                distance = plain_distance(stretch, reading, profile)
                if distance <= loosest or options["min_similarity"] == 0:
                    go_on(end, (*words, word), cost + word_cost + rarity_cost + distance)

    go_on(0, (), 0)
    return least


@pytest.mark.parametrize("seed", range(80))
def test_the_best_versions_are_those_of_brute_force(seed):
    draw = random.Random(seed)

    def reading(fewest, most):
        return draw.choice(MORAE[:3]) + "".join(draw.choices(MORAE, k=draw.randint(fewest, most)))

    text = draw.choice([reading(2, 4), " ".join([reading(1, 1)] * 3), reading(1, 2) * 2])
    entries = [(draw.choice("ABCDE"), reading(0, 3)) for _ in range(draw.randint(1, 5))]
    options = {
        "word_cost": draw.choice([0, 0.5, 2]),
        "cut_cost": draw.choice([0, 1]),
        "min_similarity": draw.choice([0, 0.4, 0.4, 0.7]),
        "keep_length": draw.random() < 0.3,
        "reuse": draw.random() < 0.3,
        "cross_breaks": seed % 2 == 1,
    }
    powers = [draw.randint(0, 2) for _ in entries]
    familiarity = draw.choice([0, 0.5])
    rarity_costs = [(max(powers) - power) * familiarity * 1000 for power in powers]
    rows = [
        kw.Entry(*entry, {"n": 10**power}) for entry, power in zip(entries, powers, strict=True)
    ]
    index = kw.Index(rows, frequency_column="n")

    least = every_series(text, entries, rarity_costs, options)
    (line,) = index.parody(text, familiarity=familiarity, versions=4, **options).lines
    assert [round(one.cost * 1000) for one in line.versions] == sorted(least.values())[:4]
    for version in line.versions:
        assert round(version.cost * 1000) == least[tuple(words_of(version))]


def test_a_word_explains_itself(index):
    first, second, third = index.parody(LINE).lines[0].words
    assert (first.word, first.reading, first.text, first.start, first.end) == (
        ("宇佐美", "ウサミ", "兎", 0, 3)
    )
    assert first.text + second.text + third.text == LINE
    (hit,) = index.search("ウサギ", 1)
    assert (first.distance, first.similarity, first.alignment, first.fields) == (
        (hit.distance, hit.similarity, hit.alignment, hit.fields)
    )
    assert [other.word for other in third.alternatives[:2]] == ["小山", "湖山"]


def test_a_song_keeps_its_shape_and_repeats_only_its_chorus(index):
    song = index.parody(f"{LINE}\r\n\r\n♪\nさくら😀さくら\nうさぎ　追いしかの山！\nのやま\n한국어")
    assert str(song).splitlines() == [
        "宇佐美 大石田 富山",
        "",
        "♪",
        "桜 [😀] 佐倉",
        "宇佐美 大石田 富山",
        "小山",
        "[한국어]",
    ]
    assert [gap.reason for gap in song.lines[3].gaps] == ["unreadable"]
    used = {word.word for line in song.lines for word in line.words}
    offered = {o.word for line in song.lines for word in line.words for o in word.alternatives}
    assert offered
    assert not offered & used


def test_two_rows_with_one_spelling_are_one_word():
    index = kw.Index([kw.Entry("佐倉", "さくら"), kw.Entry("佐倉", "さぐら")])
    assert str(index.parody("さくら\nさぐら")) == "佐倉\n[さぐら]"
    assert str(index.parody("さくら\nさぐら", reuse=True)) == "佐倉\n佐倉"


def test_a_stretch_that_nothing_fits_stays_as_written():
    (line,) = kw.Index(["ウサミ"]).parody(LINE).lines
    assert str(line) == "ウサミ [追いしかの山]"
    assert [(gap.reason, gap.start, gap.end) for gap in line.gaps] == [("no fit", 3, 10)]


def test_lines_are_read_as_sung_and_ruby_overrides(index):
    lines = index.parody("夢は町へ\n｜本気《まじ》で").lines
    assert [line.reading for line in lines] == ["ユメワマチエ", "マジデ"]
    assert index.parody("｜本気《うさぎ》").lines[0].words[0].text == "本気"


def test_kana_in_parentheses_right_after_kanji_is_ruby(index):
    lines = index.parody("本気(うさぎ)\n運命（サダメ）に\n山 (やま)\nやま(やま)").lines
    assert [line.reading for line in lines] == ["ウサギ", "サダメニ", "ヤマヤマ", "ヤマヤマ"]
    assert lines[0].words[0].text == "本気"
    assert lines[1].text == "運命（サダメ）に"


@pytest.mark.parametrize("heading", ["[Verse 1]", "【サビ】", " ［Ａメロ］\u3000"])
def test_a_heading_stays_and_uses_up_no_word(index, heading):
    assert str(index.parody(f"{heading}\n兎", min_similarity=0)) == f"{heading}\n宇佐美"


@pytest.mark.parametrize(
    ("stretch", "morae"),
    [("運命", (3, 6)), ("の運命は", (2, 7)), ("街", (7, 9)), ("ｻﾀﾞﾒ", (3, 6)), ("my star", (9, 14))],
)
def test_a_lock_names_its_stretch_as_the_result_shows_it(index, stretch, morae):
    (line,) = index.parody("君の｜運命《さだめ》は 街(まち)、My Star!", lock={stretch: "桜"}).lines
    assert [(word.start, word.end) for word in line.words if word.locked] == [morae]


def test_a_cut_inside_a_kanji_word_is_shown_in_kana():
    (line,) = kw.Index(["トー", "キョーノ"]).parody("東京の", word_cost=0).lines
    assert [word.text for word in line.words] == ["とー", "きょーの"]


def test_keeping_the_length(index):
    assert str(index.parody("こぶ")) == "昆布"
    assert str(index.parody("こぶ", keep_length=True)) == "[こぶ]"


@pytest.mark.parametrize(
    "lock",
    [
        {"の山": "湖山"},
        {"のやま": "湖山"},
        [kw.Lock("湖山", line=1)],
        [kw.Lock("湖山", line=2, start=7, end=10)],
    ],
)
def test_the_rest_is_made_again_around_a_lock(index, lock):
    song = index.parody(f"{LINE}\n{LINE}\nとやま", lock=lock)
    assert str(song).splitlines() == ["宇佐美 大石田 湖山"] * 2 + ["富山"]
    assert [word.locked for word in song.lines[0].words] == [False, False, True]


def test_an_alternative_can_be_locked_and_no_earlier_line_takes_it(index):
    lyrics = f"さぐら\n{LINE}"
    wanted = next(
        o for o in index.parody(lyrics).lines[1].words[0].alternatives if o.word == "佐倉"
    )
    song = index.parody(lyrics, lock=[wanted], ban=["桜"])
    assert words_of(song.lines[1])[0] == "佐倉"
    assert not {"桜", "佐倉"} & set(words_of(song.lines[0]))


def test_a_locked_word_need_not_be_in_the_list(index):
    word = index.parody(LINE, lock=[kw.Lock("鰻", "兎", reading="うなぎ")]).lines[0].words[0]
    assert (word.word, word.reading, word.distance) == ("鰻", "ウナギ", kw.distance("兎", "ウナギ"))


def test_where_keeps_to_a_part_of_the_list_and_leaves_the_index_as_it_was(index):
    assert str(index.parody("とやま", where={"side": "odd"})) == "小山"
    assert index.search("とやま", 1, where={"side": "odd"})[0].word == "小山"


def test_a_weight_multiplies_the_cost_of_its_mora():
    index = kw.Index(["ガサ", "カタ"])
    for weights, word, other in [([3, 0.5], "カタ", "サ"), ([0.5, 3], "ガサ", "カ")]:
        (line,) = index.parody("かさ", weights={1: weights}, word_cost=0).lines
        assert words_of(line) == [word], other
        assert line.cost == pytest.approx(0.5 * kw.distance("カサ", word), abs=0.001)


def test_a_line_that_cannot_be_proved_best_is_named(index, monkeypatch):
    monkeypatch.setattr(series, "MOST_STEPS", 5)
    with pytest.warns(kw.KikiwakeWarning, match="cheaper series may exist"):
        (line,) = index.parody("おやまおやまおやまおやま").lines
    assert len(set(words_of(line))) == len(line.words) >= 3


@pytest.mark.parametrize(
    ("lyrics", "options", "named"),
    [
        (["兎"], {}, "one string"),
        ("あ\n" * 100_001, {}, "limit of 200,000"),
        ("\n" + "あ" * 301, {}, "Line 2 has 301"),
        (LINE, {"lock": {"亀": "富山"}}, "no stretch '亀'"),
        (LINE, {"lock": {"の山": "富山", "かの山": "小山"}}, "overlap"),
        (LINE, {"lock": [kw.Lock("富山", line=2)]}, "no line 2"),
        (LINE, {"lock": [kw.Lock("富山", line=1, start=8, end=11)]}, "morae 8 to 11"),
        (LINE, {"lock": ["富山"], "ban": ["富山"]}, "both locked and banned"),
        (LINE, {"weights": {1: [1, 2]}}, "needs 10 weights"),
        (LINE, {"weights": {1: [9] * 10}}, "from 0 to 5"),
        (LINE, {"word_cost": -1}, "word_cost"),
        (LINE, {"versions": 0}, "versions"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_its_cause(index, lyrics, options, named):
    with pytest.raises(kw.InputError, match=named):
        index.parody(lyrics, **options)


def test_a_ban_that_names_no_word_is_reported(index):
    with pytest.warns(kw.KikiwakeWarning, match="富士"):
        index.parody(LINE, ban=["富士"])


def test_exclude_same_avoids_the_lyrics_own_words_however_they_are_spelled():
    index = kw.Index(["ウサギ", "うさぎ", "ウナギ", "ヤマ", "ヌマ", "ハマ"])
    assert str(index.parody("兎、山")) == "ウサギ ヤマ"
    assert str(index.parody("兎、山", exclude_same=True)) == "ウナギ ハマ"
