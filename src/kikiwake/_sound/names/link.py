"""Link: each row of one list with its best rows of another, and which a person should check."""

from kikiwake._base.checkpoints import with_checkpoints
from kikiwake._base.errors import quote, warn
from kikiwake._base.garbage import no_garbage_collection
from kikiwake._sound.lexicon import Lexicon, column_named
from kikiwake._sound.lists.legal_forms import Agreement
from kikiwake._sound.matching.similarity import ROUNDING
from kikiwake._sound.names.best_rows import MARGIN, Candidate, best_rows
from kikiwake._sound.names.comparison import Comparison
from kikiwake._sound.names.name_list import NameList, columns_in
from kikiwake._sound.names.pairs import MAX_PAIRS, require_few_enough_for_each
from kikiwake._sound.names.results import Doubt, LinkedRow, Links, Match
from kikiwake._sound.names.rows import Rows
from kikiwake._sound.options import LinkOptions
from kikiwake._sound.phonetics.kana import has_kanji
from kikiwake._sound.phonetics.profile import load_profile

# Below this, two names that sound the same do so only by an unlikely reading.
_SURE = 0.9


@no_garbage_collection()
def link_lists(
    lexicon: Lexicon, other: Lexicon, options: LinkOptions, most: int | None = None
) -> Links:
    rows, other_rows, profile = Rows(lexicon), Rows(other), load_profile(options.profile)
    require_few_enough_for_each(len(rows), min(options.k, len(other_rows)), most or MAX_PAIRS)
    same, other_same = _columns_of_each(columns_in(options.same), lexicon, other)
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
    # A rival may lie just under a high threshold.
    widest = min(options.min_similarity, _SURE - MARGIN)
    for name, candidates in enumerate(with_checkpoints(best_rows(comparison, options.k, widest))):
        least = options.min_similarity - ROUNDING
        matches = [match(one) for one in candidates[: options.k] if one.similarity >= least]
        if not matches:
            continue
        rival = _rival(candidates)
        doubt = "runner-up" if rival else _doubt(names, name, others, candidates[0])
        reading, runner_up = candidates[0].query_reading, rival and match(rival)
        for row in names.rows_of[name]:
            linked[row] = LinkedRow(rows.with_all_columns(row, reading), matches, doubt, runner_up)
    in_order = (
        linked.get(at) or LinkedRow(rows.with_all_columns(at), []) for at in range(len(rows))
    )
    return Links(in_order, rows.all_columns, other_rows.all_columns)


def _columns_of_each(
    same: list[str], first: Lexicon, second: Lexicon
) -> tuple[list[str], list[str]]:
    """`生年月日=birth` names a column that the two lists call differently."""
    of_first, of_second = [], []
    for typed in same:
        names = [typed] if typed in first.contents.columns else typed.split("=", 1)
        for lexicon, name, which in [(first, names[0], "first"), (second, names[-1], "second")]:
            advice = f"for same. It is the {which} list; write A=B if the two call it differently"
            column_named(lexicon.contents, name, advice)
        of_first.append(names[0])
        of_second.append(names[-1])
    return of_first, of_second


def _rival(candidates: list[Candidate]) -> Candidate | None:
    """A row that is about as good as the best, unless the legal form or the kanji settle it."""
    best = candidates[0]
    for other in candidates[1:]:
        if other.similarity < best.similarity - MARGIN:
            break
        loses = other.form < best.form or other.has_same_kanji < best.has_same_kanji
        gains = other.form > best.form or other.has_same_kanji > best.has_same_kanji
        if gains or not loses:
            return other
    return None


def _doubt(names: NameList, name: int, others: NameList, best: Candidate) -> Doubt:
    if best.similarity < _SURE or not best.has_same_sound:
        return "sound"
    # Where both lists write forms, a name without one is a person's, as 山田昭二 is no 山田商事.
    only_one_has_a_form = bool(names.forms[name]) != bool(others.forms[best.name])
    if best.form is Agreement.DIFFERENT or (
        only_one_has_a_form and names.has_forms and others.has_forms
    ):
        return "legal form"
    if has_kanji(names.words[name]) and has_kanji(others.words[best.name]):
        return "" if best.has_same_kanji else "kanji"
    return ""
