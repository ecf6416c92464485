import pytest

import kikiwake as kw


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "members", "strangers"),
    [
        ("surnames", {"さとう": "佐藤", "かとう": "加藤"}, ["なごや", "ふくしま", "たろう"]),
        ("given-names", {"たろう": "太郎", "みさき": "美咲"}, ["すずき", "さんま"]),
        ("famous-places", {"にほん": "日本", "ぱり": "パリ"}, ["すずき", "じょうかい"]),
        ("foods", {"たこやき": "たこ焼き", "ぎょうざ": "餃子"}, ["きりん"]),
        ("animals", {"きりん": "キリン", "こねこ": "子猫"}, ["ぎょうざ"]),
        ("stations", {"しんじゅく": "新宿", "こうべ": "神戸"}, ["しんじゅくえき", "ろんどん"]),
    ],
)
def test_a_theme_holds_its_own_words_in_its_own_spelling(name, members, strangers):
    theme = kw.Index.builtin(name)
    assert 300 < len(theme) < 3000
    for sound, word in members.items():
        assert [hit.word for hit in theme.search(sound, max_distance=0)] == [word]
    for sound in strangers:
        assert theme.search(sound, max_distance=0) == []
