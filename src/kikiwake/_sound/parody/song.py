"""What `Index.parody` returns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from kikiwake._base.tabular import Row, Tabular, renamed
from kikiwake._sound.documents import plain
from kikiwake._sound.phonetics.alignment import Step, spell
from kikiwake._sound.phonetics.sounds import split_morae

_COLUMNS = (
    *("line", "version", "text", "word", "reading", "distance", "similarity"),
    *("alignment", "alternatives", "gap"),
)


@dataclass(frozen=True, slots=True)
class ParodyWord:
    """A word that stands for one stretch of a line.

    `text` is the stretch as written, less any ruby; a part of a kanji word is in kana. It covers
    the morae from `start` up to `end` of the line whose number is `line`. `distance`,
    `similarity` and `alignment` are as in a `Hit`. `alternatives` are other words for the same
    stretch, best first. To keep a word or an alternative, pass it in `lock`.
    """

    word: str
    reading: str
    text: str
    line: int
    start: int
    end: int
    distance: float
    similarity: float
    alignment: tuple[Step, ...] = field(repr=False)
    fields: dict[str, str] = field(repr=False, hash=False)
    alternatives: tuple["ParodyWord", ...] = field(default=(), repr=False)
    locked: bool = field(default=False, repr=False)
    sung: str = field(default="", repr=False)  # The reading of its whole line.

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True, slots=True)
class Gap:
    """A stretch that stays as written, because no word fits it or because it cannot be read."""

    text: str
    reason: Literal["no fit", "unreadable"]
    start: int
    end: int

    def __str__(self) -> str:
        return f"[{self.text.strip()}]"


@dataclass(frozen=True, slots=True)
class OtherReading:
    """Another `reading` of `text`, which is now sung as the morae from `start` up to `end`.

    To have it sung so, give `ruby` in place of the line.
    """

    text: str
    reading: str
    start: int
    end: int
    ruby: str


@dataclass(frozen=True, slots=True)
class Line:
    """One line of the lyrics, numbered from 1, and its parody. `str(line)` is the parody.

    `reading` is how `text` was read. `parts` holds the words and the gaps in order, and `cost`
    is the sum that they make least. `versions` holds the best series for the line, this one
    first, where more than one was asked for. `other_readings` offers other ways to read its words.
    In timed lyrics, `time` is when the line starts, and `timed` is the file's line with the parody.
    """

    number: int
    text: str
    reading: str
    parts: tuple[ParodyWord | Gap, ...]
    cost: float
    versions: tuple["Line", ...] = field(default=(), repr=False)
    other_readings: tuple[OtherReading, ...] = field(default=(), repr=False)
    time: str | None = field(default=None, repr=False)
    timed: str | None = field(default=None, repr=False)

    @property
    def morae(self) -> list[str]:
        """The morae of `reading`, which `start` and `end` count."""
        return split_morae(self.reading)

    @property
    def words(self) -> list[ParodyWord]:
        """The words of the parody in this line, in order."""
        return [part for part in self.parts if isinstance(part, ParodyWord)]

    @property
    def gaps(self) -> list[Gap]:
        """The stretches of this line that stay as written, in order."""
        return [part for part in self.parts if isinstance(part, Gap)]

    @property
    def parody(self) -> str:
        """The new line as text, with each gap in brackets."""
        return " ".join(map(str, self.parts)) or self.text

    def __str__(self) -> str:
        return self.parody


@dataclass(frozen=True, slots=True)
class Song(Tabular):
    """The result of `Index.parody`. `str(song)` is the parody, in the lyrics' own `format`.

    `lines` has an item for each line of the lyrics, with the original `text` and the new `words`.
    """

    lines: list[Line]
    format: str = plain.FORMAT

    @property
    def text(self) -> str:
        """The same as `str(song)`. Timed lyrics keep their times and tags."""
        return "\n".join(line.parody if line.timed is None else line.timed for line in self.lines)

    def __str__(self) -> str:
        return self.text

    def _columns(self) -> Iterable[str]:
        return _COLUMNS

    def _rows(self) -> Iterator[Row]:
        """A row for each word or gap of each version, and one for a line that has neither."""
        for line in self.lines:
            for rank, version in enumerate(line.versions or [line], start=1):
                place: Row = {"line": line.number, "version": rank}
                if self.format != plain.FORMAT:
                    place["time"] = line.time
                if not version.parts:
                    yield place | {"text": line.text}
                for part in version.parts:
                    yield place | _part_as_row(part)


def _part_as_row(part: ParodyWord | Gap) -> Row:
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
    return row | renamed(part.fields, _COLUMNS)
