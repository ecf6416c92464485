import pytest

import kikiwake as kw
from kikiwake._sound.phonetics.heard import heard_by_word, profile_for_heard
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.pronunciations import pronounce
from kikiwake._sound.phonetics.reading import FINISHED_READING, read

WORDS = [
    "チェケラ",
    "チェックアウト",
    "シャラップ",
    "レリゴー",
    "藁",
    "ウォーター",
    "平野",
    "Get up",
]
PROFILES = ["parody", "hearing", "rhyme", "spelling"]


@pytest.mark.parametrize(
    ("english", "heard"),
    [
        ("Check it out", "チェケラ"),
        ("CHECK IT OUT!", "チェケラ"),
        ("“Ｃｈｅｃｋ it, out…”", "チェケラ"),
        ("shut up", "シャラップ"),
        ("Let it go", "レリゴー"),
        ("water", "ワラ"),
        ("got you", "ガチュ"),
        ("Don’t you", "ドンチュ"),
    ],
)
def test_english_is_read_as_loanwords_and_then_as_it_is_heard(english, heard):
    first, *others = kw.readings(english)
    assert first == read(english)
    assert heard in others


@pytest.mark.parametrize("profile", PROFILES)
def test_check_it_out_is_close_to_what_is_heard(profile):
    assert kw.similarity("Check it out", "チェケラ", profile) > 0.9


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("query", ["Check it out", "shut it up", "water", "take me home"])
def test_search_gives_the_figures_of_a_comparison(query, profile):
    index = kw.Index(WORDS)
    hits = index.search(query, len(WORDS), profile, match="whole")
    assert len(hits) == len(WORDS)
    for hit in hits:
        assert hit.distance == kw.distance(query, hit.word, profile)
        assert hit.similarity == kw.similarity(query, hit.word, profile)
        assert sum(step.cost for step in hit.alignment) + hit.reading_cost == pytest.approx(
            hit.distance
        )
    assert index.search_many(["平野", query], 2, profile, match="whole")[1] == hits[:2]
    close = index.search(query, None, profile, min_similarity=0.5, match="whole")
    assert close == [hit for hit in hits if hit.similarity >= 0.5]


@pytest.mark.parametrize("profile", PROFILES)
def test_a_loanword_comes_before_what_is_heard(profile):
    assert [hit.word for hit in kw.Index(WORDS).search("water", 2, profile, match="whole")] == [
        "ウォーター",
        "藁",
    ]


def test_a_linking_consonant_goes_with_the_next_word():
    assert ("チェ", "ケ", "ラ") in heard_by_word(["Check", "it", "out"])


@pytest.mark.parametrize("text", ["Taro Sato", "arigato", "ame no hi", "NHK", "tv", "123", "'", ""])
def test_romaji_and_initials_are_not_english(text):
    assert heard_by_word(text.split()) == []


def test_short_forms_are_pronounced():
    assert pronounce("mornin'") == pronounce("mornin") == "mˈɔrnɪn"
    assert pronounce("'cause") == "kəz"
    assert pronounce("looove") == pronounce("love")


@pytest.mark.parametrize("word", ["Yuki", "flurbish", "NHK"])
def test_a_word_that_is_not_in_english_keeps_its_reading(word):
    assert {pieces[-1] for pieces in heard_by_word(["I", "love", word])} == {read(word)}


@pytest.mark.parametrize("text", ["'cause I'm rock 'n' roll", "you & me 24 hours", "my café '"])
def test_every_reading_is_finished_katakana(text):
    readings = kw.readings(text)
    assert 1 < len(readings) <= 8
    assert all(map(FINISHED_READING.fullmatch, readings))


def test_only_parody_and_hearing_give_way_to_the_fitted_costs():
    parody, hearing, rhyme = map(load_profile, ["parody", "hearing", "rhyme"])
    assert profile_for_heard(parody).weights == profile_for_heard(hearing).weights != parody.weights
    assert profile_for_heard(hearing).familiarity == hearing.familiarity
    assert profile_for_heard(rhyme) is rhyme
