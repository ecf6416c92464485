"""Read a line or paragraph as it is sung or spoken, keeping each word's place in the text."""

import itertools
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._sound.phonetics.kana import fold, is_kana, is_silent, tidy_with_offsets
from kikiwake._sound.phonetics.openjtalk import Word
from kikiwake._sound.phonetics.sounds import split_morae
from kikiwake._sound.phonetics.words import read_words

TokenKind = Literal["word", "silent", "unreadable"]

_SMALL_KANA = "ァィゥェォャュョヮ"
_TO_FULL_SIZE = str.maketrans(_SMALL_KANA, "アイウエオヤユヨワ")
_LEANS_ON_THE_MORA_BEFORE = ("ー", *_SMALL_KANA)
# How a written kana may be spoken, besides as itself.
_ALSO_SPOKEN = {
    "ハ": "ワ",
    "ヘ": "エ",
    "ア": "ー",
    "イ": "ーユ",
    "ウ": "ー",
    "エ": "ー",
    "オ": "ー",
}
# A longer token is no dictionary word, and matching its kana could take long.
_MAX_MIXED_TOKEN = 24


class Token(NamedTuple):
    """The stretch `text[start:end]` of a passage.

    A "word" has a reading in finished katakana that starts with a whole mora. Spaces and
    punctuation are "silent", and all else, such as emoji, is "unreadable"; both have the
    reading "" and the part of speech 記号. `starts_phrase` marks the first word of a 文節.
    """

    start: int
    end: int
    reading: str
    kind: TokenKind
    starts_phrase: bool
    part_of_speech: str


def read_passage(text: str) -> list[Token]:
    """The tokens of `text`, which cover it from end to end. No text is an error."""
    tidied, offsets = tidy_with_offsets(text)
    if not tidied:
        return [Token(0, len(text), "", "silent", False, "記号")] if text else []
    # Invisible characters go with the token before them, or at the very start with the first.
    offsets = [0 if offset == offsets[0] else offset for offset in offsets] + [len(text)]

    groups: list[list[Token]] = []
    for token in with_checkpoints(_tokens(tidied)):
        if groups and _belong_together(groups[-1][-1], token, offsets):
            groups[-1].append(token)
        else:
            groups.append([token])
    return [_join(group, offsets) for group in groups]


def cut_points(text: str, token: Token) -> list[int | None]:
    """For each mora of `token`, the offset in `text` where it starts, or None if that is unknown.

    The first mora's is always known. So are those of kana, and of a kanji that follows kana:
    思い出す, read オ モ イ ダ ス, gives 0, None, 1, 2, 3.
    """
    morae = split_morae(token.reading)
    if not morae:
        return []
    written, offsets = tidy_with_offsets(text[token.start : token.end])
    written_at = _match_kana(fold(written), token.reading)
    points: list[int | None] = [token.start]
    for spoken in itertools.accumulate(map(len, morae[:-1])):
        position = written_at.get(spoken)
        # There is no cutting inside one character, such as ㌔.
        if position and offsets[position] > offsets[position - 1]:
            points.append(token.start + offsets[position])
        else:
            points.append(None)
    return points


def _match_kana(written: str, reading: str) -> dict[int, int]:
    """Map the positions in `reading` that can be told to their positions in `written`."""
    if is_kana(written) and len(written) == len(reading):
        return {position: position for position in range(len(written))}
    if "《" in written or len(written) > _MAX_MIXED_TOKEN:
        return {}
    starts, patterns = [], []
    for position, char in enumerate(written):
        if is_kana(char):
            starts.append(position)
            patterns.append(f"([{char}{_ALSO_SPOKEN.get(char, '')}])")
        elif position == 0 or is_kana(written[position - 1]):
            starts.append(position)
            patterns.append("(.+?)")
    match = re.fullmatch("".join(patterns), reading)
    if not match:
        return {}
    return {match.start(group): start for group, start in enumerate(starts, start=1)}


def _tokens(tidied: str) -> Iterator[Token]:
    """Tokens whose offsets are still those of the tidied text."""
    previous: Word | None = None
    for word in read_words(tidied):
        if word.reading:
            starts = _starts_phrase(previous, word, tidied)
            yield Token(word.start, word.end, word.reading, "word", starts, word.part_of_speech)
            previous = word
            continue
        for position in range(word.start, word.end):
            kind: TokenKind = "silent" if is_silent(tidied[position]) else "unreadable"
            yield Token(position, position + 1, "", kind, False, "記号")


def _starts_phrase(previous: Word | None, word: Word, text: str) -> bool:
    """A 文節 is a content word or a compound, with its prefixes and the function words after it."""
    if previous is None:
        return True
    if word.part_of_speech in ("助詞", "助動詞"):
        return False
    if previous.end < word.start:
        return True
    if word.subtype == "接尾" or previous.part_of_speech == "接頭詞":
        return False
    if word.subtype == "非自立":
        # こと and とき start a phrase; the いる of ている and the の of 行くのが do not.
        return word.part_of_speech == "名詞" and word.reading not in ("ノ", "ン")
    if previous.part_of_speech != "名詞" or previous.subtype in ("副詞可能", "代名詞", "非自立"):
        return True
    if word.part_of_speech == "動詞":
        is_suru = text[word.start : word.end] in ("さ", "し", "する", "すれ", "しろ", "しよ", "せ")
        return not (is_suru and previous.subtype == "サ変接続")
    return word.part_of_speech != "名詞" or word.subtype == "代名詞"


def _belong_together(before: Token, token: Token, offsets: list[int]) -> bool:
    if offsets[token.start] == offsets[token.start - 1]:
        return True
    if before.kind != token.kind:
        return False
    return token.kind != "word" or token.reading.startswith(_LEANS_ON_THE_MORA_BEFORE)


def _join(group: list[Token], offsets: list[int]) -> Token:
    """One token for `group`, with the offsets of the original text."""
    start, end = offsets[group[0].start], offsets[group[-1].end]
    # After a pause there is no mora to lean on: ー is not heard, and ぁ is a whole ア.
    reading = "".join([token.reading for token in group]).lstrip("ー")
    if not reading:
        is_unreadable = any(token.kind == "unreadable" for token in group)
        return Token(start, end, "", "unreadable" if is_unreadable else "silent", False, "記号")
    reading = reading[0].translate(_TO_FULL_SIZE) + reading[1:]
    head = next(token for token in group if token.kind == "word")
    return Token(start, end, reading, "word", head.starts_phrase, head.part_of_speech)
