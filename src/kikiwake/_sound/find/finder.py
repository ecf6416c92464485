"""Match every stretch of words to the glossary, and keep the best matches that do not overlap.

The text is read as it is spoken, and every stretch of whole words is compared with every term. A
stretch may hold a space, a ・, a tag or a line end, but no other punctuation and no emoji. A kanji
may be heard in another of its readings, so 相津若松 is found as 会津若松. Another spelling of a
term, such as 子供たち for 子どもたち, is a match like any other.

Where matches overlap, the surest is kept. Of two terms with the same sound, the earlier is
reported. A term that is written right is left alone, even if a line end divides it. It can only
grow into a longer term, as Claudeコード does into Claude Code, and the similarity is then that of
the rest. A term of one or two characters counts as written only where it is a whole word.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.checkpoints import checkpoint, with_checkpoints
from kikiwake._base.errors import InputError, quote
from kikiwake._sound.documents.document import parse_document
from kikiwake._sound.find.candidates import nearest_terms, sizes_in_doubt, stretches_from
from kikiwake._sound.find.confidence import clues_of, confidences, greatest_distances, log_odds_of
from kikiwake._sound.find.doubts import Candidate, Doubts
from kikiwake._sound.find.options import FindOptions
from kikiwake._sound.find.respelled import CONFIDENCE_BY_SPELLING, respelled_terms
from kikiwake._sound.find.results import TermMatch, TermMatches
from kikiwake._sound.find.spoken import unbroken
from kikiwake._sound.find.words import Words, words_of
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.matching.similarity import similarities
from kikiwake._sound.matching.threads import map_batches
from kikiwake._sound.phonetics.lattice import LISTED_COST
from kikiwake._sound.phonetics.profile import Profile, load_profile

_WORDS_AT_ONCE = 500


def find_terms(lexicon: Lexicon, text: str, options: FindOptions) -> TermMatches:
    if not isinstance(text, str):
        raise InputError(f"Expected text, not {type(text).__name__} {quote(text)}.")
    costs, allowed = load_profile(options.profile), lexicon.allowed(options.where)
    document = parse_document(text)
    speech = document.speech
    words = words_of(speech, lexicon)

    def search(parts: Sequence[range]) -> list[list[Candidate]]:
        least = options.min_confidence
        return [_candidates(lexicon, words, part, least, costs, allowed) for part in parts]

    numbers = range(len(words.starts))
    parts = [numbers[start : start + _WORDS_AT_ONCE] for start in numbers[::_WORDS_AT_ONCE]]
    candidates = [found for of_part in map_batches(search, parts) for found in of_part]
    if options.min_confidence <= CONFIDENCE_BY_SPELLING:
        for first, last, entry, similarity in respelled_terms(lexicon, speech, words, allowed):
            reading = lexicon.matcher.first_readings(np.array([entry])).item()
            candidates.append(Candidate(CONFIDENCE_BY_SPELLING, similarity, first, last, reading))

    doubts, matches = Doubts(lexicon, allowed, speech, words), []
    for found in with_checkpoints(_best_apart(candidates, doubts)):
        start, end = words.starts.item(found.first), words.ends.item(found.last)
        match = TermMatch(
            *document.span_in_file(start, end),
            unbroken(speech[start:end]),
            doubts.term_of(found),
            lexicon.all_readings[found.reading],
            found.similarity,
            found.confidence,
            lexicon.fields(lexicon.matcher.entries_of_readings.item(found.reading)),
            doubts.about(found),
        )
        matches.append(match)
    return TermMatches(matches, text, lexicon.contents.columns)


def _best_apart(candidates: list[Candidate], doubts: Doubts) -> list[Candidate]:
    """The surest candidates that do not overlap, in the order of the text."""

    def gives_way(part: Candidate, whole: Candidate) -> bool:
        """Whether `whole` is as near to a longer term, as クロードコード is to Claude Code."""
        is_inside = whole.first <= part.first and part.last <= whole.last
        short, long = doubts.term_of(part), doubts.term_of(whole)
        return is_inside and short != long and short in long and whole.similarity >= part.similarity

    at_word: dict[int, Candidate] = {}
    for found in sorted(candidates, key=lambda one: (-one.confidence, one.first - one.last)):
        checkpoint()
        numbers = range(found.first, found.last + 1)
        is_free = all(gives_way(at_word[number], found) for number in numbers if number in at_word)
        if is_free and not doubts.is_no_match(found):
            at_word |= dict.fromkeys(numbers, found)
    return [found for number, found in sorted(at_word.items()) if number == found.first]


def _candidates(
    lexicon: Lexicon,
    words: Words,
    first_words: range,
    min_confidence: float,
    profile: Profile,
    allowed: NDArray[np.bool_] | None,
) -> list[Candidate]:
    """The matches that start with one of these words. They may overlap."""
    stretches = stretches_from(words, first_words)
    terms = len(lexicon) if allowed is None else int(np.count_nonzero(allowed))
    log_odds = log_odds_of(clues_of(words, stretches, terms))
    deletion_costs = sizes_in_doubt(words, stretches, profile)
    cutoffs = greatest_distances(log_odds, deletion_costs, min_confidence)
    matched, readings, distances, in_sound = nearest_terms(
        lexicon.matcher, words, stretches, cutoffs, profile, allowed
    )
    alike = similarities(distances, deletion_costs[matched])
    found = map(
        Candidate,
        confidences(log_odds[matched], alike).tolist(),
        alike.tolist(),
        stretches.firsts[matched].tolist(),
        stretches.lasts[matched].tolist(),
        readings.tolist(),
        ((in_sound == 0) & (distances <= LISTED_COST)).tolist(),
    )
    return [candidate for candidate in found if candidate.confidence >= min_confidence]
