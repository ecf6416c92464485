"""LRC lyrics, with any number of times before a line, and with or without times for words."""

import re

from kikiwake._sound.documents.cues import Cue, Transcript, decoded, full_width, lines_of

_TIME = r"\d{1,3}:\d\d(?:[.:]\d{1,3})?"
_LINE_TIME = re.compile(rf"[ \t]*\[({_TIME})\]")
_ANY_TIME = re.compile(rf"\[{_TIME}\]|<{_TIME}>")
_HEADER = re.compile(r"[ \t]*\[[A-Za-z#]+:.*\]\s*")


def read_lrc(text: str, may_have_a_title: bool = False) -> Transcript | None:
    """Lines above the first time show that a text is no LRC, unless they may be its title."""
    cues: list[Cue] = []
    after_gap = False
    for start, end in lines_of(text):
        timed = _LINE_TIME.match(text, start, end)
        if not timed and _HEADER.fullmatch(text, start, end):
            continue
        said = decoded(text, (start, end), _ANY_TIME, lambda _: "")
        if is_sung := bool(said.text.strip()):
            if not timed and not cues:
                if may_have_a_title:
                    continue
                return None
            cues.append(Cue(said, timed[1] if timed else None, stands_apart=after_gap))
        after_gap = not is_sung
    has_only_times = may_have_a_title and _LINE_TIME.match(text)
    return Transcript("LRC", cues, _escape) if cues or has_only_times else None


def _escape(word: str) -> str:
    return _ANY_TIME.sub(lambda time: full_width(time[0], "[]<>"), word)
