"""What a person decided about a text, and which decision holds in a place."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple

from kikiwake._base.files import StrPath
from kikiwake._sound.documents.document import Place

Verdict = Literal["yes", "no", "never"]


def parts_of(file: str) -> tuple[str, ...]:
    """A path's folders and name, whether it was written on Windows, on a Mac or elsewhere."""
    parts = PureWindowsPath(unicodedata.normalize("NFKC", file)).parts
    return tuple(part for part in parts if part != "..")


class Decision(NamedTuple):
    """A row of a review file. With a `file`, and perhaps a `spot` in it, it holds only there."""

    verdict: Verdict | None  # None leaves it to the default.
    text: str
    term: str
    suggested: str  # The term as kikiwake wrote it, before any edit.
    file: tuple[str, ...]  # The last parts of a path.
    spot: str  # A line as :12, a cue's time as @00:01:02.000, or nothing.

    def is_for(self, file: StrPath | None) -> bool:
        if not self.file or file is None:
            return not self.file
        return parts_of(str(Path(file).absolute()))[-len(self.file) :] == self.file

    def is_at(self, place: Place) -> bool:
        return self.spot in ("", f":{place.line}", f"@{place.time}")

    def is_about(self, term: str) -> bool:
        return not self.term or term in (self.term, self.suggested)

    def conflicts_with(self, yes: "Decision") -> bool:
        if self.verdict == "never":
            covers = not self.file or (self.file == yes.file and self.spot in ("", yes.spot))
            return covers and self.text in yes.text
        if (self.text, self.file, self.spot) != (yes.text, yes.file, yes.spot):
            return False
        if self.verdict == "yes":
            return self.term != yes.term
        return self.verdict == "no" and self.is_about(yes.term)


def holding_at(place: Place, decisions: Iterable[Decision]) -> list[Decision]:
    """Those that hold at this place of their file. The narrowest, which overrules, is first."""
    holding = (one for one in decisions if one.is_at(place))
    return sorted(holding, key=lambda one: (not one.spot, -len(one.file), one.verdict != "yes"))
