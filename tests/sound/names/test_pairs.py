import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_distance import ANY_PROFILE, SHORT_READING, plain_distance

import kikiwake as kw
from kikiwake._sound.names import pairs
from kikiwake._sound.phonetics.sounds import GAP, to_sounds

pytestmark = pytest.mark.usefixtures("sounds_alone")

NAMES = [("斉藤", "さいとう", "東"), ("佐藤", "さとう", "東"), ("齋藤", "サイトー", "西")]


@pytest.fixture
def index():
    return kw.Index(kw.Entry(word, reading, {"区": ward}) for word, reading, ward in NAMES)


def plain_similarity(query, word, profile):
    deletion = max(1, int(profile.costs[to_sounds(query), GAP].sum()))
    return max(0, deletion - plain_distance(query, word, profile)) / deletion


@settings(max_examples=100)
@given(
    st.lists(SHORT_READING, min_size=1, max_size=14),
    st.sampled_from([0, 0.5, 0.8, 0.95, 1]),
    ANY_PROFILE,
)
def test_pairs_equal_brute_force(words, threshold, profile):
    expected = []
    for (i, one), (j, other) in itertools.combinations(enumerate(words), 2):
        score = max(plain_similarity(one, other, profile), plain_similarity(other, one, profile))
        if score >= threshold - 1e-12:
            expected.append((i, j, score))
    index = kw.Index(kw.Entry(str(number), word) for number, word in enumerate(words))
    found = [(int(a.word), int(b.word), score) for a, b, score in index.pairs(threshold, profile)]
    assert found == sorted(expected, key=lambda pair: -pair[2])


def test_a_pair_has_both_rows(index):
    best = index.pairs()[0]
    assert best.first == kw.Entry("斉藤", "サイトウ", {"区": "東"})
    assert (best.second.word, best.second.fields, best.similarity) == ("齋藤", {"区": "西"}, 1)


def test_a_filter_holds_for_both_sides(index):
    (pair,) = index.pairs(0, where={"区": "東"})
    assert (pair.first.word, pair.second.word) == ("斉藤", "佐藤")


def test_too_many_pairs_are_refused_with_the_mend(index, monkeypatch):
    monkeypatch.setattr(pairs, "MAX_PAIRS", 2)
    assert len(index.pairs(1)) == 1
    with pytest.raises(kw.InputError, match=r"over 2 pairs.*Raise the threshold"):
        index.pairs(0)


@pytest.mark.parametrize("profile", ["spelling", "hearing", "rhyme"])
@pytest.mark.parametrize("threshold", [0.6, 0.85])
def test_long_words_pair_wherever_their_edits_lie(profile, threshold):
    draw, morae = random.Random(0), ["カ", "ガ", "キ", "ト", "ド", "ウ", "ン", "ッ", "ー", "ショ"]
    words = []
    for _ in range(40):
        word = ["ア", *draw.choices(morae, k=draw.randint(2, 18))]
        for _ in range(30):
            edited = list(word)
            for _ in range(draw.randint(0, 3)):
                place = draw.randint(1, len(edited))
                edited[place : place + draw.randint(0, 1)] = draw.choices(
                    morae, k=draw.randint(0, 1)
                )
            words.append(draw.choice(["", "", "ハ"]) + "".join(edited))
    index = kw.Index(kw.Entry(str(number), word) for number, word in enumerate(words))
    expected = {}
    for number, hits in enumerate(
        index.search_many(
            words, None, profile, min_similarity=threshold, familiarity=0, match="whole"
        )
    ):
        for hit in hits:
            pair = tuple(sorted([number, int(hit.word)]))
            if pair[0] != pair[1]:
                expected[pair] = max(hit.similarity, expected.get(pair, 0))
    found = {(int(a.word), int(b.word)): score for a, b, score in index.pairs(threshold, profile)}
    assert len(expected) > 3000
    assert found == expected


def test_a_sample_refuses_far_too_many_pairs_but_not_the_limit_itself(monkeypatch):
    morae = "アイウエオカキクケコサシスセソ"
    words = ["".join(word) for word in itertools.product(morae, repeat=3)]
    index = kw.Index(words)
    count = len(index.pairs(0.7))
    monkeypatch.setattr(pairs, "MAX_PAIRS", count)
    assert len(index.pairs(0.7)) == count
    monkeypatch.setattr(pairs, "MAX_PAIRS", count // 5)
    monkeypatch.delattr(pairs.Comparison, "all_within")
    with pytest.raises(kw.InputError, match="Raise the threshold"):
        index.pairs(0.7)


@pytest.mark.parametrize("threshold", [0.4, 0.5])
def test_pairs_are_exact_over_all_the_readings(threshold):
    draw = random.Random(0)
    some = list(dict.fromkeys("".join(draw.choices("東光河平生中山大和", k=2)) for _ in range(35)))
    some += ["トウ", "ヤマナカ"]
    alike = {
        (one, other): max(
            kw.similarity(one, other, "spelling"), kw.similarity(other, one, "spelling")
        )
        for one, other in itertools.combinations(some, 2)
    }
    found = kw.Index(some).pairs(threshold)
    assert len(found) > 3
    assert len(found) == len({(first.word, second.word) for first, second, _ in found})
    assert {(first.word, second.word): score for first, second, score in found} == {
        pair: score for pair, score in alike.items() if score >= threshold
    }


def test_the_same_column_keeps_just_the_pairs_that_agree_in_it():
    draw = random.Random(0)
    index = kw.Index(
        kw.Entry("サ" + "".join(draw.choices("カガトドン", k=3)), fields={"n": n, "t": n % 7})
        for n in range(200)
    )
    agreeing = [pair for pair in index.pairs(0.6) if pair[0].fields["t"] == pair[1].fields["t"]]
    found = index.pairs(0.6, same="t")
    assert len(found) > 100
    assert sorted(map(repr, found)) == sorted(map(repr, agreeing))


def test_each_name_gets_its_nearest_few_however_far_they_are():
    names = ["ノルバスク", "タケプロン", "ノルバデックス", "タケキャブ", "アマリール"]
    expected = [
        (one, other)
        for one in names
        for other in sorted(names, key=lambda it: -kw.similarity(one, it, "hearing"))[1:3]
    ]
    found = kw.Index(names).pairs(profile="hearing", nearest=2)
    assert [(one.word, other.word) for one, other, _ in found] == expected
    assert not kw.Index(names).pairs(0.9, nearest=2)
