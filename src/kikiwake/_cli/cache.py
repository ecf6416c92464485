"""`kikiwake cache`"""

import enum
from typing import Annotated

import typer

from kikiwake._base.options import Option
from kikiwake._base.terminal import new_table, plain, show, show_json
from kikiwake._cli.flags import with_flags
from kikiwake._cli.llm_options import dollars
from kikiwake._cli.options import JsonFlag


class Action(enum.StrEnum):
    INFO = "info"
    CLEAR = "clear"


@with_flags()
def cache(
    action: Annotated[Action, typer.Argument(help="Show or delete the replies.")] = Action.INFO,
    model: Annotated[str | None, Option("Show or clear only this model's replies.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show or clear the cache of LLM replies."""
    from kikiwake._measure.llm import cache as replies

    deleted = replies.clear(model) if action is Action.CLEAR else 0
    models = [entry for entry in replies.contents() if model in (None, entry["model"])]
    total, path = sum(entry["replies"] for entry in models), replies.cache_path()
    if as_json:
        show_json({"path": path, "replies": total, "deleted": deleted, "models": models})
    elif action is Action.CLEAR:
        show(plain(f"Deleted {deleted:,} replies from {path}"))
    else:
        table = new_table("model", "replies", "paid", right=("replies", "paid"))
        for entry in models:
            table.add_row(plain(entry["model"]), f"{entry['replies']:,}", dollars(entry["cost"]))
        show(plain(f"{total:,} replies in {path}"))
        if total:
            show(table)
