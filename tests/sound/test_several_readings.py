"""Every job matches by the nearest of several readings, and by spelling."""

import itertools
import math
import random

import pytest
from plain_distance import plain_distance, plain_partial_distance

import kikiwake as kw
from kikiwake._sound.find.options import REPLACE_CONFIDENCE
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.reading import readings_of
from kikiwake._sound.phonetics.sounds import to_sounds


def names(count, seed):
    draw = random.Random(seed)
    made = (
        "".join(draw.choices("山中平野東大和光一生上河", k=draw.randint(1, 3)))
        for _ in range(count)
    )
    return list(dict.fromkeys(made))


NAMES = [*names(50, seed=0), "ヤマナカ", "ひらの", "トウ", "コー"]
QUERIES = [*names(8, seed=1), "やまなが", "ひがし", "だいこう", "かわの"]
INDEX = kw.Index(kw.Entry(name, None, {"size": len(name)}) for name in NAMES)


def words(hits):
    return [hit.word for hit in hits]


def by_the_manual(query, word, profile, match="whole"):
    """The distance in thousandths, as phonetics/comparing.py describes it."""
    if query == word:
        return 0
    profile, of_query, found = load_profile(profile), readings_of(query), []
    sizes = [int(profile.costs[to_sounds(kana), 0].sum()) for kana, _ in of_query]
    for (asked, cost), size in zip(of_query, sizes, strict=True):
        for kana, extra in readings_of(word):
            if match == "whole":
                in_sound = plain_distance(asked, kana, profile)
            else:
                in_sound = plain_partial_distance(asked, kana, profile, match)
            to_word = extra + in_sound + in_sound * extra // 300
            found.append(cost + math.ceil(to_word * max(1 + cost / 300, sizes[0] / size)))
    return min(found)


@pytest.mark.parametrize(
    ("profile", "match", "familiarity"),
    [
        ("parody", "whole", 0),
        ("hearing", "whole", 0.7),
        ("rhyme", "end", 0),
        ("spelling", "start", 2),
    ],
)
def test_search_is_exact_over_all_the_readings(profile, match, familiarity):
    options = {"profile": profile, "match": match, "familiarity": familiarity}
    rarity = {hit.word: hit.rarity_cost for hit in INDEX.search("あ", len(NAMES), **options)}
    for query, hits in zip(QUERIES, INDEX.search_many(QUERIES, 5, **options), strict=True):
        distances = {name: by_the_manual(query, name, profile, match) for name in NAMES}
        cost = {name: distances[name] + round(rarity[name] * 1000) for name in NAMES}
        chosen = sorted(NAMES, key=lambda name: (name != query, cost[name]))[:5]
        assert words(hits) == chosen
        assert [hit.distance for hit in hits] == [distances[hit.word] / 1000 for hit in hits]
        within = INDEX.search(query, None, max_distance=1.5, **options)
        assert set(words(within)) == {name for name in NAMES if distances[name] <= 1500}


def test_a_hit_shows_the_readings_that_matched_and_agrees_with_the_functions():
    for query in QUERIES[::3]:
        for hit in INDEX.search(query, 6):
            assert hit.query_reading in kw.readings(query)
            assert hit.reading in kw.readings(hit.word)
            in_sound = kw.distance(hit.query_reading, hit.reading)
            assert hit.distance == pytest.approx(in_sound + hit.reading_cost)
            assert hit.distance == kw.distance(query, hit.word)
            assert hit.similarity == kw.similarity(query, hit.word)
    (hit,) = kw.Index(["山中"]).search("やまなか")
    assert hit.reading == "ヤマナカ"
    assert 0 < hit.reading_cost == hit.distance


def test_the_ranker_gives_the_order_of_a_search():
    ranked = kw.rank_by_sound(QUERIES, [NAMES] * len(QUERIES), topn=7)
    assert ranked == [words(hits) for hits in INDEX.search_many(QUERIES, 7)]


def test_filters_and_unique_hold_for_every_reading():
    for query in QUERIES:
        everything = INDEX.search(query, len(NAMES))
        short = [hit for hit in everything if hit.fields["size"] == "2"]
        assert INDEX.search(query, 4, where={"size": 2}) == short[:4]
        best = {hit.fields["size"]: hit for hit in reversed(everything)}
        assert INDEX.search(query, unique="size") == sorted(best.values(), key=everything.index)


def test_exclude_same_drops_an_entry_that_shares_any_reading_or_the_spelling():
    index = kw.Index(["ニホン", "ニッポン", kw.Entry("日本", "ひのもと"), "リボン", "平野"])
    assert words(index.search("日本", exclude_same=True)) == ["リボン", "平野"]
    assert "平野" not in words(index.search("ひらの", exclude_same=True))


def test_a_given_reading_is_the_only_one():
    (hit,) = kw.Index([kw.Entry("平野", "へいや")]).search("ひらの")
    assert (hit.reading, hit.similarity) == ("ヘイヤ", kw.similarity("ひらの", "へいや"))


@pytest.mark.parametrize("profile", ["parody", "hearing"])
@pytest.mark.parametrize(
    ("query", "entry"),
    [
        ("放出", kw.Entry("放出", "はなてん")),
        ("髙橋", kw.Entry("高橋", "こうきょう")),
        ("山田太郎", kw.Entry("山田　太郎", "さんでんたいろう")),
        ("裕樹", kw.Entry("裕樹", "ゆうき")),
        ("ゆうき", kw.Entry("ゆうき")),
        ("😀", kw.Entry("😀", "えがお")),
    ],
)
def test_an_entry_is_found_by_its_spelling_behind_any_number_of_homophones(query, entry, profile):
    readings = [entry.reading or query] * 12 + ["ほうしゅつ", "たかはし"] * 12
    index = kw.Index([*(kw.Entry("事", reading) for reading in readings), entry])
    assert (entry.word, 1) in [
        (hit.word, hit.similarity) for hit in index.search(query, 3, profile)
    ]
    assert words(index.search(query, 1, profile)) == [entry.word]


def test_a_slip_finds_its_word_in_search_pairs_and_find():
    index = kw.Index([kw.Entry("YouTube", "ようつべ"), "Yahoo", "Tube"])
    assert words(index.search("YouTbe", min_similarity=0.9)) == ["YouTube"]
    (match,) = index.find("昨日YouTbeを見た")
    assert (match.text, match.word) == ("YouTbe", "YouTube")
    (pair,) = kw.Index([*index, "YouTbe"]).pairs(0.9)
    assert (pair.first.word, pair.second.word) == ("YouTube", "YouTbe")


def test_pairs_of_one_spelling_match_whatever_their_readings():
    rows = [
        ("東", "あずま", "A"),
        ("宮﨑", "みやさき", "A"),
        ("東", "ひがし", "B"),
        ("宮崎", "ぐうき", "A"),
    ]
    index = kw.Index(kw.Entry(word, reading, {"set": name}) for word, reading, name in rows)
    found = [(first.reading, second.reading, score) for first, second, score in index.pairs(1)]
    assert found == [("アズマ", "ヒガシ", 1), ("ミヤサキ", "グウキ", 1)]
    assert len(index.pairs(1, where={"set": "A"})) == 1


def test_find_hears_a_kanji_in_another_reading_on_either_side():
    (match,) = kw.Index([kw.Entry("会津若松", "あいづわかまつ")]).find("明日は相津若松へ行きます")
    assert match.text == "相津若松"
    (match,) = kw.Index(["山中湖畔荘", "平野啓太郎"]).find("担当はヒラノケイタロウです")
    assert (match.word, match.reading) == ("平野啓太郎", "ヒラノケータロー")


def test_find_reports_a_variant_and_leaves_each_term_that_is_written_right():
    glossary = kw.Index(
        [kw.Entry("髙橋", "たかばし"), kw.Entry("放出", "はなてん"), "沢田", "澤田"]
    )
    found = glossary.find("高橋さんと髙橋さんと沢田さんと澤田さんは放出にいます")
    assert [(match.start, match.text, match.word) for match in found] == [(0, "高橋", "髙橋")]


@pytest.mark.parametrize(
    ("term", "text", "written"),
    [
        ("放出 太郎", "放出太郎さんが来た", "放出太郎"),
        ("月見里さくら", "月見里サクラさんが来た", "月見里サクラ"),
        ("澤山", "沢山の人が来た", "沢山"),
        ("NGINX", "設定はnginxにある", "nginx"),
        ("國學院", "中国学院大学を出た", None),
        ("萬", "数は万を超える", None),
        ("IT", "let it be と歌う", None),
    ],
)
def test_spelling_alone_reports_whole_words_and_replaces_nothing(term, text, written):
    glossary = kw.Index([kw.Entry(term, "ぬぬぬぬぬ")])
    assert [match.text for match in glossary.find(text)] == ([written] if written else [])
    assert not glossary.find(text, REPLACE_CONFIDENCE)


def test_of_entries_that_are_spelled_alike_the_same_text_and_then_the_same_sound_go_first():
    rows = [
        ("髙橋", "たかはし"),
        ("高橋", "たかばし"),
        ("高橋", "たかはし"),
        ("高橋《こうきょう》", None),
    ]
    hits = kw.Index(itertools.starmap(kw.Entry, rows)).search("高橋")
    assert [(hit.word, hit.similarity) for hit in hits] == [(rows[at][0], 1) for at in (2, 1, 0, 3)]
    assert hits[0].reading == "タカハシ"


def test_a_parody_sings_an_entry_in_any_reading_and_its_locks_keep_it():
    index = kw.Index(["平野", "山中", "サヤ"])
    song = index.parody("ひらのやまなか")
    (line,) = song.lines
    assert [(word.word, word.reading) for word in line.words] == [
        ("平野", "ヒラノ"),
        ("山中", "ヤマナカ"),
    ]
    assert [word.distance for word in line.words] == [
        kw.distance(word.text, word.word) for word in line.words
    ]
    for locks in (line.words, ["平野", "山中"]):
        (again,) = index.parody("ひらのやまなか", lock=locks).lines
        assert (again.cost, again.words[0].reading) == (line.cost, "ヒラノ")


def test_a_line_keeps_one_reading_and_offers_the_others():
    (line,) = INDEX.parody("明日の本気《まじ》").lines
    assert line.reading == "アシタノマジ"
    (other,) = [one for one in line.other_readings if one.reading == "アス"]
    assert (other.text, other.start, other.end) == ("明日", 0, 3)
    assert {one.text for one in line.other_readings} == {"明日"}
    assert INDEX.parody(other.ruby).lines[0].reading == "アスノマジ"


def test_a_saved_index_keeps_every_reading(tmp_path):
    INDEX.save(tmp_path / "names.index")
    opened = kw.Index.from_file(tmp_path / "names.index")
    assert opened.search_many(QUERIES + NAMES) == INDEX.search_many(QUERIES + NAMES)


def test_parts_of_a_name_are_read_apart_where_only_some_have_a_reading(tmp_path):
    (tmp_path / "people.csv").write_text("姓,名,せい,めい\n平野,光,,あきら\n", "utf-8")
    index = kw.Index.from_file(
        tmp_path / "people.csv", word_column="姓+名", reading_column="せい+めい"
    )
    assert index.search("ひらのあきら")[0].reading == "ヒラノアキラ"
    assert index.search("ひらのひかる")[0].reading.endswith("アキラ")


def test_the_metric_takes_the_nearest_readings():
    score = kw.metrics.sounds_like({"answer": "ひらの"}, {"answer": "平野"})
    assert score == kw.similarity("ひらの", "平野") > 0.95
