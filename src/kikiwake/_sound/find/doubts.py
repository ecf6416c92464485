"""What sound cannot settle: the candidates that are no match, and those for a person to decide.

Another number, as in Python 3.11 beside Python 3.12, is no match at all. Nor is a filler, or a loop
such as うんうんうん.
"""

import re
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kikiwake._base.locks import cached_property
from kikiwake._sound.documents.document import SOFT_BREAK
from kikiwake._sound.find import known_words
from kikiwake._sound.find.words import Words
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.phonetics.frequencies import english_frequency
from kikiwake._sound.phonetics.kana import KANJI, is_kana, tidy
from kikiwake._sound.phonetics.latin import CAMEL_CASE_PART
from kikiwake._sound.phonetics.reading import read
from kikiwake._sound.phonetics.sounds import to_sounds
from kikiwake._sound.phonetics.spelling import spelling_key

# Why a match is left to a person, however high its confidence.
Doubt = Literal["a number", "another name", "ordinary words", "another term", "line end"]

# A word of this rarity is used once in three million words.
_FAMILIAR = 6.5
# From these similarities on, known words are likelier to be the term than themselves.
_NEAR_FOR_A_LOANWORD, _NEAR_FOR_PHRASES, _NEAR_FOR_A_PRODUCT = 0.9, 0.93, 0.96
_NEARLY_SURE, _SURE = 0.8, 0.9
# With this many people in a glossary, one other person in a thousand sounds just like one of them.
_MANY_PEOPLE = 50
_TERMS_SAMPLED = 500

_DIGITS = re.compile(r"[0-9]{1,20}(?:[.,][0-9]{1,20}){0,5}")
_NUMBER = re.compile(f"{_DIGITS.pattern}|[〇一二三四五六七八九十百千]{{1,20}}")
_INSIDE_A_WORD = re.compile("(?<=[A-Za-z])[0-9]+(?=[A-Za-z])")
_REPEATED = re.compile(r"(.{1,3}?)\1+.{0,2}")
_KANJI = re.compile(f"[{KANJI}]+")
_HIRAGANA = re.compile("[ぁ-ゖー]+")
# A place within GTP, docker-compose or img/kubernetes.
_INSIDE_AN_IDENTIFIER = re.compile(
    r"(?<=[A-Za-z])(?:[A-Za-z]|[-./_#][A-Za-z0-9])|(?:(?<=[A-Za-z0-9][-./_])|(?<=#))[A-Za-z]"
)
_BREAK_IN_KATAKANA = re.compile(f"(?<=[ァ-ヺー]){SOFT_BREAK}(?=[ァ-ヺー])")


class Candidate(NamedTuple):
    """A stretch of words, and a term that it sounds like."""

    confidence: float
    similarity: float
    first: int  # The numbers of its first word and of its last.
    last: int
    reading: int  # The term's, by its number in the matcher.
    sounds_the_same: bool = False  # By readings that the dictionary has.

    @property
    def numbers(self) -> slice:
        return slice(self.first, self.last + 1)


class Doubts:
    """Weighs the candidates of one text."""

    def __init__(
        self, lexicon: Lexicon, allowed: NDArray[np.bool_] | None, speech: str, words: Words
    ) -> None:
        self._lexicon, self._allowed, self._speech, self._words = lexicon, allowed, speech, words

    def term_of(self, found: Candidate) -> str:
        entry = self._lexicon.matcher.entries_of_readings.item(found.reading)
        return self._lexicon.contents.words[entry]

    def is_no_match(self, found: Candidate) -> bool:
        words, term = self._words.written[found.numbers], tidy(self.term_of(found))
        # A term that is written right may only grow into a longer one, as Claude to Claude Code.
        for word, is_term in zip(words, self._words.is_term[found.numbers], strict=True):
            if is_term and spelling_key(word) not in spelling_key(term):
                return True
        written = "".join(words)
        start, end = self._words.starts.item(found.first), self._words.ends.item(found.last)
        if any(_INSIDE_AN_IDENTIFIER.match(self._speech, edge) for edge in (start, end)):
            return True
        # No cue may be left empty, so each line must be able to keep a part of the term.
        if self._speech.count(SOFT_BREAK, start, end) >= len(term):
            return True
        is_filler = self._words.is_filler[found.numbers].all() or _REPEATED.fullmatch(written)
        if found.sounds_the_same:
            return bool(is_filler and _HIRAGANA.fullmatch(written))
        if is_filler:
            return True
        wanted = _numbers_in(term)
        return bool(_counts(written, term) and wanted and _numbers_in(written) - wanted)

    def about(self, found: Candidate) -> Doubt | None:
        written, term = "".join(self._words.written[found.numbers]), tidy(self.term_of(found))
        start, end = self._words.starts[found.first], self._words.ends[found.last]
        if self._has_homophone(found):
            return "another term"
        said = self._speech[start:end]
        if SOFT_BREAK in said and not self._is_one_broken_word(found, said):
            return "line end"
        is_other_number = _counts(written, term) and _numbers_in(written) != _numbers_in(term)
        if is_other_number and not found.sounds_the_same:
            return "a number"
        is_rare_kana = is_kana(written) and not known_words.is_everyday(written)
        if (found.sounds_the_same or is_rare_kana) and known_words.is_same_word(written, term):
            return None
        if self._is_another_name(found, written, term):
            return "another name"
        return "ordinary words" if self._makes_sense(found, written, term) else None

    def _is_one_broken_word(self, found: Candidate, said: str) -> bool:
        """ク and バネテス are, but スーパー and ベース may well end one line and start another."""
        is_katakana = SOFT_BREAK not in _BREAK_IN_KATAKANA.sub("", said)
        return is_katakana and not self._is_familiar(found)

    def _is_familiar(self, found: Candidate) -> bool:
        return bool(self._words.rarities[found.numbers].max() <= _FAMILIAR)

    def _has_homophone(self, found: Candidate) -> bool:
        lexicon, term = self._lexicon, self.term_of(found)
        entries = lexicon.matcher.entries_sounding_as(lexicon.all_readings[found.reading])
        if self._allowed is not None:
            entries = entries[self._allowed[entries]]
        return any(lexicon.contents.words[entry] != term for entry in entries.tolist())

    def _is_another_name(self, found: Candidate, written: str, term: str) -> bool:
        in_kanji = _KANJI.search(written)
        if found.sounds_the_same:
            # A recogniser can only guess a name's kanji, so this is mostly the glossary's person.
            return bool(in_kanji) and known_words.is_a_person(written) and self._has_many_people
        if known_words.is_listed(written) and not known_words.is_a_common_word(written):
            return True
        # The kanji are tried by themselves too, in case the stretch takes in a particle or a さん.
        names = {written, in_kanji[0] if in_kanji and len(in_kanji[0]) > 2 else written}
        return any(map(known_words.is_a_person, names)) and known_words.is_a_person(term)

    @cached_property
    def _has_many_people(self) -> bool:
        allowed, terms = self._allowed, self._lexicon.contents.words
        entries = np.arange(len(terms)) if allowed is None else np.flatnonzero(allowed)
        step = len(entries) // _TERMS_SAMPLED + 1
        people = [known_words.is_a_person(tidy(terms[entry])) for entry in entries[::step].tolist()]
        return sum(people) * step > _MANY_PEOPLE

    def _makes_sense(self, found: Candidate, written: str, term: str) -> bool:
        """Whether the stretch may well be what was said."""
        words, numbers = self._words, found.numbers
        if words.starts_phrase[numbers].sum() > 1 and self._is_familiar(found):
            # Familiar phrases in a row may be nonsense too. They are taken for that only if they
            # are very near the term and do not end as a clause does, as 明日来る does.
            is_a_clause = words.is_verb[found.last] or words.is_particle[found.last]
            is_near = found.similarity >= _NEAR_FOR_PHRASES and found.confidence >= _NEARLY_SURE
            if is_a_clause or not is_near:
                return True
        # Loanwords join freely, so データログ is as good a word as the name Datadog.
        near = _NEAR_FOR_A_PRODUCT if term.isascii() else _NEAR_FOR_A_LOANWORD
        if found.similarity < near and known_words.is_made_of_loanwords(written):
            return True
        if found.sounds_the_same:
            is_ordinary = known_words.is_a_common_word(written) or english_frequency(written) > 0
            return is_ordinary and known_words.is_everyday(written)
        if known_words.is_listed(written) or known_words.is_everyday(written):
            return True
        # A recogniser writes Latin letters for a name that it knows, such as GitLab beside GitHub.
        latin = CAMEL_CASE_PART.findall(" ".join(words.written[numbers]))
        if written.isascii() and all(map(english_frequency, latin)):
            return True
        # A kanji that is right, as the 的 of 習慣的 is for 主観的, makes any such word look near.
        shares_a_kanji = any(kanji in term for kanji in "".join(_KANJI.findall(written)))
        return shares_a_kanji and found.confidence < _SURE


def _counts(written: str, term: str) -> bool:
    """Whether numbers matter here. Otherwise 一 is only part of a word, as the 8 of K8s is."""
    if _NUMBER.sub("", written) == _NUMBER.sub("", term):
        return True
    return bool(_DIGITS.search(_INSIDE_A_WORD.sub("", f"{written} {term}"))) or "第" in term


def _numbers_in(text: str) -> set[tuple[int, ...]]:
    """Each number by its sounds, so that 3 and 三 are the same."""
    return {tuple(to_sounds(read(number))) for number in _NUMBER.findall(text)}
