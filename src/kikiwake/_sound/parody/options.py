"""The options of `Index.parody`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from kikiwake._base.options import Option, Options
from kikiwake._sound.options import MAX_COST, FamiliarityOption, ProfileOption, WhereOption

if TYPE_CHECKING:
    from kikiwake._sound.parody.locks import Locks


@dataclass(frozen=True)
class ParodyOptions(Options):
    profile: ProfileOption = "parody"
    _: KW_ONLY
    where: WhereOption = None
    familiarity: FamiliarityOption = None
    word_cost: Annotated[
        float,
        Option("The cost of each word. Raise it for fewer, longer words.", least=0, most=MAX_COST),
    ] = 1.5
    cut_cost: Annotated[
        float,
        Option(
            "The cost of starting a word inside a phrase of the lyrics.", least=0, most=MAX_COST
        ),
    ] = 0.5
    min_similarity: Annotated[
        float, Option("Leave lyrics as written where no word is this alike.", least=0, most=1)
    ] = 0.4
    keep_length: Annotated[bool, Option("Keep the number of morae, for the melody.")] = False
    cross_breaks: Annotated[
        bool, Option("Let a word run across a space or a comma of the lyrics.")
    ] = False
    reuse: Annotated[bool, Option("Let a word come more than once.")] = False
    exclude_same: Annotated[bool, Option("Avoid the words that the lyrics already have.")] = False
    lock: Annotated[
        "Locks", Option("Words that must be used.", "[LINE:][STRETCH=]WORD", flag_type=list[str])
    ] = ()
    ban: Annotated[Iterable[str], Option("Words to avoid.", "WORD", flag_type=list[str])] = ()
    weights: Annotated[
        Mapping[int, Sequence[float]] | None,
        Option("How much each mora of a line counts.", "LINE:2,1,…", flag_type=list[str]),
    ] = None
    alternatives: Annotated[
        int, Option("How many other words to offer for each one.", least=0, most=100)
    ] = 5
    versions: Annotated[
        int, Option("How many of the best versions of each line to give.", least=1, most=100)
    ] = 1
