"""The English in a line, sung as it is heard and not as loanwords."""

import re
from collections.abc import Iterator

from kikiwake._sound.phonetics.heard import heard_by_word
from kikiwake._sound.phonetics.passages import Token
from kikiwake._sound.phonetics.ruby import without_ruby

_MOST_WAYS = 3
_LATIN = re.compile(r"[A-Za-zÀ-ſＡ-Ｚａ-ｚ]+(?:['’ -]+[A-Za-zÀ-ſＡ-Ｚａ-ｚ]+)*")
# English needs these between its words, so they say nothing of where the singer breathes.
_BETWEEN_WORDS = re.compile(r"['’\s-]+")


def is_latin(text: str, token: Token) -> bool:
    written = without_ruby(text[token.start : token.end])
    return token.kind == "word" and _LATIN.fullmatch(written) is not None


def runs_on(text: str, before: Token, after: Token) -> bool:
    """Whether two words in Latin letters have no more than a space between them."""
    is_close = before.end == after.start or _BETWEEN_WORDS.fullmatch(text, before.end, after.start)
    return bool(is_close) and is_latin(text, before) and is_latin(text, after)


def as_heard(text: str, tokens: list[Token]) -> list[list[Token]]:
    """The line's tokens for each way to hear its English, the likeliest first."""
    ways: list[list[Token]] = []
    heard = []
    for run in _runs(text, tokens):
        if readings := heard_by_word([_typed(text, tokens[at]) for at in run]):
            heard.append((run, readings))
    for rank in range(min(_MOST_WAYS, max((len(readings) for _, readings in heard), default=0))):
        ways.append(list(tokens))
        for run, readings in heard:
            for at, kana in zip(run, readings[min(rank, len(readings) - 1)], strict=True):
                ways[-1][at] = tokens[at]._replace(reading=kana)
    return ways


def _typed(text: str, token: Token) -> str:
    """The word with any apostrophe beside it, as in mornin' and 'cause."""
    start = token.start - text.endswith(("'", "’"), 0, token.start)
    return text[start : token.end + text.startswith(("'", "’"), token.end)]


def _runs(text: str, tokens: list[Token]) -> Iterator[list[int]]:
    """The numbers of the tokens of each run of English words that have no ruby."""
    run: list[int] = []
    for at, token in enumerate(tokens):
        if is_latin(text, token) and "《" not in text[token.start : token.end]:
            if run and not runs_on(text, tokens[run[-1]], token):
                yield run
                run = []
            run.append(at)
    if run:
        yield run
