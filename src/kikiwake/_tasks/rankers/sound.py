"""Our own ranker: the index, behind the benchmark's interface."""

import numpy as np

from kikiwake._base.errors import require_positive
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.lists.entries import Query, ReadList, read_entries
from kikiwake._sound.lists.store import Contents
from kikiwake._sound.matching.threads import map_batches
from kikiwake._sound.options import SearchOptions
from kikiwake._sound.phonetics.profile import Profile, ProfileLike, load_profile
from kikiwake._sound.search import Search
from kikiwake._tasks.rankers.arguments import check_arguments, group_by_wordlist, warn_ranked_last


def rank_by_sound(
    query_texts: list[str],
    wordlists: list[list[str]],
    topn: int | None = None,
    profile: ProfileLike = "parody",
) -> list[list[str]]:
    """Sort each query's word list by sound, nearest first. `topn` keeps only that many words.

    The order is that of `Index.search` with `match="whole"`, so a profile that prefers familiar
    words does so here too. Ties keep their list order. Words that cannot be read come last, with
    one warning.
    """
    check_arguments(query_texts, wordlists)
    if topn is not None:
        require_positive("topn", topn)
    costs = load_profile(profile)
    rankings: list[list[str]] = [[] for _ in query_texts]
    all_unreadable: list[str] = []
    for wordlist, positions in group_by_wordlist(wordlists):
        listed = read_entries(wordlist)
        all_unreadable += listed.unreadable
        ranked = _rank([query_texts[at] for at in positions], listed, topn, costs)
        for position, ranking in zip(positions, ranked, strict=True):
            rankings[position] = (ranking + listed.unreadable)[:topn]
    warn_ranked_last(all_unreadable)
    return rankings


def _rank(
    queries: list[str], listed: ReadList, topn: int | None, profile: Profile
) -> list[list[str]]:
    words, readings = listed.words, listed.readings
    if not words:
        return [[] for _ in queries]
    lexicon = Lexicon(Contents(readings.matcher(), words, readings.firsts))
    search = Search(lexicon, SearchOptions(topn or len(words), profile, match="whole"))
    asked, by_number = [search.read(Query(text)) for text in queries], np.array(words, object)
    return [by_number[entries].tolist() for entries in map_batches(search.entries, asked)]
