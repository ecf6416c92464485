"""Each result as JSON: which of its attributes are keys, in what order, and what they mean.

The command and the server write results with `as_json`. The API's schema is made from the same
table and the types of the attributes.
"""

from collections.abc import Iterable
from typing import Any

from kikiwake._base.checkpoints import checkpoint
from kikiwake._sound.documents.document import Place, parse_document
from kikiwake._sound.find.results import TermMatch
from kikiwake._sound.lists.entries import Entry, Hit
from kikiwake._sound.names.results import LinkedRow, Match, Pair
from kikiwake._sound.parody.song import Gap, Line, OtherReading, ParodyWord, Song
from kikiwake._sound.phonetics.alignment import Step
from kikiwake._sound.results import Hits

_WORD = {"word": "", "reading": ""}
_FIELDS = {"fields": "The word list's other columns."}
_TEXT = {"text": "A stretch of the line, as it is written."}
_MORAE = {"start": "Its first mora, counted from 0.", "end": "The mora after it."}

SHAPES: dict[type, dict[str, str]] = {
    Entry: _WORD | _FIELDS,
    Step: {
        "query": "The query's mora; null where the word adds one.",
        "word": "The word's mora; null where it drops one.",
        "cost": "",
        "grade": "By cost: 0, under 1.5, or more.",
    },
    Hit: {
        **_WORD,
        "query_reading": "The one of the query's readings that matched.",
        "distance": "The alignment's costs and reading_cost; 0 is the same sound.",
        "reading_cost": "What a less likely reading of the query or the word adds.",
        "similarity": "From 0 to 1; 1 is the same sound.",
        "rarity_cost": "What familiarity adds to the distance, for the order.",
        "rhyme_morae": "How many morae rhyme; null unless the search is for rhymes.",
        "spellings": "Homophones, in the built-in lists.",
        **_FIELDS,
        "alignment": "",
    },
    Pair: {"first": "", "second": "", "similarity": ""},
    Match: {"second": "A row of the second list.", "similarity": ""},
    LinkedRow: {
        "first": "A row of the first list.",
        "status": "",
        "doubt": "Why a person should check the best match.",
        "matches": "Best first.",
        "runner_up": "A row that is about as good as the best match.",
    },
    ParodyWord: {
        **_WORD,
        **_TEXT,
        **_MORAE,
        "distance": "",
        "similarity": "",
        "locked": "",
        **_FIELDS,
        "alignment": "",
        "alternatives": "Other words for the stretch, best first.",
    },
    Gap: _TEXT | {"reason": "Why it stays as written."} | _MORAE,
    OtherReading: {
        **_TEXT,
        "reading": "",
        **_MORAE,
        "ruby": "The line with the ruby that picks it.",
    },
    Line: {
        "number": "Counted from 1.",
        "text": "",
        "time": "When it starts, in timed lyrics.",
        "reading": "",
        "morae": "Those of the reading, which start and end count.",
        "other_readings": "How some of its words may also be read.",
        "parody": "",
        "timed": "In timed lyrics, the file's line with the parody in it.",
        "cost": "",
        "words": "",
        "gaps": "Their start and end give their places among the words.",
        "versions": "This one first, where several were asked for.",
    },
    Song: {
        "format": "Plain text, LRC, SRT, WebVTT or ASS.",
        "text": "The parody in that format.",
        "lines": "",
    },
    TermMatch: {
        "start": "An offset into the text, in Unicode code points.",
        "end": "",
        "text": "What is written there.",
        **_WORD,
        "similarity": "",
        "confidence": "How likely the place is to be a mistake for the word.",
        "doubt": "If there is one, a person should decide, however high the confidence.",
        **_FIELDS,
    },
    Place: {"line": "", "time": "When its cue starts, in subtitles.", "before": "", "after": ""},
}
_NESTED = {list, tuple, *SHAPES}


def as_json(result: Any) -> Any:
    """A result, or a list of them, in JSON's types."""
    if isinstance(result, list) or type(result) is tuple:
        checkpoint()
        return [as_json(item) if type(item) in _NESTED else item for item in result]
    shaped = {}
    for key in SHAPES[type(result)]:
        value = getattr(result, key)
        shaped[key] = as_json(value) if type(value) in _NESTED else value
    return shaped


def hits_as_json(hits: Hits) -> dict[str, Any]:
    first = hits.readings[0] if hits.readings else None
    return {"query": hits.query, "reading": first, "readings": hits.readings, "hits": as_json(hits)}


def matches_as_json(text: str, matches: Iterable[TermMatch]) -> list[dict[str, Any]]:
    """Each match of `Index.find`, together with its place in the text."""
    transcript = parse_document(text)
    return [
        as_json(match) | as_json(transcript.place_of(match.start, match.end)) for match in matches
    ]
