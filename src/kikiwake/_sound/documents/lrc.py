"""LRC lyrics, with any number of times before a line, and with or without times for words."""

import re

from kikiwake._sound.documents.cues import Cue, Transcript, decoded, full_width, lines_of

_TIME = r"\d{1,3}:\d\d(?:[.:]\d{1,3})?"
_LINE_TIME = re.compile(rf"[ \t]*\[({_TIME})\]")
_ANY_TIME = re.compile(rf"\[{_TIME}\]|<{_TIME}>")
_HEADER = re.compile(r"[ \t]*\[[A-Za-z#]+:.*\]\s*")
_MOST_TITLE_LINES = 2


def read_lrc(text: str, is_a_song: bool = False) -> Transcript | None:
    """A transcript is LRC only if it starts with a time, but a song may have lines above that."""
    cues: list[Cue] = []
    after_gap, has_times, above = False, False, 0
    for start, end in lines_of(text):
        timed = _LINE_TIME.match(text, start, end)
        has_times = has_times or timed is not None
        if not timed and _HEADER.fullmatch(text, start, end):
            continue
        said = decoded(text, (start, end), _ANY_TIME, lambda _: "")
        if is_sung := bool(said.text.strip()):
            if not timed and not cues and not is_a_song:
                return None
            above += not has_times
            cues.append(Cue(said, timed[1] if timed else None, stands_apart=after_gap))
        after_gap = not is_sung
    if not (has_times if is_a_song else cues):
        return None
    is_title = above <= _MOST_TITLE_LINES and above < sum(cue.time is not None for cue in cues)
    return Transcript("LRC", cues[above:] if is_title else cues, _escape)


def _escape(word: str) -> str:
    return _ANY_TIME.sub(lambda time: full_width(time[0], "[]<>"), word)
