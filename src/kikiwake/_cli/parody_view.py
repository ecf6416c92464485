"""A parody on the terminal, or as plain text, CSV or JSON."""

import itertools
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from kikiwake._base.files import write_text
from kikiwake._base.tabular import table_of
from kikiwake._base.terminal import plain, show, tell
from kikiwake._cli.output import print_lines, write_csv, write_json
from kikiwake._cli.search_view import GRADE_STYLES
from kikiwake._sound.parody.song import Gap, Line, OtherReading, ParodyWord, Song
from kikiwake._sound.parody.timed import PLAIN
from kikiwake._sound.shapes import as_json

_BETWEEN_COLUMNS = 2
_NUMBER_WIDTH = 5

Column = list[Text]


def write(song: Song, form: str, out: Path | None) -> None:
    if form == "json":
        write_json(as_json(song), out)
    elif form == "csv":
        write_csv(*table_of(song), out)
    elif form in ("text", "timed"):
        lines = [" / ".join(map(str, line.versions or [line])) for line in song.lines]
        if song.format != PLAIN:
            lines = song.text.split("\n")
        if out:
            write_text(out, "\n".join([*lines, ""]))
        else:
            print_lines([*lines, ""])
    else:
        show(Text("\n").join(_song_rows(song)))
    reasons = Counter(gap.reason for line in song.lines for gap in line.gaps)
    if reasons["no fit"]:
        tell(f"Stretches left as written, because no word fits: {reasons['no fit']:,}.")
    if reasons["unreadable"]:
        tell(f"Stretches left as written, because they cannot be read: {reasons['unreadable']:,}.")
    if out:
        tell(f"Wrote the parody to {out}.")


def _song_rows(song: Song) -> Iterator[Text]:
    # The times and the empty lines between them would drown the words.
    lines = [line for line in song.lines if line.text.strip() or song.format == PLAIN]
    for line in lines:
        if line is not lines[0]:
            yield Text()
        if line.parts:
            yield from _line_rows(line)
        elif line.text.strip():
            yield _label(line.number) + plain(line.text)


def _label(label: object) -> Text:
    return Text.assemble((f"{label} ".rjust(_NUMBER_WIDTH - 1).ljust(_NUMBER_WIDTH), "dim"))


def _line_rows(line: Line) -> Iterator[Text]:
    """The original above its parody, a column for each part, wrapped between the columns."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    label: object = line.number
    for columns in _wrapped([_column(part) for part in line.parts], room - _NUMBER_WIDTH):
        for cells in itertools.zip_longest(*columns, fillvalue=Text()):
            row = _label(label)
            for cell, column in zip(cells, columns, strict=True):
                row += cell + Text(" " * (_width(column) - cell.cell_len))
            row.rstrip()
            yield row
            label = ""
    for rank, version in enumerate(line.versions[1:], start=2):
        dearer = version.cost - line.cost
        yield _label("") + plain(f"{rank}. {version}") + plain(f"  +{dearer:.2f}", "dim")
    if others := dict.fromkeys(_other_reading(line, other) for other in line.other_readings):
        yield _label("") + plain(f"Also read: {' '.join(others)}", "dim")


def _other_reading(line: Line, other: OtherReading) -> str:
    is_whole_line = other.end - other.start == len(line.morae)
    return other.reading if is_whole_line else f"{other.text}《{other.reading}》"


def _width(column: Column) -> int:
    return max(cell.cell_len for cell in column) + _BETWEEN_COLUMNS


def _wrapped(columns: list[Column], room: int) -> list[list[Column]]:
    rows: list[list[Column]] = [[]]
    for column in columns:
        if rows[-1] and sum(map(_width, [*rows[-1], column])) > room:
            rows.append([])
        rows[-1].append(column)
    return rows


def _column(part: ParodyWord | Gap) -> Column:
    original = plain(" ".join(part.text.split()))
    if isinstance(part, Gap):
        return [original, plain(part, "red"), plain(part.reason, "red")]
    word = plain(part.word, "bold")
    if part.locked:
        word += plain(" (locked)", "dim")
    others = [plain(f"or {other.word}", "dim") for other in part.alternatives]
    return [original, word, _coloured_reading(part), *others]


def _coloured_reading(word: ParodyWord) -> Text:
    """A mora of the lyrics that the word lacks is shown as `_`."""
    return Text().join(plain(step.word or "_", GRADE_STYLES[step.grade]) for step in word.alignment)
