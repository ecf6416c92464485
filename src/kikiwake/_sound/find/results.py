"""A match, and the matches of a text as a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kikiwake._base.tabular import Row, TabularList, renamed
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.find.doubts import Doubt

_COLUMNS = (
    *("line", "time", "start", "end", "text", "word", "reading"),
    *("similarity", "confidence", "sentence", "doubt"),
)


@dataclass(frozen=True)
class TermMatch:
    """A place in a text that sounds like a glossary's term and is written otherwise.

    `text` is what stands at `[start:end]`. `word` and `fields` are the term's, and `reading` is the
    one of its readings that matched.
    `similarity` says how alike the two sound, from 0 to 1, as in a search. `confidence`, also from
    0 to 1, says how likely the place is to be a mistake for the term: it is lower where the place
    is short, its words are familiar or the glossary is large.

    `text` leaves out any tags and line ends between the offsets. These count code points, with
    both characters of a CRLF and without a file's byte order mark.
    """

    start: int
    end: int
    text: str
    word: str
    reading: str
    similarity: float
    confidence: float
    fields: dict[str, str] = field(hash=False)
    doubt: Doubt | None = None


class TermMatches(TabularList[TermMatch]):
    """The matches in a text, in order."""

    def __init__(
        self, matches: Iterable[TermMatch], text: str = "", list_columns: Iterable[str] = ()
    ) -> None:
        super().__init__(matches)
        self._text, self._list_columns = text, list(list_columns)

    def _columns(self) -> Iterable[str]:
        return [*_COLUMNS, *renamed(dict.fromkeys(self._list_columns, ""), _COLUMNS)]

    def _rows(self) -> Iterator[Row]:
        transcript = parse_document(self._text)
        for match in self:
            line, time, before, after = transcript.place_of(match.start, match.end)
            place = line, time, match.start, match.end, match.text
            figures = round(match.similarity, 4), round(match.confidence, 4)
            sentence = before + match.text + after
            cells = *place, match.word, match.reading, *figures, sentence, match.doubt
            yield dict(zip(_COLUMNS, cells, strict=True)) | renamed(match.fields, _COLUMNS)
