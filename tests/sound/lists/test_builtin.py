import pytest

import kikiwake as kw
from kikiwake._base.files import cache_dir
from kikiwake._sound.lists.builtin import PARTS_OF_SPEECH


@pytest.fixture(scope="module")
def nouns():
    return kw.Index.builtin("nouns")


def test_homophones_are_one_entry(nouns):
    first, second = nouns.search("こーしょー", k=2)
    assert {"交渉", "考証", "高尚"} <= {first.word, *first.spellings}
    assert first.word not in first.spellings
    assert first.distance == 0 < second.distance


def test_a_second_use_reads_the_cache(nouns, caplog):
    assert kw.Index.builtin("nouns").search("足音") == nouns.search("足音")
    assert "Building" not in caplog.text


def test_a_damaged_cache_is_built_again(caplog, tmp_path, monkeypatch):
    monkeypatch.setenv("KIKIWAKE_CACHE_DIR", str(tmp_path))
    # The pronouns stand in for the nouns, which take seconds to build.
    monkeypatch.setitem(PARTS_OF_SPEECH, "nouns", [("代名詞",)])
    hits = kw.Index.builtin("nouns").search("足音")
    (path,) = cache_dir().glob("lists/nouns-*")
    data = bytearray(path.read_bytes())
    data[1000:5000] = b"\xff" * 4000
    path.write_bytes(data)
    caplog.clear()
    assert kw.Index.builtin("nouns").search("足音") == hits
    assert "Building the 'nouns' list" in caplog.text


@pytest.mark.parametrize(
    ("query", "usual"),
    [("はな", "花"), ("はし", "橋"), ("あめ", "雨"), ("とり", "鳥"), ("ばい", "倍")],
)
def test_homophones_are_shown_in_their_usual_spelling(nouns, query, usual):
    assert nouns.search(query, 1)[0].word == usual


def test_common_words_make_a_rhyming_dictionary():
    common = kw.Index.builtin("common")
    assert 20_000 < len(common) < 60_000
    for word in ("走る", "美しい", "ありがとう", "鳥"):
        assert common.search(word, 1)[0].word == word
    for unusual in ("ざくら", "じぬ", "アイエス"):
        assert common.search(unusual, max_distance=0) == []
    rhymes = common.search("最高", None, "rhyme", match="end", max_distance=0.25)
    assert {"太陽", "解放"} <= {word for hit in rhymes for word in (hit.word, *hit.spellings)}
