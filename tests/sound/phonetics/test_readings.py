"""A text's several readings, and when two texts are spelled alike."""

import pytest

import kikiwake as kw
from kikiwake._sound.phonetics.lattice import GREATEST_COST, LEAST_COST
from kikiwake._sound.phonetics.reading import read, readings_of
from kikiwake._sound.phonetics.sounds import to_sounds
from kikiwake._sound.phonetics.spelling import spelling_difference


def sounds(readings):
    return [tuple(to_sounds(read(reading))) for reading in readings]


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("平野", "ひらの"),
        ("山中", "やまなか"),
        ("日本", "にっぽん"),
        ("行った", "おこなった"),
        ("相津若松", "あいづわかまつ"),
        ("髙原", "たかはら"),
        ("山崎 裕子", "やまさきひろこ"),
        ("悠真", "はるま"),
        ("神戸", "ごうど"),
        ("take", "たけ"),
        ("2アウト", "つーあうと"),
    ],
)
def test_a_text_has_its_other_readings(text, other):
    found = kw.readings(text)
    assert found[0] == read(text)
    assert sounds([other])[0] in sounds(found)


@pytest.mark.parametrize(
    "text", ["ひらの", "ﾋﾗﾉ", "平野《ひらの》", "足音", "最高", "東京駅", "100円", "4人", "10:30"]
)
def test_kana_ruby_and_words_that_no_one_doubts_have_one_reading(text):
    assert kw.readings(text) == [read(text)]


def test_a_form_that_belongs_in_a_compound_is_no_reading_of_a_word_alone():
    assert "ザオ" not in kw.readings("竿")
    assert not [reading for reading in kw.readings("光") if reading.endswith("ッ")]


def test_readings_are_few_distinct_and_in_order_however_long_the_text():
    found = readings_of("平野と山中と東と" * 12)
    costs = [reading.cost for reading in found]
    assert len(set(sounds(reading.kana for reading in found))) == len(found) == 8
    assert costs == sorted(costs)
    assert costs[0] == 0
    assert LEAST_COST <= costs[1] <= costs[-1] <= GREATEST_COST


@pytest.mark.parametrize("call", [kw.readings, lambda text: kw.similarity("あ", text)])
@pytest.mark.parametrize("text", ["😀", "", None])
def test_what_cannot_be_read_is_an_error(call, text):
    with pytest.raises(kw.InputError):
        call(text)


def test_a_less_likely_reading_is_less_alike():
    alike = [kw.similarity(reading, "大和") for reading in kw.readings("大和")]
    assert alike[0] == 1 > alike[1] >= alike[-1] > 0.85


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("髙木", "高木"),
        ("宮﨑", "宮崎"),
        ("齋田", "斎田"),
        ("澤山", "沢山"),
        ("渡邉", "渡邊"),
        ("𠮷川", "吉川"),
        ("廣濵", "広浜"),
        ("佐々", "佐佐"),
        ("ＩＴ", "it"),
    ],
)
def test_forms_of_one_spelling_are_the_same(one, other):
    assert kw.similarity(one, other) == kw.similarity(other, one) == 1


@pytest.mark.parametrize(("one", "other"), [("大切", "大功"), ("元師", "元帥"), ("堺市", "界市")])
def test_kanji_that_japanese_keeps_apart_are_not_variants(one, other):
    assert spelling_difference(one, other) is None


@pytest.mark.parametrize(
    ("slip", "word"),
    [("YouTbe", "YouTube"), ("Gogle", "Google"), ("Pyhton", "Python"), ("Slakk", "Slack")],
)
def test_a_slip_in_latin_letters_is_nearly_the_word(slip, word):
    assert kw.similarity(slip, word) >= 0.9
    assert kw.similarity(word, slip) >= 0.9


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("React", "Reach"),
        ("Plan A", "Plan W"),
        ("TypeA", "TypeB"),
        ("Haruka", "Haruki"),
        ("Xbox 1", "Xbox 7"),
    ],
)
def test_another_word_letter_or_number_is_no_slip(one, other):
    assert spelling_difference(one, other) is None
