"""The `kikiwake` command: its subcommands, and how errors and warnings are shown."""

import gc
import io
import logging
import os
import sys
import warnings

import typer

from kikiwake._base.errors import KikiwakeError, KikiwakeWarning, RunError
from kikiwake._base.terminal import tell
from kikiwake._cli.audit import audit
from kikiwake._cli.bench import bench
from kikiwake._cli.cache import cache
from kikiwake._cli.calibrate import calibrate
from kikiwake._cli.compare import compare
from kikiwake._cli.evaluate import evaluate
from kikiwake._cli.find import find
from kikiwake._cli.index import index
from kikiwake._cli.link import link
from kikiwake._cli.optimize import optimize
from kikiwake._cli.options import GATE_FAILED
from kikiwake._cli.pairs import groups, pairs
from kikiwake._cli.parody import parody
from kikiwake._cli.report import report
from kikiwake._cli.search import search
from kikiwake._cli.serve import serve
from kikiwake._cli.tune import tune

_BAD_INPUT = 2
_ALLOCATIONS_PER_COLLECTION = 200_000

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(search)
app.command()(parody)
app.command()(find)
app.command()(link)
app.command()(pairs)
app.command()(groups)
app.command()(index)
app.command()(bench)
app.command("eval")(evaluate)
app.command()(compare)
app.command()(audit)
app.command()(calibrate)
app.command()(tune)
app.command()(optimize)
app.command()(report)
app.command()(serve)
app.command()(cache)


@app.callback()
def _describe() -> None:
    """Find Japanese words that sound alike, and measure rankers and LLM programs."""


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tell(f"warning: {message}")


class _TellHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


def _show_notices() -> None:
    """The command also shows what the library logs as information, such as how it read a file."""
    logger = logging.getLogger("kikiwake")
    logger.setLevel(logging.INFO)
    logger.addHandler(_TellHandler())
    logger.propagate = False


def _prepare_streams() -> None:
    """Make every failed write to standard output an error, however it is printed."""
    # Python drops what is printed to a closed stream. Writing to this stand-in fails instead.
    stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    # Without a stderr, messages would be printed among the results.
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(stdout, io.TextIOWrapper):
        if isinstance(stdout.buffer, io.FileIO):
            # Under PYTHONUNBUFFERED there is no buffer, and only a buffer notices a short write.
            buffer = io.BufferedWriter(io.FileIO(stdout.fileno(), "w", closefd=False))
            stdout = io.TextIOWrapper(buffer, stdout.encoding, line_buffering=True)
        # A file or a pipe gets UTF-8 whatever the locale, as JSON requires.
        stdout.reconfigure(encoding=None if stdout.isatty() else "utf-8", errors="backslashreplace")
    sys.stdout = stdout


def _run() -> None:
    try:
        app(prog_name="kikiwake")
    finally:
        # Left to the interpreter's exit, a failure to write would end in a traceback.
        sys.stdout.flush()


def _discard_unwritten_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    # Collecting the imports' objects, as they load and again at exit, is a third of a search.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    _prepare_streams()
    warnings.simplefilter("always", KikiwakeWarning)
    warnings.showwarning = _show_warning
    _show_notices()
    try:
        _run()
    except BrokenPipeError:  # The reader has all that it wants, as with `| head`.
        _discard_unwritten_output()
        sys.exit(GATE_FAILED)
    except OSError as error:
        _discard_unwritten_output()
        action = f"use {error.filename}" if error.filename else "write the output"
        tell(f"error: Cannot {action}: {error.strerror or error}.")
        sys.exit(_BAD_INPUT)
    except KikiwakeError as error:
        tell(f"error: {error}")
        rows_failed = isinstance(error, RunError) and error.__cause__ is None
        sys.exit(GATE_FAILED if rows_failed else _BAD_INPUT)
    finally:
        gc.freeze()
