"""Regenerate the shipped `spelling` profile, and measure it on held-out words: `make profiles`.

A refit moves the weights a little, and with them every distance that users have chosen a threshold
by. So commit one only if it scores better on the development part.
"""

from importlib import metadata

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import kikiwake as kw
from kikiwake import metrics
from kikiwake._sound.fitting.spelling import fit_spelling, load_variants
from kikiwake._sound.phonetics.profile import SHIPPED_PROFILES

_QUERIES_AT_ONCE = 200


def by_levenshtein(queries: list[str], words: list[str]) -> list[list[str]]:
    rankings = []
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        batch = queries[start : start + _QUERIES_AT_ONCE]
        distances = process.cdist(batch, words, scorer=Levenshtein.distance, dtype=np.uint8)
        rankings += [[words[at] for at in row.argsort(kind="stable")[:10]] for row in distances]
    return rankings


def main() -> None:
    words, parts = variants = load_variants()
    profile = fit_spelling(variants, f"SudachiDict core {metadata.version('sudachidict-core')}")
    path = SHIPPED_PROFILES / "spelling.json"
    profile.save(path)
    print(f"Wrote {path}")

    queries = list(parts["test"])
    devset = [kw.Example(query=query, gold_doc_ids=parts["test"][query]) for query in queries]
    evaluate = kw.Evaluate(devset, [metrics.recall_at(10), metrics.recall_at(1)])
    rankings = {"levenshtein": by_levenshtein(queries, words)} | {
        name: kw.rank_by_sound(queries, [words] * len(queries), 10, costs)
        for name, costs in [("parody", "parody"), ("spelling", profile)]
    }
    print(f"Test part: {len(queries):,} variants among {len(words):,} words")
    runs = {}
    for name, ranked in rankings.items():
        answers = dict(zip(queries, ranked, strict=True))
        runs[name] = run = evaluate(lambda query, answers=answers: answers[query], name=name)
        print(f"{name:12} {run}; recall@1 {run.scores['recall@1']:.3f}")
    print(kw.compare(runs["levenshtein"], runs["spelling"]))


if __name__ == "__main__":
    main()
