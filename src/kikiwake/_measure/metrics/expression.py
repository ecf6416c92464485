"""The metric of a mathematical expression, which Math-Verify compares."""

import atexit
import importlib.util
import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import regex

from kikiwake._base.errors import HaltError, InputError, MissingExtraError, quote, require_within
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.final_number import NotOneNumberError, final_number
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.statements import LEAD_IN, NEGATION
from kikiwake._measure.metrics.tokens import as_text, gold_texts, plain_characters
from kikiwake._measure.score import Score

_STATED = regex.compile(rf"(?is).*{LEAD_IN}(\S.*?)(?:\.\s|。|\n\n|</answer>|$)")
_ENDS_IN_LATEX = regex.compile(r"(?r)(?:\$[^$]+\$|\\[)\]])[^\d$]*")
_DENIED = regex.compile(rf"(?i){NEGATION}(?: be)? (?:\$|\\[(\[])")
# A word beside another word or a number, Japanese, or digits that LaTeX would misread: 2 400, 9:00.
_NOT_LATEX = regex.compile(
    r"(?i)(?<![\\{a-z])[a-z]{2,}+[,:]? [\w$]|\w(?= [a-z]{2})(?<!\\[a-z]{1,20})"
    r"|[\p{Han}\p{Hiragana}]|\d \d|\d:\d\d|\de-?\d|####"
)


class _Worker:
    """One process for all threads. It starts on first use, and again after it has timed out."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def ask(self, gold: str, answer: str, seconds: float) -> list[bool | None]:
        """Whether the gold parses, the answer parses, and they are equal. None is out of time."""
        with self._lock:
            replies: list[bool | None] = []
            try:
                if self._process is None or self._process.poll() is not None:
                    self._start()
                assert self._process is not None
                print(json.dumps([gold, answer, seconds]), file=self._process.stdin, flush=True)
                replies = [self._reply() for _ in range(3)]
            finally:
                # After an interrupt, the next request would get this one's replies.
                if not replies or None in replies:
                    self.stop()
            return replies

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _start(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("math_worker.py"))]
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            text=True,
        )
        if not self._reply():
            raise HaltError(f"Math-Verify did not start. To see why, run: {' '.join(command)}")

    def _reply(self) -> bool | None:
        assert self._process is not None
        assert self._process.stdout is not None
        line = self._process.stdout.readline()
        return bool(json.loads(line)) if line else None


# By process id, since a forked process must not share its parent's pipes.
_workers: dict[int, _Worker] = {}


@atexit.register
def _stop_worker() -> None:
    if worker := _workers.get(os.getpid()):
        worker.stop()


def require_math_verify() -> None:
    if importlib.util.find_spec("math_verify") is None:
        raise MissingExtraError.of("The metric math_verify", "math")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _MathVerify(Metric):
    """1 if Math-Verify finds the prediction's `answer` equal to the example's `answer`, and else 0.

    It compares LaTeX expressions, tuples, sets and intervals, and needs the extra `math`. An answer
    that cannot be parsed, or compared within `timeout` seconds, scores 0.
    `.using(gold=..., pred=...)` reads other fields.
    """

    gold: str = "answer"
    pred: str = "answer"
    timeout: float = 5.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_within("timeout", self.timeout, 3600)
        if not self.timeout:
            raise InputError("timeout must be more than 0 seconds.")

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        require_math_verify()
        golds = gold_texts(get_field(example, self.gold, "example"))
        answer = as_text(get_answer(pred, self.pred))
        latex = _as_latex(answer)
        return max(self._compare(gold, latex) for gold in golds)

    def _compare(self, gold: str, latex: str) -> Score:
        worker = _workers.setdefault(os.getpid(), _Worker())
        has_gold, has_answer, is_equal = worker.ask(_as_latex(gold, True), latex, self.timeout)
        if not has_gold:
            raise InputError(
                f"Math-Verify cannot parse the gold answer {quote(gold)}. "
                "Write it in LaTeX between dollar signs, or use exact_match for a text."
            )
        if is_equal:
            return Score(1, f"The answer equals {quote(gold)}.")
        if has_answer is False:
            fault = "no expression can be read in the answer. Put it in \\boxed{}"
        elif is_equal is None:
            fault = f"Math-Verify could not work out the answer in {self.timeout:g} seconds"
        else:
            fault = "the answer is not equal to it"
        return Score(0, f"Expected {quote(gold)}, but {fault}.")


def _as_latex(text: str, is_gold: bool = False) -> str:
    """The text with its result marked as LaTeX. Unmarked, Math-Verify would read x+3 as 3."""
    if "\\boxed" in text or "\\fbox" in text:
        return text
    text = plain_characters(text)
    stated = _STATED.match(text)
    result = (stated[1] if stated else text).strip().removesuffix(".")
    if _ENDS_IN_LATEX.match(result):
        return "" if _DENIED.search(result) else result
    if not _NOT_LATEX.search(result):
        return f"$${result.removeprefix('$')}$$"
    try:
        number = final_number(text, is_gold)
    except NotOneNumberError:
        return ""
    return f"${number.value}\\%$" if number.is_percent else f"${number.value}$"


math_verify = _MathVerify(name="math_verify")
