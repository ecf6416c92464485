"""Groups: the sets of rows of one list that are one thing.

The most alike names are joined first, and two sets are joined only if every name of one is a pair
with every name of the other. So two unlike names are never chained through a third.
"""

from kikiwake._base.garbage import no_garbage_collection
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.names.pairs import MAX_PAIRS, best_first, compare_with_itself, pairs_of_names
from kikiwake._sound.names.results import Groups
from kikiwake._sound.options import GroupsOptions


@no_garbage_collection()
def find_groups(lexicon: Lexicon, options: GroupsOptions) -> Groups:
    comparison = compare_with_itself(lexicon, options)
    names = comparison.queries
    found = best_first(pairs_of_names(comparison, options.min_similarity, MAX_PAIRS), names)
    group_of = list(range(len(names)))
    members = {name: [name] for name in group_of}
    # For each group, the names that are a pair with all of its members.
    like_all: list[set[int]] = [set() for _ in group_of]
    for one, other, *_ in found.each():
        like_all[one].add(other)
        like_all[other].add(one)
    for one, other, *_ in found.each():
        group, joining = group_of[one], group_of[other]
        if group != joining and like_all[group].issuperset(members[joining]):
            like_all[group] &= like_all[joining]
            for name in members[joining]:
                group_of[name] = group
            members[group] += members.pop(joining)

    groups = [sorted(row for name in it for row in names.rows_of[name]) for it in members.values()]
    entries = (list(map(names.rows.entry, rows)) for rows in sorted(groups) if len(rows) > 1)
    return Groups(entries, lexicon.contents.columns)
