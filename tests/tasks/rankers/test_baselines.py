import functools

import jamorasep
import kanasim.kanasim
import pyopenjtalk
import pytest
import soramimi_phonetic_search_dataset as upstream

import kikiwake as kw

BASELINES = [
    "rank_by_mora_editdistance",
    "rank_by_phoneme_editdistance",
    "rank_by_vowel_consonant_editdistance",
    "rank_by_kanasim",
]


@pytest.fixture(scope="module", autouse=True)
def libraries_answer_once():
    """Both rankers ask these libraries the same slow questions: for a table, and for phonemes."""
    with pytest.MonkeyPatch.context() as patch:
        for module, name in [(kanasim.kanasim, "create_kana_distance_list"), (pyopenjtalk, "g2p")]:
            patch.setattr(module, name, functools.cache(getattr(module, name)))
        yield


@pytest.fixture(scope="module")
def dataset():
    return kw.load_phonetic_search_dataset(kw.DEFAULT_DATASET_PATH)


def assert_as_upstream(name, queries, wordlists, **options):
    ours, theirs = (getattr(p, name)(queries, wordlists, **options) for p in (kw, upstream))
    assert ours == theirs


@pytest.mark.slow  # The reference ranks all the words in plain Python.
@pytest.mark.parametrize("name", BASELINES)
def test_whole_rankings_equal_upstreams(name, dataset):
    queries = [query.query for query in dataset.queries]
    wordlists = [query.build_wordlist_for_llm() for query in dataset.queries]
    wordlists[0] = wordlists[75] = dataset.words
    assert_as_upstream(name, queries, wordlists)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rank_by_vowel_consonant_editdistance", {"vowel_ratio": 0.8}),
        ("rank_by_vowel_consonant_editdistance", {"vowel_ratio": 1}),
        ("rank_by_kanasim", {"vowel_ratio": 0.8, "insert_penalty": 0.3, "delete_penalty": 1.7}),
        ("rank_by_kanasim", {"distance_type": "hamming", "same_phonome_offset": False}),
        ("rank_by_kanasim", {"symmetric": True, "normalize": True, "vowel_binary": True}),
        ("rank_by_kanasim", {"phoneme_unit": "mono", "consonant_distance": "features"}),
        ("rank_by_kanasim", {"preprocess_func": lambda t: jamorasep.parse(t.replace("ー", ""))}),
    ],
)
def test_options_work_as_upstreams(name, options, dataset):
    queries = [query.query for query in dataset.queries[::15]]
    assert_as_upstream(name, queries, [dataset.words[::20]] * len(queries), **options)


@pytest.mark.parametrize("name", [*BASELINES, "rank_by_sound"])
class TestEveryRanker:
    def test_any_way_of_writing_a_query_gives_the_same_ranking(self, name):
        words = ["ジロウ", "タロー", "ハナコ"]
        rankings = getattr(kw, name)(["タロー", "たろー", "ﾀﾛｰ", "太郎"], [words] * 4)
        assert rankings == [["タロー", "ジロウ", "ハナコ"]] * 4

    def test_an_unreadable_word_comes_last_with_one_warning(self, name):
        words = ["😀", "ハナコ", "", "タ・ロー"]
        with pytest.warns(kw.KikiwakeWarning, match="Ranked last 2 words") as caught:
            rankings = getattr(kw, name)(["タロー"] * 3, [words, words, ["😀"]])
        assert rankings == [["タ・ロー", "ハナコ", "😀", ""]] * 2 + [["😀"]]
        assert len(caught) == 1

    def test_nothing_to_rank(self, name):
        assert getattr(kw, name)([], []) == []
        assert getattr(kw, name)(["ア"], [[]]) == [[]]

    @pytest.mark.parametrize(
        ("queries", "wordlists", "cause"),
        [
            ([""], [["ア"]], "empty"),
            (["ア", "イ"], [["ア"]], "2 queries and 1 word lists"),
            (["ア"], ["ア"], "a list of words for each query"),
            ("ア", [["ア"]], "list of queries"),
        ],
    )
    def test_bad_arguments(self, name, queries, wordlists, cause):
        with pytest.raises(kw.InputError, match=cause):
            getattr(kw, name)(queries, wordlists)


def test_rank_by_sound_agrees_with_distance_and_cuts_at_topn(dataset):
    words = dataset.words[::100]
    expected = sorted(words, key=lambda word: kw.distance("アシオト", word))
    assert kw.rank_by_sound(["アシオト"], [words]) == [expected]
    assert kw.rank_by_sound(["アシオト"], [words], topn=3) == [expected[:3]]


@pytest.mark.parametrize("options", [{"vowel_ratio": 2}, {"distance_type": "x"}, {"colour": 1}])
def test_bad_kanasim_options_are_named(options):
    with pytest.raises(kw.InputError, match=next(iter(options))):
        kw.rank_by_kanasim(["ア"], [["ア"]], **options)


def test_the_sound_ranker_prefers_familiar_words_where_its_profile_does():
    words = ["サクナ", "サクラ"]
    assert kw.distance("サクマ", "サクナ", "hearing") < kw.distance("サクマ", "サクラ", "hearing")
    found = [hit.word for hit in kw.Index(words).search("サクマ", profile="hearing")]
    assert kw.rank_by_sound(["サクマ"], [words], profile="hearing") == [found] == [words[::-1]]
