"""The one door to pyopenjtalk, which prints when imported and is not safe across threads."""

import contextlib
import functools
import itertools
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NamedTuple, TextIO

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.locks import fork_safe
from kikiwake._sound.phonetics.kana import KANJI, fold, is_kana, is_silent

_lock = fork_safe(threading.RLock())

# OpenJTalk drops some characters without a word (the é of café), so it is given only these.
_UNSPEAKABLE = re.compile(f"[^!-~ぁ-ゖゝゞァ-ヿΑ-ω°×÷¥{KANJI}]")
# OpenJTalk refuses long input, and its time grows faster than the input does.
_MAX_PIECE = 250
# The places to cut a long text, best first: after a sentence, a clause or a likely particle.
_PLACES_TO_CUT = [
    re.compile(place)
    for place in (".{30,}?[。!?]", ".{30,}[、 ]", f".{{30,}}[ぁ-ゖ](?=[ァ-ヺ{KANJI}])")
]
# OpenJTalk may take such a run for one word, and prints an error if its reading is over 512 bytes.
_LONG_RUN = re.compile("[ぁ-ゖァ-ヿ]{80}(?=[ぁ-ゖァ-ヿ])|[A-Za-z]{30}(?=[A-Za-z])")
_DIGIT = re.compile("[0-9]")


class Word(NamedTuple):
    """A stretch of a text with its pronunciation, which is "" where it has none."""

    start: int
    end: int
    reading: str
    part_of_speech: str = "記号"
    subtype: str = ""  # The second level of the part of speech, such as 接尾 or 固有名詞.


class _MutedForThisThread:
    """A stream that drops what the creating thread writes and passes on the rest."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._muted = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._muted else self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@functools.cache
def load_openjtalk() -> ModuleType:
    muted: Any = _MutedForThisThread(sys.stdout)
    with _lock, contextlib.redirect_stdout(muted):
        import pyopenjtalk
    return pyopenjtalk


def pronounce(text: str) -> list[Word]:
    """The words of tidied `text`, which cover it from end to end."""
    text = _UNSPEAKABLE.sub(_stand_in, text)
    words = []
    for start, end in with_checkpoints(pieces(text)):
        cuts = [run.end() for run in _LONG_RUN.finditer(text, start, end)]
        for first, last in itertools.pairwise([start, *cuts, end]):
            for word in _pronounce_piece(text[first:last]):
                words.append(Word(first + word.start, first + word.end, *word[2:]))
    return words


def _stand_in(match: re.Match[str]) -> str:
    """Punctuation guides the analysis, so it stays. Anything else becomes a space."""
    char = match[0]
    return char if is_silent(char) and char.isprintable() else " "


def pieces(text: str) -> Iterator[tuple[int, int]]:
    """Cut `text` into spans that are short enough to analyse, between words if possible."""
    start = 0
    while len(text) - start > _MAX_PIECE:
        limit = start + _MAX_PIECE
        cuts = (place.match(text, start, limit) for place in _PLACES_TO_CUT)
        end = next((cut.end() for cut in cuts if cut), limit)
        yield start, end
        start = end
    if text:
        yield start, len(text)


def _pronounce_piece(text: str) -> list[Word]:
    words: list[Word] = []
    covered = 0
    for (start, end), entry in _analyse(text):
        # OpenJTalk marks a devoiced vowel with ’ and a pause with punctuation.
        reading = fold(entry["pron"].replace("’", "").strip("、？！"))
        if not is_kana(reading):
            reading = ""
        if words and (end <= covered or start < covered or _is_inside_number(text, start)):
            # 2024 is spoken as five words, which have no characters of their own.
            covered = max(covered, end)
            words[-1] = words[-1]._replace(end=covered, reading=words[-1].reading + reading)
            continue
        if start > covered:
            words.append(Word(covered, start, ""))
        words.append(Word(start, end, reading, entry["pos"], entry["pos_group1"]))
        covered = end
    if covered < len(text):
        words.append(Word(covered, len(text), ""))
    return words


def _analyse(text: str) -> list[tuple[tuple[int, int], Any]]:
    """OpenJTalk's entry for each word of `text`, after the word's span."""
    openjtalk = load_openjtalk()
    # The 何 predictor needs ONNX Runtime; without it, it answers ナニ every time.
    with _lock:
        if not _DIGIT.search(text):
            entries = openjtalk.run_frontend(text, predict_nani=False)
            if spans := _line_up(text, [entry["string"] for entry in entries]):
                return list(zip(spans, entries, strict=True))
        # This is half again as slow, but it can place the words that OpenJTalk rewrites.
        entries = openjtalk.g2p_mapping(text, predict_nani=False)
    return [(entry["char_span"], entry) for entry in entries]


def _line_up(text: str, spellings: list[str]) -> list[tuple[int, int]] | None:
    """The span of each spelling, or None if they are not simply `text` without its spaces."""
    spans = []
    position = 0
    for spelling in spellings:
        while text.startswith(" ", position):
            position += 1
        spelling = unicodedata.normalize("NFKC", spelling)
        if not spelling or not text.startswith(spelling, position):
            return None
        spans.append((position, position + len(spelling)))
        position += len(spelling)
    return spans


def _is_inside_number(text: str, position: int) -> bool:
    return position > 0 and text[position - 1 : position + 1].isdigit()


def is_place(spelling: str) -> bool:
    """Whether OpenJTalk takes `spelling` by itself for the name of a place."""
    return [entry["pos_group2"] for _, entry in _analyse(spelling)] == ["地域"]


def phonemes(text: str) -> list[str]:
    """OpenJTalk's own phonemes for `text`."""
    with _lock:
        spaced: str = load_openjtalk().g2p(text)
    return spaced.split()
