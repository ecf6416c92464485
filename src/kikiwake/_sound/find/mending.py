"""Mend a text: make the changes that are safe, and leave the others to a person."""

from collections.abc import Iterable
from dataclasses import dataclass

from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.documents.editing import Edit, edited
from kikiwake._sound.find.finder import find_terms
from kikiwake._sound.find.options import DEFAULT_CONFIDENCE, FindOptions, MendOptions
from kikiwake._sound.find.results import TermMatch, TermMatches
from kikiwake._sound.lexicon import Lexicon


@dataclass(frozen=True)
class Mended:
    """The mended `text`, the `changes` that were made, and the `doubtful` matches that were not.

    The offsets of both are those of the text as it was given.
    """

    text: str
    changes: TermMatches
    doubtful: TermMatches


def is_safe(match: TermMatch, min_confidence: float) -> bool:
    return match.confidence >= min_confidence and not match.doubt


def edits_of(text: str, changes: Iterable[TermMatch]) -> list[Edit]:
    document = parse_document(text)
    return [edit for one in changes for edit in document.edits_for(one.start, one.end, one.word)]


def mend_text(lexicon: Lexicon, text: str, options: MendOptions) -> Mended:
    least = min(options.min_confidence, DEFAULT_CONFIDENCE)
    matches = find_terms(lexicon, text, FindOptions(least, options.profile, where=options.where))
    columns = lexicon.contents.columns
    changes = [match for match in matches if is_safe(match, options.min_confidence)]
    doubtful = [match for match in matches if not is_safe(match, options.min_confidence)]
    return Mended(
        edited(text, edits_of(text, changes)),
        TermMatches(changes, text, columns),
        TermMatches(doubtful, text, columns),
    )
