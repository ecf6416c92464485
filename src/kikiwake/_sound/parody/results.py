"""A parody as rows of a table."""

from collections.abc import Iterator
from typing import Any

from kikiwake._sound.parody.song import Gap, ParodyWord, Song
from kikiwake._sound.phonetics.alignment import spell


def song_as_rows(song: Song) -> Iterator[dict[str, Any]]:
    """A row for each word or gap of each version, and one for a line that has neither."""
    for line in song.lines:
        for rank, version in enumerate(line.versions or [line], start=1):
            place = {"line": line.number, "version": rank}
            if not version.parts:
                yield place | {"text": line.text}
            for part in version.parts:
                yield place | _part_as_row(part)


ROW_COLUMNS = (
    *("line", "version", "text", "word", "reading", "distance", "similarity"),
    *("alignment", "alternatives", "gap"),
)


def _part_as_row(part: ParodyWord | Gap) -> dict[str, Any]:
    if isinstance(part, Gap):
        return {"text": part.text, "gap": part.reason}
    row = {
        "text": part.text,
        "word": part.word,
        "reading": part.reading,
        "distance": part.distance,
        "similarity": round(part.similarity, 4),
        "alignment": spell(part.alignment),
        "alternatives": " / ".join(other.word for other in part.alternatives),
    }
    return row | {f"list.{k}" if k in ROW_COLUMNS else k: v for k, v in part.fields.items()}
