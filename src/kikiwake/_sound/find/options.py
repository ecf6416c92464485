"""The options of `Index.find`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from kikiwake._base.options import Option, Options
from kikiwake._sound.options import ProfileOption, WhereOption

# scripts/fit_find.py chooses these two on the validation part: the first for the best F1, and
# the second as the lowest that gives a precision of 90%.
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
