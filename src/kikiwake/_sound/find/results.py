"""A match, and the text with its matches replaced."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kikiwake._sound.find.transcript import Transcript


@dataclass(frozen=True)
class TermMatch:
    """A place in a text that sounds like a glossary's term and is written otherwise.

    `text` is what stands at `[start:end]`. `word`, `reading` and `fields` are the term's.
    `similarity` says how alike the two sound, from 0 to 1, as in a search. `confidence`, also from
    0 to 1, says how likely the place is to be a mistake for the term: it is lower where the place
    is short, its words are familiar or the glossary is large.
    """

    start: int
    end: int
    text: str
    word: str
    reading: str
    similarity: float
    confidence: float
    fields: dict[str, str] = field(hash=False)


def mend(text: str, matches: Iterable[TermMatch]) -> str:
    """`text` with each match's term in its place. The matches are in order, as they were found."""
    transcript = Transcript(text)
    pieces, position = [], 0
    for match in matches:
        pieces += [text[position : match.start], transcript.escape(match.word)]
        position = match.end
    return "".join([*pieces, text[position:]])
