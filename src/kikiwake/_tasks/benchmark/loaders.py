"""Loading the soramimi benchmark, or a dataset in its form, for either protocol."""

from importlib import metadata
from pathlib import Path
from typing import Any

from kikiwake._base.errors import (
    InputError,
    MissingExtraError,
    first_few,
    quote,
    require_positive,
    warn,
)
from kikiwake._base.files import StrPath, read_json
from kikiwake._tasks.benchmark.datasets import (
    DEFAULT_LLM_WORDLIST_SIZE,
    PhoneticSearchDataset,
    PhoneticSearchQueryWithWordlist,
    PhoneticSearchWordlistDataset,
)

SMALL_DATASET_QUERY_COUNT = 10
DEFAULT_DATASET_PATH: Path  # Found on first use, since its package may be absent.

_DATA_FILE = Path("soramimi_phonetic_search_dataset/data/baseball.json")


def __getattr__(name: str) -> Path:
    if name == "DEFAULT_DATASET_PATH":
        return default_dataset_path()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def default_dataset_path() -> Path:
    # Through the package's metadata, because importing its code takes seconds.
    try:
        package = metadata.distribution("soramimi-phonetic-search-dataset")
    except metadata.PackageNotFoundError:
        raise MissingExtraError.of("The soramimi benchmark", "bench") from None
    return Path(str(package.locate_file(_DATA_FILE)))


def parse_dataset(document: Any, path: StrPath) -> PhoneticSearchDataset:
    try:
        return PhoneticSearchDataset.from_dict(document)
    except InputError as error:
        raise InputError(f"{path} is not a phonetic search dataset. {error}") from None


def load_phonetic_search_dataset(path: StrPath) -> PhoneticSearchDataset:
    """Read a JSON file of `queries` (each with `query` and `positive`) and `words`."""
    dataset = parse_dataset(read_json(path), path)
    words = set(dataset.words)
    if absent := [w for query in dataset.queries for w in query.positive if w not in words]:
        warn(
            f'In {path}, {len(absent):,} right answers are not in "words", so no ranking of the '
            f"whole list can find them: {first_few(list(map(quote, absent)))}."
        )
    return dataset


def select_queries(
    dataset: PhoneticSearchDataset, query_limit: int | None, query_offset: int = 0
) -> PhoneticSearchDataset:
    total = len(dataset.queries)
    if query_limit is not None:
        require_positive("query_limit", query_limit)
    if query_offset and not 0 < query_offset < total:
        raise InputError(f"query_offset must be from 0 to {total - 1}, not {quote(query_offset)}.")
    queries = dataset.queries[query_offset:][:query_limit]
    if len(queries) == total:
        return dataset
    origin = {
        "query_offset": query_offset,
        "source_dataset": _DATA_FILE.name,
        "subset": f"queries_{query_offset + 1}_to_{query_offset + len(queries)}",
    }
    limit = {} if query_limit is None else {"query_limit": query_limit}
    return PhoneticSearchDataset(queries, dataset.words, dataset.metadata | origin | limit)


def _with_wordlists(
    dataset: PhoneticSearchDataset, wordlists: list[list[str]], **details: object
) -> PhoneticSearchWordlistDataset:
    return PhoneticSearchWordlistDataset(
        [
            PhoneticSearchQueryWithWordlist(query.query, wordlist, query.positive, query.subset)
            for query, wordlist in zip(dataset.queries, wordlists, strict=True)
        ],
        dataset.metadata | details | {"format": "query_with_wordlist"},
    )


def build_wordlist_dataset(dataset: PhoneticSearchDataset) -> PhoneticSearchWordlistDataset:
    """Prepare a dataset for `evaluate_ranking_function`, with all its words for every query."""
    return _with_wordlists(dataset, [dataset.words] * len(dataset.queries))


def build_wordlist_dataset_for_llm(
    dataset: PhoneticSearchDataset, *, wordlist_size: int = DEFAULT_LLM_WORDLIST_SIZE
) -> PhoneticSearchWordlistDataset:
    """Prepare a dataset for `evaluate_ranking_function`, with lists that fit in an LLM's prompt.

    Each query gets `wordlist_size` words: its right answers, and the first of its `hard_negatives`.
    If the dataset has none, call `add_hard_negatives` first.
    """
    wordlists = [q.build_wordlist_for_llm(wordlist_size=wordlist_size) for q in dataset.queries]
    return _with_wordlists(dataset, wordlists, wordlist_size=wordlist_size)


def load_soramimi(query_limit: int | None = None, query_offset: int = 0) -> PhoneticSearchDataset:
    dataset = load_phonetic_search_dataset(default_dataset_path())
    return select_queries(dataset, query_limit, query_offset)


def load_default_dataset(
    query_limit: int | None = None, query_offset: int = 0
) -> PhoneticSearchWordlistDataset:
    """The soramimi benchmark: 150 phrases of parody lyrics, each to be found among 13,076 names.

    Pass it to `evaluate_ranking_function`. `query_offset` skips that many queries, and
    `query_limit` takes at most that many.
    """
    return build_wordlist_dataset(load_soramimi(query_limit, query_offset))


def load_default_dataset_for_llm(
    query_limit: int | None = None,
    query_offset: int = 0,
    *,
    wordlist_size: int = DEFAULT_LLM_WORDLIST_SIZE,
) -> PhoneticSearchWordlistDataset:
    """The soramimi benchmark of parody lyrics, with lists that fit in an LLM's prompt.

    Each query gets `wordlist_size` names: its right answers and the nearest wrong ones. This is
    easier than ranking all the names. `query_offset` skips that many queries, and `query_limit`
    takes at most that many.
    """
    dataset = load_soramimi(query_limit, query_offset)
    return build_wordlist_dataset_for_llm(dataset, wordlist_size=wordlist_size)


def load_small_dataset() -> PhoneticSearchWordlistDataset:
    """The first ten queries of `load_default_dataset`, for a quick trial of a ranker."""
    return load_default_dataset(SMALL_DATASET_QUERY_COUNT)
