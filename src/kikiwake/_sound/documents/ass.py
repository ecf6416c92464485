"""ASS and SSA subtitles. Only the last field of a Dialogue line is speech."""

import re

from kikiwake._sound.documents.cues import (
    NEW_LINE,
    NOT_SPEECH,
    Cue,
    Transcript,
    decoded,
    full_width,
    lines_of,
)

_SIGNATURE = re.compile(
    r"[\s\ufeff]*+(?:;[^\r\n]*+\s*+)*+"
    r"(?:\[(?:Script Info|V4\+? Styles|Events)\]|Dialogue: *\d+,\d+:\d\d:)",
    re.I,
)
_USUAL_FIELDS = "layer start end style name marginl marginr marginv effect text"
# After {\p1}, the text is a drawing's outline up to the next override.
_MARKUP = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}[^{]*|\{[^{}]*\}|\\[^{]")
_ESCAPES = {r"\N": NEW_LINE, r"\n": NEW_LINE, r"\h": " "}


def read_ass(text: str) -> Transcript | None:
    if not _SIGNATURE.match(text):
        return None
    cues, fields = [], _USUAL_FIELDS.split()
    for start, end in lines_of(text):
        kind, _, rest = text[start:end].partition(":")
        kind = kind.strip().lower()
        if kind == "format" and rest.lower().rstrip().endswith("text"):
            fields = [name.strip() for name in rest.lower().split(",")]
        elif kind == "dialogue" and len(cells := rest.split(",", len(fields) - 1)) == len(fields):
            row = dict(zip(fields, map(str.strip, cells), strict=True))
            said = decoded(text, (end - len(cells[-1]), end), _MARKUP, _meaning_of)
            # A sign or a translation has a style of its own, and does not go on from the speech.
            speaker = row.get("style"), row.get("name", row.get("actor"))
            cues.append(Cue(said, row.get("start"), speaker))
    return Transcript("ASS", cues, lambda word: full_width(word, "{}\\"))


def _meaning_of(markup: str) -> str:
    return "" if markup.startswith("{") else _ESCAPES.get(markup, NOT_SPEECH)
