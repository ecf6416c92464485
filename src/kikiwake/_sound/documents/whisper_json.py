"""The JSON of Whisper, WhisperX, faster-whisper, whisper.cpp and the transformers pipeline.

The segments are the speech. The whole text and the timed words are copies of it.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from kikiwake._base.errors import InputError
from kikiwake._sound.documents.cues import (
    NOT_SPEECH,
    Copy,
    Cue,
    Said,
    Transcript,
    clock_time,
    decoded,
    joined,
)

_START = re.compile(r"[\s\ufeff]*+(?=[\[{])")
_SURELY_JSON = re.compile(r'(?:\[\s*)?\{\s*"')
_SPACE = re.compile(r"\s*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"(?P<is_key>\s*:)?')
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_SEGMENT_LISTS = ("segments", "transcription", "chunks")
_WORD_LISTS = ("words", "word_segments", "chars", "tokens", "speakers")
_SPECIAL_TOKEN = re.compile(r"\[_\w+\]|<\|.*\|>")
# The pipeline's chunks are segments or words, and only their length tells which.
_MEAN_WORD_LENGTH, _WORDS_IN_A_CUE = 4, 50


def read_json(text: str) -> Transcript | None:
    if not (start := _START.match(text)):
        return None
    try:
        _values(text, start.end())
    except (ValueError, RecursionError) as error:
        if not _SURELY_JSON.match(text, start.end()):
            return None
        raise InputError(f"The text starts as JSON, but is broken: {error}.") from None
    # The parser gives no offsets, so it is given each string's offset in place of the string.
    marked = _STRING.sub(lambda one: one[0] if one["is_key"] else f'"{one.start()}"', text)
    reader = _Reader(text)
    for value in _values(marked, start.end()):
        for item in value if isinstance(value, list) else [value]:
            reader.read(item)
    return Transcript("JSON", reader.cues, _escape_as_in(text), reader.copies)


def _values(text: str, position: int) -> list[Any]:
    """One value, or one on each line."""
    values, decoder = [], json.JSONDecoder(strict=False)
    while position < len(text):
        value, position = decoder.raw_decode(text, position)
        values.append(value)
        position = space.end() if (space := _SPACE.match(text, position)) else position
    return values


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self.cues: list[Cue] = []
        self.copies: list[Copy] = []

    def read(self, item: Any) -> None:
        """Read a transcript or one of its segments."""
        item, first = item if isinstance(item, dict) else {}, len(self.cues)
        lists = [key for key in _SEGMENT_LISTS if isinstance(item.get(key), list)]
        said, segments = self._said(item.get("text")), item[lists[0]] if lists else []
        if said is None and not lists:
            raise InputError(
                'The text is JSON, but no transcript: it or one of its segments has no "text". '
                "Give Whisper's JSON, subtitles or plain text."
            )
        for segment in segments:
            self.read(segment)
        if segments and lists[0] == "chunks" and not any(map(self._words, segments)):
            self.cues[first:] = _gathered(self.cues[first:])
        if said and segments:
            self.copies.append(Copy(said, range(first, len(self.cues))))
        elif said:
            speaker = self._said(item.get("speaker"))
            who = speaker.text if speaker else item.get("speaker")
            self.cues.append(Cue(said, _time_of(item), who))
        for key, words in self._words(item).items():
            cues = list(range(first, len(self.cues)))
            if key == "word_segments" and len(cues) == len(segments):
                # WhisperX has no words for a segment that it could not align.
                pairs = zip(cues, segments, strict=True)
                cues = [cue for cue, segment in pairs if segment.get("words") != []]
            self.copies.append(Copy(words, cues, is_timed_words=key != "speakers"))

    def _words(self, item: dict[str, Any]) -> dict[str, Said]:
        found = {}
        for key in _WORD_LISTS:
            listed = item[key] if isinstance(item.get(key), list) else []
            words = [
                self._said(word.get("word", word.get("text", word.get("char"))))
                for word in listed
                if isinstance(word, dict)
            ]
            if spoken := [one for one in words if one and not _SPECIAL_TOKEN.fullmatch(one.text)]:
                found[key] = joined(spoken)
        return found

    def _said(self, offset: object) -> Said | None:
        string = _STRING.match(self._text, int(offset)) if isinstance(offset, str) else None
        return decoded(self._text, string.span(1), _ESCAPE, _meaning_of) if string else None


def _meaning_of(escape: str) -> str:
    char: str = json.loads(f'"{escape}"')
    return NOT_SPEECH if "\ud800" <= char <= "\udfff" else char


def _gathered(chunks: list[Cue]) -> list[Cue]:
    """If the chunks are timed words, join them into sentences."""
    length = sum(len(chunk.said.text.strip()) for chunk in chunks)
    if length > _MEAN_WORD_LENGTH * len(chunks):
        return chunks
    sentences: list[list[Cue]] = [[]]
    for chunk in chunks:
        sentences[-1].append(chunk)
        if chunk.said.text.endswith(tuple("。！？.!?")) or len(sentences[-1]) == _WORDS_IN_A_CUE:
            sentences.append([])
    return [
        words[0]._replace(said=joined([word.said for word in words]), is_timed_words=True)
        for words in sentences
        if words
    ]


def _time_of(segment: dict[str, Any]) -> str | None:
    match segment:
        case {"start": int() | float() as seconds} | {"timestamp": [int() | float() as seconds, _]}:
            return clock_time(seconds) if 0 <= seconds < 1e9 else None
        case {"offsets": {"from": int() as milliseconds}} if 0 <= milliseconds < 1e12:
            return clock_time(milliseconds / 1000)
    return None


def _escape_as_in(text: str) -> Callable[[str], str]:
    is_ascii = text.lstrip("\ufeff").isascii() or re.search(r"\\u30[4-9a-fA-F]", text) is not None
    in_capitals = re.search(r"\\u\d{0,3}[A-F]", text) is not None

    def escape(word: str) -> str:
        written = json.dumps(word, ensure_ascii=is_ascii)[1:-1]
        if not in_capitals:
            return written
        return re.sub(r"\\u(....)|\\.", lambda m: rf"\u{m[1].upper()}" if m[1] else m[0], written)

    return escape
