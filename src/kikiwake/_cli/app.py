"""The `kikiwake` command: its subcommands, and how errors, warnings and progress are shown."""

import logging
import sys
import warnings

import typer

from kikiwake._cli.terminal import tell
from kikiwake._errors import KikiwakeError, KikiwakeWarning

_BAD_INPUT = 2

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _describe() -> None:
    """Find Japanese words that sound alike, and measure rankers."""


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tell(f"warning: {message}")


def main() -> None:
    progress = logging.getLogger("kikiwake")
    progress.addHandler(logging.StreamHandler(sys.stderr))
    progress.setLevel(logging.INFO)
    warnings.simplefilter("always", KikiwakeWarning)
    warnings.showwarning = _show_warning
    try:
        app(prog_name="kikiwake")
    except KikiwakeError as error:
        tell(f"error: {error}")
        sys.exit(_BAD_INPUT)
