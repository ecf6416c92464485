import csv
import json
import random

import pytest
from typer.testing import CliRunner

import kikiwake as kw
from kikiwake._cli.app import app

VOWELS = dict(zip("アイウエオカキクケコサシスセソンッ", "aiueo" * 3 + "--", strict=True))
LINE = "夢は今もめぐりて"


def vowels_of(kana):
    vowels, is_long = "", False
    for letter in kana:
        before = vowels[-1:]
        stretches = letter in "アイウエオ" and before + VOWELS[letter] in (before * 2, "ou", "ei")
        is_long = letter == "ー" or (stretches and not is_long)
        vowels += before if is_long else VOWELS[letter]
    return vowels


def rhyme_length(line, word):
    a, b = vowels_of(line), vowels_of(word)
    return max(n for n in range(min(len(a), len(b)) + 1) if n == 0 or a[-n:] == b[-n:])


def rhymes(entries, line, **options):
    hits = kw.Index(entries).search(line, profile="rhyme", **options)
    return [(hit.word, hit.rhyme_morae) for hit in hits]


def test_rhymes_are_those_of_a_count_over_every_word():
    choose = random.Random(0)

    def kana(most):
        rest = choose.choices([*VOWELS, "ー"], k=choose.randint(0, most))
        return choose.choice("カキクケコ") + "".join(rest)

    words = list(dict.fromkeys(kana(5) for _ in range(1500)))
    index, lines = kw.Index(words), [kana(12) for _ in range(60)]
    options = {"profile": "rhyme", "familiarity": 0}
    for line, best in zip(lines, index.search_many(lines, 7, **options), strict=True):
        hits = index.search(line, None, min_similarity=0, **options)
        lengths = {word: rhyme_length(line, word) for word in words}
        whole = [word for word in words if lengths[word] == len(word)]
        repeats = [word for word in whole if kw.distance(line[-len(word) :], word) == 0]
        expected = {word: n for word, n in lengths.items() if n and word not in repeats}
        assert {hit.word: hit.rhyme_morae for hit in hits} == expected
        assert [hit.rhyme_morae for hit in hits] == sorted(expected.values(), reverse=True)
        assert best == hits[:7]
        assert {(hit.query_reading, hit.reading_cost) for hit in hits} <= {(line, 0)}


def test_whole_words_come_first_among_equals_and_repeats_last():
    entries = ["アクリテ", "ハグリテ", "アウミベ", "ウミベ", "メグリテ", "ネグリジェ", "ユメア"]
    assert rhymes(entries, f"{LINE}…！", familiarity=0) == [
        ("ネグリジェ", 4),
        *[(word, 3) for word in ("ウミベ", "アクリテ", "アウミベ", "ハグリテ")],
    ]
    assert ("ハグリテ", 3) not in rhymes(entries, LINE, exclude_same=True)


def test_familiar_words_come_first_and_the_last_word_is_left_out():
    assert rhymes(["廃坑", "最高", "史上最高", "太陽"], "君は最高。") == [("太陽", 4), ("廃坑", 4)]


@pytest.mark.parametrize(
    ("line", "word", "length"),
    [("届けこの歌", "ヨコヅナ", 4), ("空を見ていた", "デキタ", 3), ("きぼう", "リソー", 3)],
)
def test_a_vowel_is_long_only_within_a_word(line, word, length):
    assert rhymes([word], line) == [(word, length)]


def test_particles_are_sung_even_in_a_line_of_kana():
    hits = kw.Index(["ココロエ"]).search("ぼくはきみのもとへ", profile="rhyme")
    assert hits.readings == ["ボクワキミノモトエ"]


def test_an_entry_rhymes_once_by_its_best_reading():
    (hit,) = kw.Index(["山中"]).search("あの朝から", profile="rhyme")
    assert (hit.reading, hit.rhyme_morae) == ("ヤマナカ", 4)


def test_the_options_of_a_search_apply():
    kinds = {"ネグリジェ": "a", "ウミベ": "a", "アメ": "b"}
    entries = [kw.Entry(word, fields={"kind": kind}) for word, kind in kinds.items()]
    assert rhymes(entries, LINE, where={"kind": "b"}) == [("アメ", 1)]
    assert rhymes(entries, LINE, unique="kind") == [("ネグリジェ", 4), ("アメ", 1)]
    assert rhymes(entries, LINE, min_similarity=0.35) == [("ネグリジェ", 4)]
    assert rhymes(entries, "めぐりて", max_distance=0.25) == [("ネグリジェ", 4)]
    assert rhymes(entries, LINE, match="whole", k=1)[0][1] is None


def test_the_ranker_still_ranks_whole_words():
    ranked = kw.rank_by_sound(["サイコー"], [["ダイカイホー", "サイコ", "ン"]], profile="rhyme")
    assert ranked == [["サイコ", "ダイカイホー", "ン"]]


def test_the_command_shows_the_length_in_every_form(tmp_path):
    (words := tmp_path / "words.txt").write_text("ウミベ\nネグリジェ\n", encoding="utf-8")

    def run(*more):
        arguments = ["search", LINE, "--profile", "rhyme", "--words", str(words), *more]
        return CliRunner().invoke(app, arguments).stdout

    assert "rhyming morae" in run()
    assert [hit["rhyme_morae"] for hit in json.loads(run("--json"))[0]["hits"]] == [4, 3]
    assert [row["rhyme_morae"] for row in csv.DictReader(run("--csv").splitlines())] == ["4", "3"]


@pytest.mark.parametrize("line", ["遠い故郷(ふるさと)", "遠い/ふる/さと"])
def test_a_line_is_read_as_lyrics_are(line):
    hits = kw.Index(["ウルマノ", "トキョウ"]).search(line, profile="rhyme")
    assert (hits[0].word, hits[0].rhyme_morae) == ("ウルマノ", 4)
