"""The text of one cue in WebVTT or SRT: its tags, entities, voices and ruby."""

import html
import re
from collections.abc import Iterator

from kikiwake._sound.documents.cues import (
    LINE_END,
    NEW_LINE,
    Cue,
    Ruby,
    Said,
    Span,
    as_written,
    joined,
    standing_for,
)

# A tag, an override such as {\an8}, or a character reference.
MARKUP = re.compile(
    r"<(?P<tag>/?\w++)[^<>\r\n]*+>|(?P<override>\{\\[^{}\r\n]*\})|(?P<sign>&#?\w{1,31};)", re.A
)
_TOKEN = re.compile(rf"{MARKUP.pattern}|(?P<line_end>{LINE_END})|.[^<{{&\r\n]*", re.A)
_RUBY_TEXTS = ("rt", "rp", "rtc")


def read_cue_text(text: str, span: Span, time: str | None) -> tuple[list[Cue], list[Ruby]]:
    """A cue for each voice, and the ruby in them."""
    parts: list[Said] = []
    voices: list[tuple[str | None, int]] = [(None, 0)]
    rubies: list[Ruby] = []
    opened: list[tuple[Ruby, int]] = []  # With the number of the first part of the present base.
    for tag, token, (start, end) in _tokens(text, span):
        if tag == "v":
            voices.append((token[0].partition(" ")[2].strip("> "), len(parts)))
        elif tag == "ruby":
            opened.append((Ruby([(start, end)], []), len(parts)))
        elif tag in _RUBY_TEXTS and opened:
            ruby, first = opened[-1]
            if first < len(parts):
                ruby.readings.append(((parts[first].starts[0], parts[-1].ends[-1]), (start, end)))
            elif ruby.readings:
                ruby.readings.append((ruby.readings[-1][0], (start, end)))
            opened[-1] = ruby, len(parts)
        elif tag == "/ruby" and opened:
            rubies.append(opened.pop()[0])
            rubies[-1].tags.append((start, end))
        elif token["line_end"] or tag == "br":
            parts.append(standing_for(NEW_LINE, start, end))
        elif token["sign"] and html.unescape(token[0]) != token[0]:
            parts.append(standing_for(html.unescape(token[0]) or " ", start, end))
        elif not tag and not token["override"]:
            parts.append(as_written(text, start, end))
    ends = [first for _, first in voices[1:]] + [len(parts)]
    cues = [
        Cue(joined(parts[first:end]), time, voice)
        for (voice, first), end in zip(voices, ends, strict=True)
        if first < end
    ]
    return cues, rubies


def _tokens(text: str, span: Span) -> Iterator[tuple[str, re.Match[str], Span]]:
    """Each token's tag, match and span. A ruby text is one token, with all that is in it."""
    reading, depth = None, 0
    for token in _TOKEN.finditer(text, *span):
        tag = (token["tag"] or "").lower()
        if reading is None and tag in _RUBY_TEXTS:
            reading, depth = token, 0
        elif reading is None:
            yield tag, token, token.span()
        elif depth or tag == "ruby":
            depth += (tag == "ruby") - (tag == "/ruby")
        elif tag == "/" + reading["tag"].lower():
            yield "rt", reading, (reading.start(), token.end())
            reading = None
        elif tag == "/ruby":  # The last ruby text of an element needs no end tag.
            yield "rt", reading, (reading.start(), token.start())
            yield tag, token, token.span()
            reading = None
