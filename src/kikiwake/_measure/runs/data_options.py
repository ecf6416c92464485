"""What a user can say about how a file of examples is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from kikiwake._base.options import Option
from kikiwake._base.tables.options import TableOptions


@dataclass(frozen=True)
class DataOptions(TableOptions):
    """A cell such as `[1, 2]` may be one answer or a list of two."""

    text_columns: Annotated[
        Sequence[str],
        Option(
            "A column in which a cell such as [1, 2] is one text.",
            flag="--text-column",
            flag_type=list[str],
        ),
    ] = ()
    list_columns: Annotated[
        Sequence[str],
        Option(
            "A column in which a cell such as [1, 2] is a list.",
            flag="--list-column",
            flag_type=list[str],
        ),
    ] = ()
