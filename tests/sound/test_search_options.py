import pytest

import kikiwake as kw


def words(hits):
    return [hit.word for hit in hits]


@pytest.fixture(scope="module")
def products():
    rows = [
        ("ロキソニン錠", "ろきそにんじょう", "A", 5),
        ("新ロキソニン", "しんろきそにん", "A", 5),
        ("強ロキソニン液", "きょうろきそにんえき", "", 5),
        ("ロキソニン", "ろきそにん", "", 1),
        ("ロキソーニン", "ろきそーにん", "B", 1),
        ("ロキソミン", "ろきそみん", "B", "1,000"),
    ]
    entries = [kw.Entry(*row[:2], {"maker": row[2], "sales": row[3]}) for row in rows]
    return kw.Index(entries, frequency_column="sales")


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        ("whole", ["ロキソニン"]),
        ("start", ["ロキソニン錠", "ロキソニン"]),
        ("end", ["新ロキソニン", "ロキソニン"]),
        ("inside", ["ロキソニン錠", "新ロキソニン", "強ロキソニン液", "ロキソニン"]),
    ],
)
def test_the_query_may_be_a_part_of_a_word(products, match, expected):
    assert words(products.search("ロキソニン", None, match=match, max_distance=0)) == expected


def test_a_threshold_keeps_a_hit_that_is_exactly_at_it(products):
    everything = products.search("ロキソニン")
    for count, hit in enumerate(everything, start=1):
        assert products.search("ロキソニン", None, max_distance=hit.distance) == everything[:count]
        found = products.search("ロキソニン", None, min_similarity=hit.similarity)
        assert found == everything[:count]


def test_similarity_is_the_same_for_the_same_share_of_difference():
    (short,), (long,) = (kw.Index(["ガタ" * n]).search("カタ" * n) for n in (1, 5))
    assert 0 < short.similarity == pytest.approx(long.similarity)
    assert kw.Index(["ムムムムムム"]).search("ア")[0].similarity == 0


def test_dropping_the_same_sound_and_repeats(products):
    assert products.search("ロキソニン", exclude_same=True)[0].reading == "ロキソーニン"
    twice = kw.Index([kw.Entry("日本", "にほん"), kw.Entry("日本", "にっぽん"), "リボン"])
    assert words(twice.search("ニホン", unique="word")) == ["日本", "リボン"]
    makers = [hit.fields["maker"] for hit in products.search("ロキソニン", unique="Maker")]
    assert sorted(makers) == ["", "", "A", "B"]
    homophones = kw.Index(["コウ", "コー", "コ"])
    assert words(homophones.search("コ", unique="reading")) == ["コ", "コウ"]


def test_familiarity_comes_from_a_column_and_is_saved(products, tmp_path):
    products.save(tmp_path / "products.index")
    for index in (products, kw.Index.from_file(tmp_path / "products.index")):
        first, second = index.search("ロキソニン", 2, familiarity=0.5)
        assert (first.word, first.rarity_cost) == ("ロキソミン", 0)
        assert (second.distance, second.rarity_cost) == (0, 1.5)


def test_without_a_column_familiarity_comes_from_the_words():
    index = kw.Index([kw.Entry("哨戒", "しょうかい"), kw.Entry("紹介", "しょうかい")])
    assert words(index.search("しょうかい")) == ["哨戒", "紹介"]
    assert words(index.search("しょうかい", familiarity=0.1)) == ["紹介", "哨戒"]


def test_in_rhyme_vowels_decide_and_consonants_break_ties():
    index = kw.Index(["サイコ", "サイカ", "サンコー", "タイヨー", "ダイカイホー", "サイゴー"])
    hits = index.search("最高", profile="rhyme", match="end")
    assert words(hits) == ["サイゴー", "タイヨー", "ダイカイホー", "サイコ", "サンコー", "サイカ"]
    assert [hit.distance < 0.25 for hit in hits] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"match": "middle"}, "whole, start, end, inside"),
        ({"k": None}, "give max_distance or min_similarity"),
        ({"min_similarity": 80}, "from 0 to 1"),
        ({"max_distance": float("nan")}, "max_distance"),
        ({"familiarity": -1}, "familiarity"),
        ({"unique": "brand"}, "no column 'brand'"),
    ],
)
def test_a_bad_option_is_named(products, options, named):
    with pytest.raises(kw.InputError, match=named):
        products.search("ロキソニン", **options)


def test_a_frequency_that_is_no_number_is_named():
    with pytest.raises(kw.InputError, match="'アサ' has 'many'"):
        kw.Index([kw.Entry("アサ", None, {"n": "many"})], frequency_column="n")
