"""The places where a given text is spoken, whatever it sounds like."""

from collections.abc import Iterator
from functools import cached_property

from kikiwake._sound.documents.document import HARD_BREAK, SOFT_BREAK, Document
from kikiwake._sound.phonetics.passages import read_passage

# Where a word ends depends only on the few words around it.
_CONTEXT = 40


def unbroken(speech: str) -> str:
    """Speech as a person would type it, without the line ends that a term may go on past."""
    return speech.replace(SOFT_BREAK, "")


class Spoken:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = unbroken(document.speech)

    @cached_property
    def _offsets(self) -> list[int]:
        return [at for at, char in enumerate(self._document.speech) if char != SOFT_BREAK]

    def places_of(self, text: str) -> Iterator[tuple[int, tuple[int, int]]]:
        """Each offset of `text` in the unbroken speech, with its span in the file."""
        at = -1
        while (at := self._text.find(text, at + 1)) >= 0:
            start, last = self._offsets[at], self._offsets[at + len(text) - 1]
            yield at, self._document.span_in_file(start, last + 1)

    def is_part_of(self, term: str, at: int, text: str) -> bool:
        """Whether `term` is written right around the `text` at this offset."""
        return self._text.find(term, max(0, at + len(text) - len(term)), at + len(term)) >= 0

    def is_whole_words(self, at: int, text: str, within_lines: bool = False) -> bool:
        end = at + len(text)
        before = self._text[max(0, at - _CONTEXT) : at].rpartition(HARD_BREAK)[2]
        after = self._text[end : end + _CONTEXT].partition(HARD_BREAK)[0]
        if within_lines:
            speech, first, last = self._document.speech, self._offsets[at], self._offsets[end - 1]
            before = "" if speech[first - 1 : first] == SOFT_BREAK else before
            after = "" if speech[last + 1 : last + 2] == SOFT_BREAK else after
        # The analyser reads a number or an acronym in pieces, which are no words.
        for pair in (before[-1:] + text[0], text[-1] + after[:1]):
            if len(pair) == 2 and (pair.isdecimal() or (pair.isascii() and pair.isalpha())):
                return False
        edges = {0}
        for token in read_passage(before + text + after):
            # A run of punctuation is one token, and may be cut anywhere.
            edges.update([token.end] if token.kind == "word" else range(token.start, token.end + 1))
        return {len(before), len(before) + len(text)} <= edges
