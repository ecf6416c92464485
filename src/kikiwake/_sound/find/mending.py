"""Mend a text: do what a person decided, make the changes that are safe, and leave the others.

A change that a person asked for has a confidence of 1. A `yes` leaves a text that is part of a
longer term, whether that is written right or is safely mended.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from kikiwake._base.errors import InputError, UnreadableError, quote, warn
from kikiwake._sound.documents.document import Document, parse_document
from kikiwake._sound.documents.editing import Edit, edited
from kikiwake._sound.find.decisions import Decision, holding_at
from kikiwake._sound.find.finder import find_terms
from kikiwake._sound.find.options import DEFAULT_CONFIDENCE, FindOptions, MendOptions
from kikiwake._sound.find.results import TermMatch, TermMatches
from kikiwake._sound.find.review_file import read_review
from kikiwake._sound.find.spoken import Spoken
from kikiwake._sound.find.written import spellings_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.phonetics.comparing import similarity
from kikiwake._sound.phonetics.spelling import spelling_key


@dataclass(frozen=True)
class Mended:
    """The mended `text` and the `changes` that were made.

    The matches that were left are `doubtful`, or were `refused` by a decision. All offsets are
    those of the text as it was given.
    """

    text: str
    changes: TermMatches
    doubtful: TermMatches
    refused: TermMatches


def is_safe(match: TermMatch, min_confidence: float) -> bool:
    return match.confidence >= min_confidence and not match.doubt


def edits_of(text: str, changes: Iterable[TermMatch]) -> list[Edit]:
    document = parse_document(text)
    return [edit for one in changes for edit in document.edits_for(one.start, one.end, one.word)]


def mend_text(lexicon: Lexicon, text: str, options: MendOptions) -> Mended:
    decisions = _decisions_by_text(options)
    least = min(options.min_confidence, DEFAULT_CONFIDENCE)
    found = find_terms(lexicon, text, FindOptions(least, options.profile, where=options.where))
    document = parse_document(text)
    spoken = Spoken(document)
    is_protected = _protected(document, spoken, decisions, options)
    asked = list(_asked_for(lexicon, document, spoken, decisions, found, options))
    asked = _with_longer_terms(lexicon, document, asked, found, options) if asked else []
    # A text that must never change is also safe in another width, or with a space in it.
    everywhere = (one for of_text in decisions.values() for one in of_text if not one.spot)
    nevers = {spelling_key(one.text) for one in everywhere if one.verdict == "never"}
    changes: list[TermMatch] = []
    doubtful: list[TermMatch] = []
    refused: list[TermMatch] = []
    is_taken, is_settled = bytearray(len(text)), set()
    # What a person asked for goes before what was found, and a longer text before a part of it.
    for match in [*sorted(asked, key=lambda one: -len(one.text)), *found]:
        start, end = match.start, match.end
        if any(is_taken[start:end]) or (start, end) in is_settled:
            continue
        is_settled.add((start, end))
        holding = _holding(document, start, end, decisions.get(match.text, []))
        verdict = next((one.verdict for one in holding if one.is_about(match.word)), None)
        if verdict == "no" or any(is_protected[start:end]) or spelling_key(match.text) in nevers:
            refused.append(match)
        else:
            is_taken[start:end] = b"\1" * (end - start)
            (changes if is_safe(match, options.min_confidence) else doubtful).append(match)
    in_order = (
        TermMatches(sorted(matches, key=lambda one: one.start), text, lexicon.contents.columns)
        for matches in (changes, doubtful, refused)
    )
    return Mended(edited(text, edits_of(text, changes)), *in_order)


def _decisions_by_text(options: MendOptions) -> dict[str, list[Decision]]:
    """The decisions that hold in the file that is being mended."""
    for name, path in (("decisions", options.decisions), ("file", options.file)):
        if not isinstance(path, str | os.PathLike | None):
            raise InputError(f"{name} must be the path of a file, not {quote(path)}.")
    rows = read_review(options.decisions).rows if options.decisions is not None else []
    decided = [decision for _, decision in rows if decision.verdict]
    if options.file is None and any(decision.file for decision in decided):
        warn(f"Some decisions in {options.decisions} are for one file. To obey them, give file=.")
    by_text: dict[str, list[Decision]] = {}
    for decision in decided:
        if decision.is_for(options.file):
            by_text.setdefault(decision.text, []).append(decision)
    return by_text


def _holding(document: Document, start: int, end: int, decisions: list[Decision]) -> list[Decision]:
    return holding_at(document.place_of(start, end), decisions) if decisions else []


def _protected(
    document: Document, spoken: Spoken, decisions: dict[str, list[Decision]], options: MendOptions
) -> bytearray:
    """A 1 for each character of the file that must never change.

    On its way it warns of a decision for a place that lacks the text, which would do nothing.
    """
    is_protected = bytearray(len(document.text))
    for text, of_text in decisions.items():
        met: set[str] = set()
        for _, (start, end) in spoken.places_of(text):
            holding = _holding(document, start, end, of_text)
            met.update(one.spot for one in holding)
            if any(one.verdict == "never" for one in holding):
                is_protected[start:end] = b"\1" * (end - start)
        for spot in sorted({one.spot for one in of_text if one.spot} - met):
            warn(f"A decision names {options.file}{spot}, which has no {quote(text)}.")
    return is_protected


def _asked_for(
    lexicon: Lexicon,
    document: Document,
    spoken: Spoken,
    decisions: dict[str, list[Decision]],
    found: TermMatches,
    options: MendOptions,
) -> Iterator[TermMatch]:
    """A match for each place where the text of a yes is spoken. Its confidence is 1."""
    found_at = {(match.start, match.end): match for match in found}

    def ends_with_its_line(at: int, text: str, span: tuple[int, int]) -> bool:
        """A line end also ends a word, unless a match goes on past it."""
        is_whole = spoken.is_whole_words(at, text, within_lines=True)
        return is_whole and not any(start <= span[0] and span[1] <= end for start, end in found_at)

    for text, of_text in decisions.items():
        yeses = [one for one in of_text if one.verdict == "yes"]
        for at, span in spoken.places_of(text) if yeses else ():
            for yes in _holding(document, *span, yeses)[:1]:
                match = found_at.get(span)
                # With Claude to Claude Code, the Claude of Claude Code is right as it is.
                if spoken.is_part_of(yes.term, at, text):
                    continue
                if match and match.word == yes.term:
                    yield replace(match, confidence=1.0, doubt=None)
                elif match or spoken.is_whole_words(at, text) or ends_with_its_line(at, text, span):
                    yield _own_match(lexicon, span, yes, options)


def _with_longer_terms(
    lexicon: Lexicon,
    document: Document,
    asked: list[TermMatch],
    found: TermMatches,
    options: MendOptions,
) -> list[TermMatch]:
    """A yes for GPT must not cut into GPT-4o, whether that is written right or is to be mended."""
    right = [
        document.span_in_file(start, end)
        for start, end, _ in spellings_of(lexicon).places_in(document.speech)
    ]
    longest_at: dict[int, int] = {}
    for start, end in right:
        for offset in range(start, end):
            longest_at[offset] = max(end - start, longest_at.get(offset, 0))
    kept = [one for one in asked if longest_at.get(one.start, 0) <= one.end - one.start]
    starts = {one.start for one in kept}
    # These are sorted in among the others, and go first only if they are longer.
    rivals = [one for one in found if starts.intersection(range(one.start, one.end))]
    return kept + [one for one in rivals if is_safe(one, options.min_confidence)]


def _own_match(
    lexicon: Lexicon, span: tuple[int, int], yes: Decision, options: MendOptions
) -> TermMatch:
    """A person's correction need not be in the glossary, nor sound like the text."""
    rows = lexicon.rows_of(yes.term)
    reading = lexicon.contents.readings[rows[0]] if rows else ""
    fields = lexicon.fields(rows[0]) if rows else {}
    try:
        alike = similarity(yes.text, reading or yes.term, profile=options.profile)
    except UnreadableError:
        alike = 0.0
    return TermMatch(*span, yes.text, yes.term, reading, alike, 1.0, fields)
