"""The options of `Index.find`."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Annotated

from kikiwake._base.options import Option, Options
from kikiwake._sound.options import ProfileOption, WhereOption

# scripts/fit_find.py shows what each threshold gives on the validation part. The first has the
# best F1, and the second gives the matches without a doubt a precision of 97% or more.
DEFAULT_CONFIDENCE = 0.3
REPLACE_CONFIDENCE = 0.6


@dataclass(frozen=True)
class FindOptions(Options):
    min_confidence: Annotated[
        float,
        Option(
            f"Raise it for fewer and surer matches. The one for replacing is {REPLACE_CONFIDENCE}.",
            least=0,
            most=1,
        ),
    ] = DEFAULT_CONFIDENCE
    profile: ProfileOption = "hearing"
    _: KW_ONLY
    where: WhereOption = None


@dataclass(frozen=True)
class MendOptions(FindOptions):
    min_confidence: Annotated[
        float, Option("A match that is less sure is left to a person.", least=0, most=1)
    ] = REPLACE_CONFIDENCE
    _: KW_ONLY
    decisions: Annotated[
        str | PathLike[str] | None, Option("A review file, whose decisions go before all else.")
    ] = None
    file: Annotated[
        str | PathLike[str] | None, Option("The text's file, for the decisions that name one.")
    ] = None
