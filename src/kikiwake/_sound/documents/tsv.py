"""Whisper's TSV, which has times in milliseconds, and the same columns without a heading."""

import re

from kikiwake._sound.documents.cues import Cue, Transcript, as_written, clock_time, lines_of

_TWO_TIMES = re.compile(r"[\d.]+\t[\d.]+\t")
_MILLISECONDS = re.compile(r"\d{1,12}")


def read_tsv(text: str) -> Transcript | None:
    lines = lines_of(text)
    first = text[slice(*next(lines))]
    columns = first.lower().rstrip().split("\t")
    if _TWO_TIMES.match(first) and len(columns) == 3:
        columns, lines = ["start", "end", "text"], lines_of(text)
    if not {"start", "end", "text"} <= set(columns):
        return None
    cues, before_text = [], columns.index("text")
    for start, end in lines:
        cells = text[start:end].split("\t", len(columns) - 1)
        row = dict(zip(columns, cells, strict=False))
        if "text" in row:
            at = start + sum(len(cell) + 1 for cell in cells[:before_text])
            time = row.get("start")
            if time and _MILLISECONDS.fullmatch(time):
                time = clock_time(int(time) / 1000)
            cues.append(Cue(as_written(text, at, at + len(row["text"])), time, row.get("speaker")))
    return Transcript("TSV", cues)
