"""Link: each row of one list with its best rows of another, and which a person should check."""

from collections.abc import Sequence

from kikiwake._base.errors import InputError, quote, warn
from kikiwake._base.garbage import no_garbage_collection
from kikiwake._sound.lexicon import Lexicon
from kikiwake._sound.names.comparison import Comparison
from kikiwake._sound.names.name_list import NameList
from kikiwake._sound.names.pairs import MAX_PAIRS, require_few_enough_for_each
from kikiwake._sound.names.ranking import MARGIN, Candidate, best_rows
from kikiwake._sound.names.results import Doubt, LinkedRow, Links, Match
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.options import LinkOptions
from kikiwake._sound.phonetics.kana import has_kanji
from kikiwake._sound.phonetics.profile import load_profile
from kikiwake._sound.phonetics.sounds import to_sounds

# Below this, two names that sound the same do so only by an unlikely reading.
_SURE = 0.9


@no_garbage_collection()
def link_lists(lexicon: Lexicon, other: Lexicon, options: LinkOptions, most: int = 0) -> Links:
    rows, other_rows, profile = Rows(lexicon), Rows(other), load_profile(options.profile)
    require_few_enough_for_each(len(rows), min(options.k, len(other_rows)), most or MAX_PAIRS)
    same, other_same = _columns_of_each(options.same, lexicon)
    names, others = NameList(rows, profile, same), NameList(other_rows, profile, other_same)
    comparison = Comparison(names, others, profile, options.threads)
    if names and others and not len(comparison.searchable):
        warn(
            f"No row has the same {' and '.join(same)} in both lists. One list has "
            f"{quote(' '.join(names.blocks[0]))} and the other {quote(' '.join(others.blocks[0]))}."
        )

    def match(candidate: Candidate) -> Match:
        entry = other_rows.with_all_columns(candidate.row, candidate.reading)
        return Match(entry, candidate.similarity)

    linked: dict[int, LinkedRow] = {}
    for name, candidates in enumerate(best_rows(comparison, options.k, options.min_similarity)):
        if not candidates:
            continue
        rival, matches = _rival(candidates), list(map(match, candidates[: options.k]))
        doubt = "runner-up" if rival else _doubt(names, name, others, candidates[0])
        reading, runner_up = candidates[0].query_reading, rival and match(rival)
        for row in names.rows_of[name]:
            linked[row] = LinkedRow(rows.with_all_columns(row, reading), matches, doubt, runner_up)
    in_order = (
        linked.get(at) or LinkedRow(rows.with_all_columns(at), []) for at in range(len(rows))
    )
    return Links(in_order, rows.all_columns, other_rows.all_columns)


def _columns_of_each(
    same: str | Sequence[str] | None, lexicon: Lexicon
) -> tuple[list[str], list[str]]:
    """`生年月日=birth` names a column that the two lists call differently."""
    own, other = [], []
    for typed in [same] if isinstance(same, str) else same or []:
        if not isinstance(typed, str):
            raise InputError(f"same takes the names of columns, not {quote(typed)}.")
        names = [typed] if typed in lexicon.contents.columns else typed.split("=", 1)
        own.append(names[0])
        other.append(names[-1])
    return own, other


def _rival(candidates: list[Candidate]) -> Candidate | None:
    """A row that is about as good as the best, unless the legal form or the kanji settle it."""
    best = candidates[0]
    for other in candidates[1:]:
        if other.similarity < best.similarity - MARGIN:
            break
        loses_by_form = best.has_same_form and not other.has_same_form
        loses_by_kanji = best.has_same_kanji and not other.has_same_kanji
        gains = (
            other.has_same_form > best.has_same_form or other.has_same_kanji > best.has_same_kanji
        )
        if gains or not (loses_by_form or loses_by_kanji):
            return other
    return None


def _sound_the_same(one: str, other: str) -> bool:
    return one == other or to_sounds(one) == to_sounds(other)


def _doubt(names: NameList, name: int, others: NameList, best: Candidate) -> Doubt:
    forms, other_forms = names.forms[name], others.forms[best.name]
    if best.similarity < _SURE or not _sound_the_same(best.query_reading, best.reading):
        return "sound"
    if forms & ~other_forms and other_forms & ~forms:
        return "legal form"
    if has_kanji(names.words[name]) and has_kanji(others.words[best.name]):
        return "" if best.has_same_kanji else "kanji"
    return ""
