import dataclasses
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_distance import ANY_PROFILE, ANY_READING, FEW, plain_distance

import kikiwake as kw
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.phonetics.features import feature_grids
from kikiwake._sound.phonetics.profile import MAX_WEIGHT, Profile, load_profile
from kikiwake._sound.phonetics.sounds import MORAE, split_morae


def reference_search(words, query, k, profile):
    """The textbook edit distance over every word, then a stable sort."""
    distances = [plain_distance(query, word, profile) / 1000 for word in words]
    return sorted(enumerate(distances), key=lambda pair: pair[1])[:k]


def search_numbers(words, query, k, profile):
    index = kw.Index(kw.Entry(str(number), word) for number, word in enumerate(words))
    return [(int(hit.word), hit.distance) for hit in index.search(query, k, profile)]


@settings(max_examples=400)
@given(st.lists(ANY_READING, min_size=1, max_size=40), ANY_READING, st.integers(1, 45), ANY_PROFILE)
def test_search_equals_the_reference(words, query, k, profile):
    assert search_numbers(words, query, k, profile) == reference_search(words, query, k, profile)


@pytest.mark.parametrize("length", [1, 3, 7, 8, 15, 16, 24])
def test_search_equals_the_reference_where_most_is_pruned(length):
    draw = random.Random(length)
    words = ["ア" + "".join(draw.choices(FEW, k=draw.randint(0, 14))) for _ in range(1500)]
    query, profile = "カ" + "".join(draw.choices(FEW, k=length - 1)), load_profile("parody")
    assert search_numbers(words, query, 10, profile) == reference_search(words, query, 10, profile)


def test_the_longest_words_at_the_highest_costs_do_not_overflow():
    words = ["マ" * 200, "キュ" * 200, "ン", "アー" * 100]
    profile = Profile(dict.fromkeys(feature_grids(), MAX_WEIGHT))
    for query in words:
        assert search_numbers(words, query, 4, profile) == reference_search(
            words, query, 4, profile
        )


@given(st.lists(ANY_READING, min_size=1, max_size=10))
def test_the_compiled_encoder_splits_morae_as_the_pattern_does(words):
    morae = [MORAE[mora] for word in words for mora in split_morae(word)]
    assert encode(words).morae.tolist() == morae


def test_entries_that_share_a_reading_are_all_kept_in_list_order():
    index = kw.Index(
        ["ハシラ", kw.Entry("橋本", "はしもと"), "ハシモト", "橋本", kw.Entry("端元", "")]
    )
    hits = index.search("はしもと", k=3)
    assert [(hit.word, hit.reading, hit.distance) for hit in hits] == [
        ("橋本", "ハシモト", 0),
        ("ハシモト", "ハシモト", 0),
        ("橋本", "ハシモト", 0),
    ]
    assert len(index.search("はしもと", k=10**12)) == len(index) == 5


def test_a_hit_explains_its_distance_and_travels():
    (hit,) = kw.Index(["ハシモト"]).search("足音")
    assert [step[:2] for step in hit.alignment] == list(zip("アシオト", "ハシモト", strict=True))
    assert sum(step.cost for step in hit.alignment) == pytest.approx(hit.distance)
    assert hit.distance == kw.distance("アシオト", "ハシモト")
    assert pickle.loads(pickle.dumps(hit)) == hit
    assert dataclasses.asdict(hit)["word"] == "ハシモト"


def test_unreadable_words_are_skipped_with_one_counted_warning():
    with pytest.warns(kw.KikiwakeWarning, match="Skipped 3 of 5 .*'😀'") as warned:
        index = kw.Index(["😀", "アサ", "", "ア" * 201, "カサ"])
    assert len(warned) == 1
    assert [hit.word for hit in index.search("カサ")] == ["カサ", "アサ"]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: kw.Index([]), "no words"),
        (lambda: kw.Index(["😀"]), "no word that can be read"),
        (lambda: kw.Index("アサ"), "list of words"),
        (lambda: kw.Index(["アサ", None]), "not None"),
        (lambda: kw.Index(["アサ"]).search("アサ", k=0), "k must be"),
        (lambda: kw.Index(["アサ"]).search(None), "Expected text"),
        (lambda: kw.Index(["アサ"]).search_many("アサ"), "list of queries"),
        (lambda: kw.Index(["アサ"]).search("😀"), "😀"),
        (lambda: kw.Index.from_file("no-such-file.txt"), "No such file"),
        (lambda: kw.Index.builtin("verbs"), "nouns, common, people, places, all"),
    ],
)
def test_bad_input_names_its_cause(call, named):
    with pytest.raises(kw.InputError, match=named):
        call()


def test_search_many_and_shared_threads_give_what_search_gives():
    dataset = kw.load_default_dataset()
    index = kw.Index(dataset.queries[0].wordlist)
    queries = [query.query for query in dataset.queries] + ["足音", "東京へ"]
    expected = [index.search(query) for query in queries]
    assert index.search_many(iter(queries)) == expected
    assert index.search_many(queries, threads=1) == expected
    assert index.search_many([]) == []
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(index.search, queries)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
def test_a_word_file_reads_alike_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("橋本\r\n\r\n あしもと \r\nカシオ\r\n".encode(encoding))
    hits = kw.Index.from_file(path).search("足音")
    assert [hit.word for hit in hits] == ["あしもと", "橋本", "カシオ"]
