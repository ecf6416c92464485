"""Read two kinds of word that the dictionaries lack, from related words that they have."""

import re
from collections.abc import Iterator

from kikiwake._sound.phonetics.kana import KANJI, fold, to_hiragana
from kikiwake._sound.phonetics.openjtalk import Word
from kikiwake._sound.phonetics.sudachi import is_listed, look_up, read_ichidan_verb

# The kanji that SudachiDict has as a first part before a loanword, as in 陰イオン and 終バス, and
# that OpenJTalk has no prefix for. 木, 米 and 地 are left out, as they are as often plain nouns.
_BEFORE_A_LOANWORD = {
    "写": "シャ",
    "園": "エン",
    "改": "カイ",
    "終": "シュー",
    "陰": "イン",
    "陽": "ヨー",
    "鶏": "トリ",
}
_COINAGE = re.compile(f"[{''.join(_BEFORE_A_LOANWORD)}](?=([ァ-ヺ][ァ-ヺー]{{1,20}}))")

# A classical 二段 verb is an 一段 verb today: 受く is 受ける, and 過ぐ is 過ぎる. These are the
# kana that may stand before today's る.
_MODERN_ENDINGS = {
    "く": "けき",
    "ぐ": "げぎ",
    "す": "せ",
    "ず": "ぜ",
    "つ": "てち",
    "づ": "でじ",
    "ぬ": "ね",
    "ふ": "え",
    "ぶ": "べび",
    "む": "めみ",
    "ゆ": "えい",
    "る": "れ",
}
# The forms 受く, 受くる and 受くれ. する and すれ after a kanji are nearly always the modern verb.
_CLASSICAL_VERB = re.compile(
    f"([{KANJI}]{{1,3}}+[かがこまら]?)(?!す[るれ])([{''.join(_MODERN_ENDINGS)}])([るれ]?)"
)


def find_coinages(text: str, words: list[Word]) -> Iterator[Word]:
    """The kanji that stand alone before katakana, and are read there as a prefix."""
    if not _COINAGE.search(text):
        return
    for word in words:
        match = _COINAGE.match(text, word.start)
        # The katakana of 陽ダマリ are no loanword, since the dictionary has 陽だまり.
        if match and word.end == match.end() and not look_up(match[0] + to_hiragana(match[1])):
            yield Word(*match.span(), _BEFORE_A_LOANWORD[match[0]], "接頭詞")


def find_classical_verbs(text: str, words: list[Word]) -> Iterator[Word]:
    """The classical verbs that `words` have in pieces, or have given kana that are not written."""
    if not _CLASSICAL_VERB.search(text):
        return
    done = 0
    for number, word in enumerate(words):
        match = _CLASSICAL_VERB.match(text, word.start)
        if not match or word.start < done:
            continue
        stem, ending, _ = match.groups()
        is_in_pieces = word.end == match.end(1)
        if not (is_in_pieces or (word.end == match.end(2) and _is_modernized(word, stem + ending))):
            continue
        # The ending must not be the start of a longer word, as the く of 受くじ is.
        ends = {each.end for each in words[number : number + 3]} & {match.end(2), match.end(3)}
        if not ends:
            continue
        for kana in _MODERN_ENDINGS[ending]:
            if modern := read_ichidan_verb(f"{stem}{kana}る"):
                done = max(ends)
                yield Word(word.start, done, modern[:-2] + fold(text[match.end(1) : done]), "動詞")
                break


def _is_modernized(word: Word, written: str) -> bool:
    """Whether `word` may be a classical verb in る that is read as a modern one: 倒る, タオセル."""
    # Both dictionaries have some such entries, as ワスレル for 忘る.
    if word.reading.endswith("レル"):
        return True
    return word.reading.endswith("ル") and not is_listed(written, word.reading)
