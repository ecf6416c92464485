"""Telling the user, on stderr, why a wait is long."""

import logging
from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def notice(message: str) -> None:
    # At this level Python shows it with no logging set up, and a logging set-up can silence it.
    logging.getLogger("kikiwake").warning(message)


def track(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    """`items`, with a progress bar where stderr is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        return items
    return progress.track(items, description, total=total, console=console, transient=True)
