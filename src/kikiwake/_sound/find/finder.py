"""Match every stretch of words to the glossary, and keep the best matches that do not overlap."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.errors import InputError, quote
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.find.candidates import deletion_costs_in, nearest_terms, stretches_from
from kikiwake._sound.find.confidence import clues_of, confidences, greatest_distances, log_odds_of
from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.find.respelled import CONFIDENCE_BY_SPELLING, respelled_terms
from kikiwake._sound.find.results import TermMatch, TermMatches
from kikiwake._sound.find.words import Words, words_of
from kikiwake._sound.find.written import spellings_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.matching.similarity import similarities
from kikiwake._sound.matching.threads import map_batches
from kikiwake._sound.phonetics.profile import Profile, load_profile

MAX_CHARACTERS = 1_000_000
_WORDS_AT_ONCE = 500


class _Candidate(NamedTuple):
    confidence: float
    similarity: float
    start: int
    end: int
    reading: int  # The term's, by its number in the matcher.


def require_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it into parts."
        )


def find_terms(lexicon: Lexicon, text: str, options: FindOptions) -> TermMatches:
    if not isinstance(text, str):
        raise InputError(f"Expected text, not {type(text).__name__} {quote(text)}.")
    require_length(len(text))
    costs, allowed = load_profile(options.profile), lexicon.allowed(options.where)
    document = parse_document(text)
    speech = document.speech
    words = words_of(speech, spellings_of(lexicon))

    def search(parts: Sequence[range]) -> list[list[_Candidate]]:
        least = options.min_confidence
        return [_candidates(lexicon, words, part, least, costs, allowed) for part in parts]

    numbers = range(len(words.starts))
    parts = [numbers[start : start + _WORDS_AT_ONCE] for start in numbers[::_WORDS_AT_ONCE]]
    matches, is_taken = [], bytearray(len(speech))
    candidates = [found for of_part in map_batches(search, parts) for found in of_part]
    if options.min_confidence <= CONFIDENCE_BY_SPELLING:
        for start, end, entry, similarity in respelled_terms(lexicon, speech, words, allowed):
            first = lexicon.matcher.first_readings(np.array([entry])).item()
            candidates.append(_Candidate(CONFIDENCE_BY_SPELLING, similarity, start, end, first))
    for found in sorted(candidates, key=lambda one: (-one.confidence, one.start - one.end)):
        confidence, similarity, start, end, number = found
        if any(is_taken[start:end]):
            continue
        is_taken[start:end] = b"\1" * (end - start)
        entry = lexicon.matcher.entries_of_readings.item(number)
        word, reading = lexicon.contents.words[entry], lexicon.all_readings[number]
        written, fields = speech[start:end], lexicon.fields(entry)
        start, end = document.span_in_file(start, end)
        matches.append(
            TermMatch(start, end, written, word, reading, similarity, confidence, fields)
        )
    matches.sort(key=lambda match: match.start)
    return TermMatches(matches, text, lexicon.contents.columns)


def _candidates(
    lexicon: Lexicon,
    words: Words,
    first_words: range,
    min_confidence: float,
    profile: Profile,
    allowed: NDArray[np.bool_] | None,
) -> list[_Candidate]:
    """The matches that start with one of these words. They may overlap."""
    stretches = stretches_from(words, first_words)
    terms = len(lexicon) if allowed is None else int(np.count_nonzero(allowed))
    log_odds = log_odds_of(clues_of(words, stretches, terms))
    deletion_costs = deletion_costs_in(words, stretches, profile)
    cutoffs = greatest_distances(log_odds, deletion_costs, min_confidence)
    matched, readings, distances = nearest_terms(
        lexicon.matcher, words, stretches, cutoffs, profile, allowed
    )
    alike = similarities(distances, deletion_costs[matched])
    found = map(
        _Candidate,
        confidences(log_odds[matched], alike).tolist(),
        alike.tolist(),
        words.starts[stretches.firsts[matched]].tolist(),
        words.ends[stretches.lasts[matched]].tolist(),
        readings.tolist(),
    )
    return [candidate for candidate in found if candidate.confidence >= min_confidence]
