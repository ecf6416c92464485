import random

import pytest

import kikiwake as kw

MORAE = ["カ", "ガ", "キ", "ト", "ド", "ナ", "マ", "ン", "ショ"]


def random_names(seed, count):
    draw = random.Random(seed)
    return [
        kw.Entry(
            "サ" + "".join(draw.choices(MORAE, k=draw.randint(1, 5))),
            fields={"id": number, "town": draw.choice("abcd")},
        )
        for number in range(count)
    ]


@pytest.mark.parametrize("same", [None, "town"])
@pytest.mark.parametrize(("k", "threshold"), [(1, 0.8), (3, 0.6), (4, 0), (2, 0.95)])
def test_links_equal_brute_force(k, threshold, same, sounds_alone):
    first, second = random_names(1, 40), random_names(2, 120)
    rows = kw.Index(first).link(second, k, threshold, same).rows
    for entry, row in zip(first, rows, strict=True):
        scores = [
            (-kw.similarity(entry.word, other.word, "spelling"), str(other.fields["id"]))
            for other in second
            if not same or other.fields["town"] == entry.fields["town"]
        ]
        best = sorted((it for it in scores if -it[0] >= threshold), key=lambda it: it[0])[:k]
        assert [(-one.similarity, one.second.fields["id"]) for one in row.matches] == best
    assert any(row.matches for row in rows)
