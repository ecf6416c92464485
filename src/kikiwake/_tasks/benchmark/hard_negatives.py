"""Hard negatives, chosen as the soramimi benchmark's were."""

import dataclasses
from itertools import islice

from kikiwake._base.errors import require_positive
from kikiwake._tasks.benchmark.datasets import DEFAULT_LLM_WORDLIST_SIZE, PhoneticSearchDataset
from kikiwake._tasks.rankers.edit_distance import rank_by_vowel_consonant_editdistance


def add_hard_negatives(
    dataset: PhoneticSearchDataset, count: int = DEFAULT_LLM_WORDLIST_SIZE
) -> PhoneticSearchDataset:
    """Copy a dataset, and give `count` hard negatives to each query that has none.

    Hard negatives are the wrong words that sound nearest to the query, here by
    `rank_by_vowel_consonant_editdistance` at `vowel_ratio=0.5`, as the benchmark's authors chose
    theirs. `build_wordlist_dataset_for_llm` needs them.
    """
    require_positive("count", count)
    lacking = [query.query for query in dataset.queries if query.hard_negatives is None]
    words = list(dict.fromkeys(dataset.words))
    rankings = iter(rank_by_vowel_consonant_editdistance(lacking, [words] * len(lacking), 0.5))
    queries = []
    for query in dataset.queries:
        if query.hard_negatives is None:
            wrong = (word for word in next(rankings) if word not in query.positive)
            query = dataclasses.replace(query, hard_negatives=list(islice(wrong, count)))
        queries.append(query)
    return dataclasses.replace(dataset, queries=queries)
