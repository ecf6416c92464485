"""The matches of several files, grouped by change."""

from collections.abc import Iterable
from typing import NamedTuple

from kikiwake._base.errors import first_few
from kikiwake._sound.documents.document import Place, parse_document
from kikiwake._sound.find.results import TermMatch


class Found(NamedTuple):
    """A match with its place. `is_changed` says whether --replace changes it."""

    file: str
    place: Place
    match: TermMatch
    is_changed: bool


def placed(file: str, text: str, matches: Iterable[TermMatch], is_changed: bool) -> list[Found]:
    document = parse_document(text)
    return [Found(file, document.place_of(one.start, one.end), one, is_changed) for one in matches]


def by_change(places: Iterable[Found]) -> dict[tuple[str, str], list[Found]]:
    """The places of each text and term, the most frequent change first."""
    groups: dict[tuple[str, str], list[Found]] = {}
    for found in places:
        groups.setdefault((found.match.text, found.match.word), []).append(found)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def summary_of(places: list[Found], most_named: int) -> dict[str, str]:
    """One change in a few words. Its example and confidence are those of its least sure place."""
    _, place, match, _ = min(places, key=lambda one: (one.is_changed, one.match.confidence))
    named = dict.fromkeys(one.file + _spot_of(one.place) for one in places)
    return {
        "count": str(len(places)),
        "confidence": f"{match.confidence:.2f}",
        "doubt": ", ".join(sorted({one.match.doubt for one in places if one.match.doubt})),
        "example": f"{place.before}[{match.text}]{place.after}",
        "found_in": first_few(list(named), most_named),
    }


def _spot_of(place: Place) -> str:
    """Whisper writes its JSON on one line, where only the time tells two places apart."""
    return f"@{place.time}" if place.line == 1 and place.time else f":{place.line}"
