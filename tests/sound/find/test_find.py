import itertools
import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_distance import plain_distance

import kikiwake as kw
from kikiwake._sound.find import candidates, finder
from kikiwake._sound.find.words import words_of
from kikiwake._sound.phonetics.comparing import weigh
from kikiwake._sound.phonetics.lattice import Reading, alternatives_in
from kikiwake._sound.phonetics.passages import read_passage
from kikiwake._sound.phonetics.profile import UNITS_PER_COST, load_profile

TERMS = [
    kw.Entry("Kubernetes", "クバネティス"),
    kw.Entry("会津若松", "あいづわかまつ"),
    kw.Entry("ロールバック", "ろーるばっく"),
    kw.Entry("厚生労働省", "こうせいろうどうしょう"),
]
GLOSSARY = kw.Index(TERMS)
PIECES = [
    *("クバネテス", "愛ず若松", "会津若松", "ロールパック", "構成労働省", "ｸﾊﾞﾈﾃｽ", "厚生", "若松"),
    *(
        "の",
        "です。",
        "、",
        " ",
        "・",
        "\n",
        "\r\n",
        "😀",
        "한국어",
        "2024",
        "Hello",
        "㍿",
        "\u200b",
    ),
    *("\ufeff", "\ud800", "ー", "ゃ", "\u3099", "<i>", "00:01.000 --> 00:02.000\n", "漢《かん》"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def pairs(text, index=GLOSSARY, **options):
    return [(match.text, match.word) for match in index.find(text, **options)]


@pytest.mark.parametrize(
    ("text", "written", "term"),
    [
        ("今日はクバネテスの話です。", "クバネテス", "Kubernetes"),
        ("構成労働省に聞きました", "構成労働省", "厚生労働省"),
        ("😀한국어 Привет、次は愛ず若松です", "愛ず若松", "会津若松"),
        ("今日はｸﾊﾞﾈﾃｽの話です。", "ｸﾊﾞﾈﾃｽ", "Kubernetes"),
        ("すぐにロール パックをします", "ロール パック", "ロールバック"),
        ("クバネテスクラスターを作る", "クバネテス", "Kubernetes"),
        ("\ufeffクバネテスです", "クバネテス", "Kubernetes"),
    ],
)
def test_a_misheard_term_is_found(text, written, term):
    assert pairs(text) == [(written, term)]


def test_a_match_never_swallows_punctuation_or_a_line_end():
    for between in "。、\n😀":
        assert all(between not in text for text, _ in pairs(f"構成{between}労働省"))


def test_the_similarity_is_that_of_a_search():
    (match,) = GLOSSARY.find("クバネテスです")
    (hit,) = GLOSSARY.search("クバネテス", 1, "hearing")
    assert match.similarity == pytest.approx(hit.similarity)
    assert match.similarity < 1


@pytest.mark.parametrize(
    "written",
    ["ロールバック", "ﾛｰﾙﾊﾞｯｸ", unicodedata.normalize("NFD", "ロールバック"), "ロール\nバック"],
)
def test_a_term_that_is_written_right_is_left_to_no_rival(written):
    rivals = ["ロールパック", "ロールバックス", "ロウル"]
    text = f"すぐに{written}する"
    assert pairs(text, kw.Index(rivals), min_confidence=0)
    found = kw.Index([*rivals, "ロールバック"]).find(text, 0)
    assert not [match for match in found if match.end > 3 and match.start < 3 + len(written)]


def test_a_term_that_where_leaves_out_is_still_left_alone():
    index = kw.Index(
        [kw.Entry("ロールバック", None, {"n": "1"}), kw.Entry("ロールパック", None, {"n": "2"})]
    )
    assert pairs("ロールバックとロールハック", index, where={"n": "2"}) == [
        ("ロールハック", "ロールパック")
    ]


def test_a_short_term_inside_a_word_does_not_hide_it():
    assert pairs("クバネテスです", kw.Index([*TERMS, "バネ"])) == [("クバネテス", "Kubernetes")]


def test_familiar_words_are_not_taken_for_short_terms():
    index = kw.Index(
        [kw.Entry("京", "きょう"), kw.Entry("渡志", "わたし"), kw.Entry("出須", "です")]
    )
    text = "今日は私の番です。"
    assert len(pairs(text, index, min_confidence=0)) == 3
    assert pairs(text, index) == []


def test_a_larger_glossary_lowers_the_confidence():
    others = ["".join(kana) for kana in itertools.product("ぱぴぷぺぽ", repeat=5)]
    small, large = (kw.Index(terms).find("クバネテス")[0] for terms in (TERMS, [*TERMS, *others]))
    assert large.similarity == small.similarity
    assert large.confidence < small.confidence


@given(texts)
@settings(max_examples=150)
def test_matches_are_exact_apart_and_kept_by_every_lower_threshold(text):
    every = GLOSSARY.find(text, 0)
    assert all(text[match.start : match.end] == match.text != match.word for match in every)
    assert all(first.end <= second.start for first, second in itertools.pairwise(every))
    for threshold in [0.5, 1, *(match.confidence for match in every[:2])]:
        assert GLOSSARY.find(text, threshold) == [m for m in every if m.confidence >= threshold]


def test_one_walk_finds_what_comparing_each_stretch_with_each_term_finds():
    text, profile = (
        "先週はクバネテスと相津若松の構成労働省でロールパックした",
        load_profile("hearing"),
    )
    words = words_of(text, GLOSSARY._lexicon)
    stretches = candidates.stretches_from(words, range(len(words.starts)))
    cutoffs = np.arange(len(stretches.morae)) % 9 * UNITS_PER_COST - 1
    numbers, _, distances, _ = candidates.nearest_terms(
        GLOSSARY._lexicon.matcher, words, stretches, cutoffs, profile, None
    )
    tokens = read_passage(text)
    readings, alternatives = [one.reading for one in tokens], list(alternatives_in(text, tokens))
    expected, reread = {}, 0
    for number, (first, last) in enumerate(zip(stretches.firsts, stretches.lasts, strict=True)):
        heard = [Reading("".join(readings[first : last + 1]))]
        for start, end, kana, cost in alternatives:
            if first <= start <= end <= last < first + candidates.MOST_WORDS_REREAD:
                pieces = [*readings[first:start], kana, *readings[end + 1 : last + 1]]
                heard.append(Reading("".join(pieces), cost))
        distances_to_terms = [
            (one.distance_for(plain_distance(one.kana, term.reading, profile)), one.cost)
            for one in weigh(heard, profile)
            for term in GLOSSARY
        ]
        least, cost = min(distances_to_terms)
        if least <= cutoffs[number]:
            expected[number] = least
            reread += cost > 0
    assert len(expected) > 10
    assert reread > 0
    assert dict(zip(numbers.tolist(), distances.tolist(), strict=True)) == expected


def test_a_long_paragraph_loses_no_match_between_its_parts(monkeypatch):
    monkeypatch.setattr(finder, "_WORDS_AT_ONCE", 7)
    assert pairs("それでは構成労働省に聞きました" * 60) == [("構成労働省", "厚生労働省")] * 60


@pytest.mark.parametrize(
    ("text", "confidence", "cause"),
    [(b"bytes", 0.5, "not bytes"), ("あ" * 1_000_001, 0.5, "limit"), ("あ", math.nan, "min_conf")],
    ids=range(3),
)
def test_bad_input_names_its_cause(text, confidence, cause):
    with pytest.raises(kw.InputError, match=cause):
        GLOSSARY.find(text, confidence)
