"""Each option of the matcher, alone and with the others, against the plain dynamic program."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_distance import ANY_PROFILE, FEW, SHORT_READING, plain_distance, plain_partial_distance

from kikiwake._sound.matching.bounds import NEVER
from kikiwake._sound.matching.encoding import encode
from kikiwake._sound.matching.matcher import Matcher, Prior
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.sounds import split_morae, to_sounds

MATCH_MODES = ("whole", "start", "end", "inside")

WORDS = st.lists(SHORT_READING, min_size=1, max_size=25)
COSTS = [0, 1, 500, 1000, 4000]


def maybe(draw, make):
    return make() if draw.random() < 0.5 else None


def check_search(words, query, k, profile, match, draw):
    count = len(words)
    prior = maybe(draw, lambda: np.array(draw.choices(COSTS, k=count)))
    allowed = maybe(draw, lambda: np.array(draw.choices([True, True, False], k=count)))
    groups = maybe(draw, lambda: np.array(draw.choices(range(count), k=count), np.uint32))
    cutoff = maybe(draw, lambda: draw.choice([*COSTS, 9000]))
    exclude_same = draw.random() < 0.5

    distances = [plain_partial_distance(query, word, profile, match) for word in words]
    expected, seen = [], set()
    totals = np.array(distances) + (0 if prior is None else prior)
    for entry in np.argsort(totals, kind="stable").tolist():
        group = entry if groups is None else groups[entry]
        if group in seen or (allowed is not None and not allowed[entry]):
            continue
        if cutoff is not None and distances[entry] > cutoff:
            continue
        if exclude_same and to_sounds(words[entry]) == to_sounds(query):
            continue
        seen.add(group)
        expected.append((entry, distances[entry]))

    matcher, queries = Matcher(encode(words)), encode([query])
    found = matcher.search(
        queries,
        profile,
        k,
        match=match,
        cutoffs=None if cutoff is None else np.array([cutoff]),
        prior=None if prior is None else Prior(prior),
        allowed=allowed,
        groups=groups,
        exclude_same=exclude_same,
    )
    assert list(zip(found.entries, found.distances, strict=True)) == expected[:k]
    alignments = matcher.align(queries, found, profile, match).as_steps()
    for (entry, distance), steps in zip(expected[:k], alignments, strict=True):
        assert round(sum(step.cost for step in steps) * 1000) == distance
        assert "".join(step.query or "" for step in steps) == query
        assert "".join(step.word or "" for step in steps) == words[entry]


def check_prefixes(words, query, k, profile, draw):
    count, morae = len(words), split_morae(query)
    end_costs = [NEVER, *draw.choices([*COSTS, -700, -3000, NEVER], k=len(morae))]
    prior = maybe(draw, lambda: np.array(draw.choices(COSTS, k=count)))
    allowed = maybe(draw, lambda: np.array(draw.choices([True, True, False], k=count)))
    cutoff = maybe(draw, lambda: draw.choice([*COSTS, -500, 9000]))
    each_prefix, same_length = draw.random() < 0.5, draw.random() < 0.3

    ranked = {}
    for end in range(1, len(morae) + 1):
        for entry, word in enumerate(words):
            if end_costs[end] == NEVER or (allowed is not None and not allowed[entry]):
                continue
            if same_length and len(split_morae(word)) != end:
                continue
            distance = plain_distance("".join(morae[:end]), word, profile)
            if cutoff is None or distance + end_costs[end] <= cutoff:
                total = distance + end_costs[end] + (0 if prior is None else prior[entry])
                ranked.setdefault(end * each_prefix, []).append((total, entry, end, distance))
    expected = [match[1:] for matches in ranked.values() for match in sorted(matches)[:k]]

    found = Matcher(encode(words)).search_prefixes(
        encode([query]),
        profile,
        k,
        np.array([end_costs]),
        each_prefix=each_prefix,
        same_length=same_length,
        cutoffs=None if cutoff is None else np.array([cutoff]),
        prior=None if prior is None else Prior(prior),
        allowed=allowed,
    )
    assert list(zip(found.entries, found.ends, found.distances, strict=True)) == expected


@pytest.mark.parametrize("match", MATCH_MODES)
@settings(max_examples=150)
@given(WORDS, SHORT_READING, st.integers(1, 30), ANY_PROFILE, st.integers())
def test_search_equals_the_plain_program(match, words, query, k, profile, seed):
    check_search(words, query, k, profile, match, random.Random(seed))


@settings(max_examples=300)
@given(WORDS, SHORT_READING, st.integers(1, 30), ANY_PROFILE, st.integers())
def test_one_walk_gives_the_best_words_of_every_prefix(words, query, k, profile, seed):
    check_prefixes(words, query, k, profile, random.Random(seed))


@pytest.mark.parametrize("seed", range(16))
def test_the_options_stay_exact_where_most_is_pruned(seed):
    draw = random.Random(seed)

    def reading(most):
        return draw.choice("カオシ") + "".join(draw.choices(FEW, k=draw.randint(0, most)))

    words, profile = [reading(6) for _ in range(400)], load_profile("parody")
    check_search(words, reading(9), draw.choice([3, 300]), profile, MATCH_MODES[seed % 4], draw)
    check_prefixes(words, reading(17), draw.choice([1, 5, 300]), profile, draw)
