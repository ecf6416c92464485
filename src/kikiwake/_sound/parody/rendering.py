"""From a series of choices to the line that the writer sees, with alignments and alternatives."""

import numpy as np

from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.encoding import Readings, encode
from kikiwake._sound.matching.matcher import Matches
from kikiwake._sound.matching.similarity import deletion_costs_of
from kikiwake._sound.parody.choices import Choice
from kikiwake._sound.parody.rules import Rules, Weights
from kikiwake._sound.parody.series import Series
from kikiwake._sound.parody.song import Gap, Line, ParodyWord
from kikiwake._sound.parody.sung_line import SungLine
from kikiwake._sound.phonetics.alignment import Step, align
from kikiwake._sound.phonetics.lattice import Reading, with_reading_cost
from kikiwake._sound.phonetics.profile import UNITS_PER_COST


def render(
    number: int,
    line: SungLine,
    series: Series,
    rules: Rules,
    weights: Weights | None,
    alternatives: int,
) -> Line:
    words = iter(_words(number, line, series, rules, weights, alternatives))
    parts: list[ParodyWord | Gap] = []
    for choice in series.choices:
        start, end = choice.start, choice.end
        if start in line.unreadable:
            parts.append(Gap(line.written_unreadable(start), "unreadable", start, start))
        if _has_word(choice):
            parts.append(next(words))
            continue
        if parts and isinstance(parts[-1], Gap) and parts[-1].reason == "no fit":
            start = start if start in line.cuts else parts.pop().start
        parts.append(Gap(line.written(start, end), "no fit", start, end))
    if (end := len(line.morae)) in line.unreadable:
        parts.append(Gap(line.written_unreadable(end), "unreadable", end, end))
    return Line(number, line.text, line.reading, tuple(parts), series.cost / UNITS_PER_COST)


def _has_word(choice: Choice) -> bool:
    return choice.entry is not None or choice.lock is not None


def _words(
    number: int,
    line: SungLine,
    series: Series,
    rules: Rules,
    weights: Weights | None,
    alternatives: int,
) -> list[ParodyWord]:
    chosen = list(filter(_has_word, series.choices))
    if not chosen:
        return []
    lexicon = rules.lexicon
    readings = ["".join(line.morae[choice.start : choice.end]) for choice in chosen]
    texts = [line.shown(choice.start, choice.end) for choice in chosen]
    stretches = encode(readings)
    deletion_costs = deletion_costs_of(stretches, rules.profile.costs).tolist()

    def word_for(
        at: int,
        word: str,
        reading: Reading,
        entry: int | None,
        steps: tuple[Step, ...],
        others: tuple[ParodyWord, ...] = (),
        locked: bool = False,
    ) -> ParodyWord:
        in_sound = round(sum([step.cost for step in steps]) * UNITS_PER_COST)
        units = with_reading_cost(in_sound, reading.cost)
        place = texts[at], number, chosen[at].start, chosen[at].end
        closeness = units / UNITS_PER_COST, max(deletion_costs[at] - units, 0) / deletion_costs[at]
        fields = {} if entry is None else lexicon.fields(entry)
        return ParodyWord(
            word, reading.kana, *place, *closeness, steps, fields, others, locked, line.reading
        )

    # One call aligns the alternatives and, after them, the words that the search chose.
    if weights is not None:
        weights = np.concatenate([weights[choice.start : choice.end] for choice in chosen])
    matches = _other_matches(stretches, rules, weights, alternatives)
    matches += [
        (at, choice.entry, choice.end - choice.start, 0, choice.reading)
        for at, choice in enumerate(chosen)
        if choice.entry is not None
    ]
    table = np.array(matches, np.int64).reshape(-1, 5).T.copy()
    alignments = lexicon.matcher.align(stretches, Matches(table), rules.profile).as_steps()
    options: list[list[tuple[str, Reading, int | None, tuple[Step, ...]]]] = [[] for _ in chosen]
    for (at, entry, _, _, matched), steps in zip(matches, alignments, strict=True):
        reading = Reading(lexicon.all_readings[matched], lexicon.reading_cost(matched))
        options[at].append((lexicon.contents.words[entry], reading, entry, steps))

    words = []
    for at, choice in enumerate(chosen):
        if lock := choice.lock:
            steps = align(readings[at], lock.reading, rules.profile)
            options[at].append(
                (lock.word, Reading(lock.reading, lock.reading_cost), lock.entry, steps)
            )
        *others, own = options[at]
        others = [other for other in others if other[0] != own[0]][:alternatives]
        offered = tuple(word_for(at, *other) for other in others)
        words.append(word_for(at, *own, offered, locked=lock is not None))
    return words


def _other_matches(
    stretches: Readings, rules: Rules, weights: Weights | None, count: int
) -> list[tuple[int, ...]]:
    """The best words for each whole stretch, of those that the song can still use."""
    if count == 0:
        return []
    lengths = stretches.lengths
    end_costs = np.full((len(lengths), lengths.max() + 1), NEVER, np.int32)
    end_costs[np.arange(len(lengths)), lengths] = 0
    matches = rules.lexicon.matcher.search_prefixes(
        stretches,
        rules.profile,
        count + 1,  # The chosen word may be among them.
        end_costs,
        same_length=rules.options.keep_length,
        prior=rules.prior,
        allowed=rules.allowed,
        groups=rules.lexicon.groups("word"),
        weights=weights,
    )
    return list(zip(*matches.table.tolist(), strict=True))
