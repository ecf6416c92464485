"""Two ways to run the `kikiwake` command. Both return a `subprocess.CompletedProcess`."""

import contextlib
import gc
import importlib
import logging
import os
import subprocess
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from types import ModuleType
from unittest import mock

from kikiwake._cli.app import main

EXAMPLES = Path(__file__).parents[1] / "examples"


def run_in_new_process(arguments, folder, **options):
    command = [sys.executable, "-P", "-m", "kikiwake", *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", check=False, **options
    )


def run_in_this_process(arguments, folder, input="", stdin=None):
    """Call the real `main()`, and then undo what it did to the process.

    This saves the imports and the loading of dictionaries, which take seconds in a new process.
    """
    command = ["kikiwake", *map(str, arguments)]
    with (
        tempfile.TemporaryFile() as typed,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stderr,
    ):
        typed.write((input or "").encode())
        typed.seek(0)
        with (
            contextlib.chdir(folder),
            mock.patch.object(sys, "argv", command),
            _stream("stdin", 0, stdin or typed, mode="r"),
            _stream("stdout", 1, stdout, mode="w"),
            _stream("stderr", 2, stderr, mode="w", errors="backslashreplace", buffering=1),
            _fresh_modules(folder),
            _fresh_logging_and_warnings(),
            # The command tunes the garbage collector for a process that is about to end.
            mock.patch.multiple(gc, set_threshold=mock.DEFAULT, freeze=mock.DEFAULT),
        ):
            status = _exit_status()
        stdout.seek(0)
        stderr.seek(0)
        return subprocess.CompletedProcess(command, status, stdout.read(), stderr.read())


def _exit_status():
    """Run the command, and treat its end as the interpreter does."""
    try:
        main()
    except SystemExit as stop:
        if not isinstance(stop.code, int | None):
            print(stop.code, file=sys.stderr)
            return 1
        return stop.code or 0
    except Exception:
        traceback.print_exc()
        return 1
    return 0


@contextlib.contextmanager
def _stream(name, descriptor, file, **options):
    """Redirect the descriptor too, since the command can reach it as /dev/stdout and the like."""
    usual = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    try:
        with (
            open(descriptor, encoding="utf-8", closefd=False, **options) as stream,
            mock.patch.object(sys, name, stream),
        ):
            yield
    finally:
        os.dup2(usual, descriptor)
        os.close(usual)


@contextlib.contextmanager
def _fresh_modules(folder):
    """Tests reuse the names of their modules, so each command must import its own anew."""
    homes = (str(folder.parent), str(EXAMPLES))
    earlier = _take_out_modules(homes)
    importlib.invalidate_caches()
    try:
        with mock.patch.object(sys, "path", list(sys.path)):
            yield
    finally:
        _take_out_modules(homes)
        sys.modules.update(earlier)


def _take_out_modules(homes):
    taken = {}
    for name, module in sys.modules.copy().items():
        # A lazy module has a class of its own, and a look at it would make it load.
        if type(module) is ModuleType and str(vars(module).get("__file__")).startswith(homes):
            taken[name] = sys.modules.pop(name)
    return taken


@contextlib.contextmanager
def _fresh_logging_and_warnings():
    """Set pytest's handlers and filters aside, so that all a user would see reaches stderr."""
    logger = logging.getLogger("kikiwake")
    level = logger.level
    try:
        with (
            mock.patch.object(logging.root, "handlers", []),
            mock.patch.multiple(logger, handlers=[], propagate=True),
            warnings.catch_warnings(action="default"),
        ):
            for hidden in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                warnings.simplefilter("ignore", hidden)
            yield
    finally:
        logger.setLevel(level)
