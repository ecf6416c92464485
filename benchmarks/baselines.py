"""The four baselines on the full protocol, against upstream's in the same process."""

import functools
import importlib
import os

from _timing import best_seconds

import kikiwake as kw

BASELINES = {
    "rank_by_mora_editdistance": {},
    "rank_by_vowel_consonant_editdistance": {"vowel_ratio": 0.8},
    "rank_by_phoneme_editdistance": {},
    "rank_by_kanasim": {"vowel_ratio": 0.8},
}


def main() -> None:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    upstream = importlib.import_module("soramimi_phonetic_search_dataset")
    queries = kw.load_default_dataset().queries
    task = [query.query for query in queries], [query.wordlist for query in queries]
    for name, options in BASELINES.items():
        ours, theirs = (
            functools.partial(getattr(package, name), *task, **options)
            for package in (kw, upstream)
        )
        (our_time,) = best_seconds(ours)
        answers = []
        (their_time,) = best_seconds(lambda: answers.append(theirs()), rounds=1)  # noqa: B023
        same = "the same rankings" if answers == [ours()] else "DIFFERENT RANKINGS"
        print(
            f"{name}: {our_time:.2f} s; upstream {their_time:.1f} s; "
            f"{their_time / our_time:.1f}x, {same}"
        )


if __name__ == "__main__":
    main()
