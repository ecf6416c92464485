"""The writer's breaks and slashes, locks through edits, English, and timed lyrics."""

import itertools
import random

import pytest
from plain_distance import plain_distance

import kikiwake as kw
from kikiwake._sound.parody.marking import with_cuts
from kikiwake._sound.parody.sung_line import ways_to_sing
from kikiwake._sound.phonetics.profile import load_profile

WORDS = [
    "ウサミ",
    "オイシカ",
    "ノヤマ",
    "オイシ",
    "カノヤマ",
    "ウサ",
    "ギオイ",
    "フルサト",
    "コキュウ",
]


@pytest.fixture(scope="module")
def index():
    return kw.Index(WORDS)


def stretches(line):
    return [(part.start, part.end) for part in line.parts]


@pytest.mark.parametrize("mark", [" ", "　", "、", ", ", "！", "…", "」「"])
def test_a_word_does_not_cross_a_written_break(mark):
    index = kw.Index(["ウサギ", "オイシカ", "ノヤマ", "オイチ", "カノヤミ"])
    lyrics = mark.join(["うさぎ", "おいし", "かのやま"])
    assert str(index.parody(lyrics)) == "ウサギ オイチ カノヤミ"
    assert str(index.parody(lyrics, cross_breaks=True)) == "ウサギ オイシカ ノヤマ"
    assert "オイシカ" in str(index.parody(lyrics, lock={"おいしか": "オイシカ"}))
    # A repeat has the same words, so it must not make the first line cross its breaks.
    assert set(str(index.parody(f"うさぎおいしかのやま\n{lyrics}")).split("\n")) == {
        "ウサギ オイチ カノヤミ"
    }


@pytest.mark.parametrize(
    ("text", "cuts"),
    [
        ("兎追いし/かの山", [6]),
        ("うさ／ぎ おい / しかのやま", [2, 5]),
        ("兎《う/さぎ》追いしかの山", [1]),
        ("兎追/いしかの山", [4]),
        ("兎追いしかの山/", []),
        ("東/京/タワ/ー", [2, 4]),
        ("横/須賀へ", [2]),
    ],
)
def test_slashes_are_the_only_cuts_and_change_no_reading(index, text, cuts):
    (line,) = index.parody(text).lines
    assert line.reading == index.parody(text.replace("/", "").replace("／", "")).lines[0].reading
    assert stretches(line) == list(itertools.pairwise([0, *cuts, len(line.morae)]))
    assert line.text == text


def test_a_stretch_between_slashes_that_is_too_long_for_a_word_stays(index):
    (line,) = index.parody("うさぎ/" + "かのやま" * 10).lines
    assert [str(part)[:4] for part in line.parts] == ["ウサミ", "[かのや"]


@pytest.mark.parametrize(
    "text", ["忘れがたき故郷(ふるさと)", "夢は今も、めぐりて", "Check it out, 2人で", "春😀の小川"]
)
def test_any_cuts_can_be_written_into_a_line(text):
    draw = random.Random(0)
    for way in ways_to_sing(text):
        places = [at for at in range(1, len(way.morae)) if way.can_cut(at)]
        for count in range(5):
            cuts = draw.sample(places, count)
            (marked,) = ways_to_sing(with_cuts(way, cuts))
            assert marked.reading == way.reading
            assert marked.cuts == {0, *cuts, len(way.morae), *way.unreadable}


def test_repeats_follow_the_ruby_and_slashes_of_a_chorus_line(index):
    lines = index.parody("故郷の山\n故郷《ふる/さと》の山\n故郷 の山\n故郷《こきょう》の山").lines
    assert [line.reading for line in lines] == [*["フルサトノヤマ"] * 3, "コキョウノヤマ"]
    assert stretches(lines[0]) == [(0, 2), (2, 7)]
    assert lines[0].text == "故郷の山"


def test_a_lock_follows_its_stretch_through_an_edit(index):
    words = index.parody("うさぎ おいし かのやま").lines[0].words
    with pytest.warns(kw.KikiwakeWarning, match=f"stretches have changed: '{words[1].word}'"):
        (line,) = index.parody("うさぎ あおしい かのやま", lock=words).lines
    locked = [(word.word, word.text.strip()) for word in line.words if word.locked]
    assert locked == [(words[0].word, "うさぎ"), (words[2].word, "かのやま")]


@pytest.mark.parametrize("seed", range(5))
def test_locks_with_no_place_take_the_nearest_free_stretches_in_turn(seed):
    draw, profile = random.Random(seed), load_profile("parody")
    lines = ["".join(draw.choices("カサトミルゴン", k=8)) for _ in range(6)]
    locks = list(
        dict.fromkeys("サ" + "".join(draw.choices("カサトミルゴン", k=2)) for _ in range(6))
    )
    free = [(n, a, b) for n in range(6) for a in range(8) for b in range(a + 1, min(a + 6, 8) + 1)]
    expected = set()
    for word in locks:
        n, a, b = min(
            free, key=lambda it: plain_distance(lines[it[0]][it[1] : it[2]], word, profile)
        )
        expected.add((word, n + 1, a, b))
        free = [it for it in free if it[0] != n or it[2] <= a or b <= it[1]]
    song = kw.Index(["ア"]).parody("\n".join(lines), lock=locks)
    words = [word for line in song.lines for word in line.words if word.locked]
    assert {(word.word, word.line, word.start, word.end) for word in words} == expected


def test_english_is_sung_as_the_list_fits_it_best():
    (heard,) = kw.Index(["チェケラ", "ヤマ"]).parody("Check it out!").lines
    (borrowed,) = (
        kw.Index(["チェック", "イット", "アウト"]).parody("Check it out!", word_cost=0).lines
    )
    assert (str(heard), str(borrowed)) == ("チェケラ", "チェック イット アウト")
    (other,) = [it for it in heard.other_readings if it.reading == borrowed.reading]
    assert kw.Index(["チェケラ"]).parody(other.ruby).lines[0].reading == borrowed.reading
    # A lock keeps its line's reading, whatever the list would choose.
    assert str(kw.Index(["イット"]).parody("Check it out!", lock=heard.words)) == "チェケラ"


def test_exclude_same_avoids_the_loanwords_of_an_english_line():
    index = kw.Index(["チェック", "イット", "アウト", "チケラン"])
    assert str(index.parody("Check it out", exclude_same=True, word_cost=0)) == "チケラン"


@pytest.mark.parametrize(
    "lock", ["チェケラ", {"Check it out": "チェケラ"}, {"ちぇけら": "チェケラ"}]
)
def test_english_is_sung_as_a_lock_wants_it(lock):
    index = kw.Index(["チェック", "イット", "アウト", "ヤマ"])
    assert str(index.parody("やま\nCheck it out", lock=lock)) == "ヤマ\nチェケラ"


def test_a_short_heard_reading_does_not_win_by_having_fewer_words():
    index = kw.Index(["アイ", "ラブ", "ユー", "アラウ"])
    assert str(index.parody("I love you", keep_length=True)) == "アイ ラブ ユー"


def test_a_lock_with_no_place_may_cross_a_break(index):
    assert str(index.parody("うさぎ おいし かのやま", lock="オシカノヤマ")) == "ウサミ オシカノヤマ"


def test_a_slash_between_digits_is_no_cut(index):
    assert index.parody("12/25の夜").lines[0].reading.startswith("ジューニニジューゴ")


def test_credits_and_directions_stay_as_written(index):
    kept = "[00:01.00]作詞：高野辰之\n@Ruby1=兎,うさぎ\n[00:02.00]（間奏）\n"
    assert str(index.parody(kept + "[00:03.00]うさぎ（×2）")) == kept + "[00:03.00]ウサミ （×2）"


def test_a_stray_time_does_not_hide_the_lines_above_it(index):
    assert str(index.parody("うさぎ\n[1:05]のやま")) == "ウサミ\n[1:05]ノヤマ"


def test_a_tag_that_ends_a_line_is_a_break():
    index, times = kw.Index(["ウサギオイシ", "ウサミ", "オイチ"]), "00:01.000 --> 00:02.000"
    assert str(index.parody(f"WEBVTT\n\n{times}\nうさぎ<br>おいし")).endswith("ウサミ <br>オイチ")


def test_english_is_labelled_in_its_own_words():
    text = "Don't stop me now"
    (line,) = kw.Index(["ドントス", "トップミー", "ナウ", "ドンス", "タッミ"]).parody(text).lines
    assert len(line.parts) > 1
    for part in line.parts:
        assert f" {part.text.strip()} " in f" {text} "


def test_a_line_in_chinese_is_left_unread(index):
    chinese, japanese = index.parody("月亮代表我的心\n春夏秋冬\nの").lines[:2]
    assert [(gap.text, gap.reason) for gap in chinese.parts] == [("月亮代表我的心", "unreadable")]
    assert japanese.reading
    assert not any(line.reading for line in index.parody("月亮代表我的心\n知交半零落").lines)


TIMED = {
    "LRC": (
        "故郷\n[ti:故郷]\n[00:12.30][01:02.00]うさぎ のやま\n[00:15.00]\n"
        "[00:16.00]<00:16.00>おい<00:16.40>しか<00:17.00>ぺぺぺぺ<00:18.00>",
        "故郷\n[ti:故郷]\n[00:12.30][01:02.00]ウサミ ノヤマ\n[00:15.00]\n"
        "[00:16.00]<00:16.00>オイシカ <00:16.40><00:17.00>ぺぺぺぺ<00:18.00>",
    ),
    "SRT": (
        "1\n00:00:01,000 --> 00:00:03,000\n<i>♪ うさぎ ♪</i>\nのやま\n\n"
        "2\n00:00:04,000 --> 00:00:05,000\nうさぎ",
        "1\n00:00:01,000 --> 00:00:03,000\n<i>♪ ウサミ ♪</i>\nノヤマ\n\n"
        "2\n00:00:04,000 --> 00:00:05,000\nウサミ",
    ),
    "WebVTT": (
        "WEBVTT\n\nNOTE うさぎ\n\nverse\n00:01.000 --> 00:03.000 line:0\n"
        "<v 歌手><ruby>故郷<rt>ふるさと</rt></ruby><00:02.000>のやま",
        "WEBVTT\n\nNOTE うさぎ\n\nverse\n00:01.000 --> 00:03.000 line:0\n"
        "<v 歌手>フルサト <00:02.000>ノヤマ",
    ),
}


@pytest.mark.parametrize(("name", "suffix"), [("LRC", "lrc"), ("SRT", "srt"), ("WebVTT", "vtt")])
def test_timed_lyrics_come_back_in_their_format(index, cli, tmp_path, name, suffix):
    lyrics, parody = TIMED[name]
    song = index.parody(lyrics)
    assert (song.format, str(song)) == (name, parody)
    assert all(line.time for line in song.lines if line.words)

    (tmp_path / "words.txt").write_text("\n".join(WORDS), "utf-8")
    (tmp_path / "song").write_text(lyrics + "\n", "cp932", newline="\r\n")
    cli("parody", "song", "--words", "words.txt", "--out", f"new.{suffix}")
    assert (tmp_path / f"new.{suffix}").read_text("utf-8") == parody + "\n"
    done = cli("parody", "song", "--words", "words.txt", "--out", "new.ass")
    assert f"end new.ass with .{suffix}" in done.stderr


def test_a_word_stays_text_in_a_timed_file():
    index = kw.Index([kw.Entry("<b>&", "うさぎ")])
    assert str(index.parody("WEBVTT\n\n00:01.000 --> 00:02.000\nうさぎ")).endswith("&lt;b&gt;&amp;")


def test_another_reading_keeps_the_times_of_its_line(index):
    (line,) = index.parody("[00:01.00]あの<00:02.00>故郷へ").lines
    ruby = next(other.ruby for other in line.other_readings if other.reading == "フルサト")
    assert ruby == "[00:01.00]あの｜<00:02.00>故郷《フルサト》へ"
    assert index.parody(ruby).lines[0].reading == "アノフルサトエ"


@pytest.mark.parametrize(
    ("line", "parody"),
    [
        ("♪ うさぎ のやま ♪", "♪ ウサミ ノヤマ ♪"),
        ("♬～うさぎ♪のやま♪", "♬～ウサミ ♪ノヤマ♪"),
        ("- うさぎ\n-のやま", "- ウサミ\n-ノヤマ"),
        ("- # うさぎ #", "- # ウサミ #"),
        ("♪ ♪", "♪ ♪"),
        ("♪ サビ：うさぎ", "♪ サビ： ウサミ"),
    ],
)
@pytest.mark.parametrize("times", ["1\n00:00:01,000 --> 00:00:03,000\n", "[00:01.00]"])
def test_timed_lyrics_keep_their_notes_and_dashes(index, times, line, parody):
    assert str(index.parody(times + line)) == times + parody


@pytest.mark.parametrize(
    "label",
    [
        "Aメロ：",
        "サビ: ",
        "２番Ｂメロ：",
        "大サビ:",
        "【サビ】",
        "(サビ2) ",
        "Verse 1: ",
        "Chorus:",
    ],
)
def test_the_label_of_a_section_is_kept_and_not_sung(index, label):
    alone, labelled, repeat = index.parody(f"{label}\n{label}兎 のやま\n兎 のやま").lines
    assert (alone.reading, str(alone)) == ("", label)
    assert labelled.reading == "ウサギノヤマ"
    assert str(labelled) == f"[{label.strip()}] ウサミ ノヤマ"
    assert str(repeat) == "ウサミ ノヤマ"


def test_a_line_of_english_is_heard_after_a_label():
    assert str(kw.Index(["スタミナ", "丼"]).parody("サビ：Don't stop me now")).endswith(
        "丼 スタミナ"
    )


@pytest.mark.parametrize("line", ["サビついた心", "答え：うさぎ", "1番好きな人"])
def test_words_that_are_no_label_are_sung(line):
    assert not ways_to_sing(line)[0].unreadable
