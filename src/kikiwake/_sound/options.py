"""The options of search and of the jobs on names, and those that every job shares."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from kikiwake._base.options import Option, Options

if TYPE_CHECKING:
    from collections.abc import Sequence

    from kikiwake._sound.lists.filters import Where
    from kikiwake._sound.phonetics.profile import ProfileLike

# The kernel's sums have room for costs as large as a profile's greatest weight.
MAX_COST = 100

ProfileOption = Annotated[
    "ProfileLike",
    Option(
        "What counts as alike: parody, rhyme, hearing, spelling, or a file from tune.",
        metavar="NAME",
        flag_type=str,
    ),
]
WhereOption = Annotated[
    "Where | None",
    Option(
        "Use only entries with this value. COLUMN~VALUE matches part of a cell.",
        metavar="COLUMN=VALUE",
        flag_type=list[str],
    ),
]
FamiliarityOption = Annotated[
    float | None,
    Option(
        "Prefer familiar words: a word ten times rarer costs this much more. Try 0.5.",
        metavar="COST",
        least=0,
        most=MAX_COST,
    ),
]
ThreadsOption = Annotated[
    int | None, Option("How many cores to use; by default all.", least=1, python_only=True)
]


@dataclass(frozen=True)
class SearchOptions(Options):
    k: Annotated[
        int | None, Option("How many hits to give for each query.", least=1, flag="-k")
    ] = 10
    profile: ProfileOption = "parody"
    _: KW_ONLY
    where: WhereOption = None
    match: Annotated[
        Literal["whole", "start", "end", "inside", "rhyme"] | None,
        Option(
            "Which part of each word to compare with the query. It is whole by default, or with "
            "the profile rhyme, the part that rhymes with the query's ending."
        ),
    ] = None
    max_distance: Annotated[
        float | None, Option("Drop hits that are further than this.", least=0)
    ] = None
    min_similarity: Annotated[
        float | None, Option("Drop hits that are less alike than this.", least=0, most=1)
    ] = None
    familiarity: FamiliarityOption = None
    exclude_same: Annotated[bool, Option("Drop words that sound just as the query does.")] = False
    unique: Annotated[
        str | None,
        Option(
            "Keep only the best hit for each 'word', 'reading' or value of this column.",
            metavar="WHAT",
        ),
    ] = None

    @property
    def has_threshold(self) -> bool:
        return self.max_distance is not None or self.min_similarity is not None

    @property
    def part(self) -> Literal["whole", "start", "end", "inside"]:
        """What the matcher compares, in a search that is not for rhymes."""
        return "whole" if self.match is None or self.match == "rhyme" else self.match


@dataclass(frozen=True, kw_only=True)
class SearchManyOptions(SearchOptions):
    query_column: Annotated[
        str | None, Option("The column of queries, if they come as a DataFrame.", python_only=True)
    ] = None
    threads: ThreadsOption = None


SameOption = Annotated[
    "str | Sequence[str] | None",
    Option(
        "Compare only rows that agree in this column, such as the date of birth.",
        metavar="COLUMN",
        flag_type=list[str],
    ),
]
_USUAL_THRESHOLD = 0.8


@dataclass(frozen=True)
class PairsOptions(Options):
    min_similarity: Annotated[
        float | None,
        Option(
            f"How alike a pair must be; 1 is the same sound. It is {_USUAL_THRESHOLD} by default, "
            "or 0 with nearest.",
            least=0,
            most=1,
        ),
    ] = None
    profile: ProfileOption = "spelling"
    _: KW_ONLY
    nearest: Annotated[
        int | None, Option("Give each name this many of the names most like it.", least=1)
    ] = None
    same: SameOption = None
    where: WhereOption = None
    threads: ThreadsOption = None

    @property
    def threshold(self) -> float:
        if self.min_similarity is not None:
            return self.min_similarity
        return 0 if self.nearest else _USUAL_THRESHOLD


@dataclass(frozen=True)
class GroupsOptions(Options):
    min_similarity: Annotated[
        float | None,
        Option(
            "How alike every two names of a group must be. By default they must sound the same, "
            "but for voicing and long vowels.",
            least=0,
            most=1,
        ),
    ] = None
    profile: ProfileOption = "spelling"
    _: KW_ONLY
    same: SameOption = None
    where: WhereOption = None
    threads: ThreadsOption = None


@dataclass(frozen=True)
class LinkOptions(Options):
    k: Annotated[int, Option("How many matches to give for each row.", least=1, flag="-k")] = 1
    min_similarity: Annotated[
        float, Option("How alike a match must be; 1 is the same sound.", least=0, most=1)
    ] = _USUAL_THRESHOLD
    same: SameOption = None
    _: KW_ONLY
    profile: ProfileOption = "spelling"
    threads: ThreadsOption = None
