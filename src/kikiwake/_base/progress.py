"""Telling the user, on stderr, why a wait is long."""

import contextlib
import functools
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

from kikiwake._base.checkpoints import with_checkpoints

_Item = TypeVar("_Item")

_WORTH_A_PROGRESS_BAR = 5000


def notice(message: str) -> None:
    # At this level Python shows it with no logging set up, and a logging set-up can silence it.
    logging.getLogger("kikiwake").warning(message)


def track(items: Iterable[_Item], description: str, total: int | None = None) -> Iterable[_Item]:
    """`items`, with checkpoints, and with a progress bar where stderr is a terminal."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_terminal:
        items = progress.track(items, description, total=total, console=console, transient=True)
    return with_checkpoints(items)


def track_if_long(items: Iterable[_Item], description: str) -> Iterable[_Item]:
    if isinstance(items, Sized) and len(items) >= _WORTH_A_PROGRESS_BAR:
        return track(items, description, len(items))
    return with_checkpoints(items)


@contextlib.contextmanager
def counter(
    description: str, total: int, shown: bool | None = None
) -> Iterator[Callable[[], None]]:
    """A function that moves a progress bar on by one. By default it shows on a terminal only."""
    if not (sys.stderr.isatty() if shown is None else shown):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=shown is None, redirect_stdout=False
    ) as bar:
        yield functools.partial(bar.advance, bar.add_task(description, total=total))
