"""Plain text, in which a line may start with times in brackets, as recognisers print them."""

import re

from kikiwake._sound.documents.cues import LINE_END, NEW_LINE, Cue, Transcript, decoded, lines_of

FORMAT = "plain text"

_TIME = r"\d+(?::\d\d){1,2}(?:[.,]\d+)?|\d+\.\d+s?"
_TIMES = re.compile(rf"\[({_TIME})(?: *-+>? *(?:{_TIME}))?\]")
_FENCED_CODE = re.compile(r"(```|~~~)[^`~\r\n]*[\r\n].*?(?<=[\r\n])\1", re.S)
_LINE_END = re.compile(LINE_END)


def read_plain(text: str) -> Transcript:
    paragraphs: list[tuple[int, int, str | None, bool]] = []
    after_gap, code_end = True, 0
    for start, end in lines_of(text):
        if start >= code_end and (code := _FENCED_CODE.match(text, start)):
            code_end = code.end()
        if start < code_end or not text[start:end].strip():
            after_gap = True
            continue
        if times := _TIMES.match(text, start, end):
            paragraphs.append((times.end(), end, times[1], after_gap))
        elif after_gap:
            paragraphs.append((start, end, None, True))
        else:
            first, _, time, stands_apart = paragraphs[-1]
            paragraphs[-1] = first, end, time, stands_apart
        after_gap = False
    cues = [
        Cue(decoded(text, (start, end), _LINE_END, lambda _: NEW_LINE), time, stands_apart=apart)
        for start, end, time, apart in paragraphs
    ]
    return Transcript(FORMAT, cues)
