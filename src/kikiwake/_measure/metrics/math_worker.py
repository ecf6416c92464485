"""The process in which Math-Verify runs. It reads a request a line, and replies in lines of JSON.

Math-Verify's own time limits are signals, which work only in a main thread and cannot stop
one long multiplication. This process ends itself instead. It imports nothing of kikiwake's.
"""

import contextlib
import faulthandler
import json
import sys
from typing import Any

_MOST_BYTES = 2 << 30


def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    from math_verify import LatexExtractionConfig, parse, verify
    from sympy import nan, zoo

    def read(text: str) -> list[Any]:
        # Neither its text nor an earlier expression stands in for one that cannot be parsed.
        config = [LatexExtractionConfig(boxed_match_priority=0)]
        found = parse(text, config, "no_fallback", "first_match", parsing_timeout=None)
        # Any two divisions by zero would be equal.
        return [it for it in found if not it.doit(deep=False).has(nan, zoo)]

    def reply(value: bool) -> None:
        print(json.dumps(value), file=replies, flush=True)

    # Not every system can limit a process's memory.
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    read("$x + 1$")  # The first call loads the grammar, which must not count against an answer.
    reply(True)
    for line in sys.stdin:
        gold_text, answer_text, seconds = json.loads(line)
        faulthandler.dump_traceback_later(seconds, exit=True)
        reply(bool(gold := read(gold_text)))
        reply(bool(answer := read(answer_text)))
        reply(bool(verify(gold, answer, timeout_seconds=None)))
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
