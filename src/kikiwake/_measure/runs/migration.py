"""Opening run files of version 1.

Their header has fingerprints, a line of `{"metrics": ...}` cancels the earlier scores of each
metric whose fingerprint it changes, and their rows may have no `types`.
"""

import re
from typing import Any

from kikiwake._base.jsonable import holds_a_repr, to_json
from kikiwake._base.progress import notice
from kikiwake._measure.runs.type_notes import Note, is_whole

Json = dict[str, Any]

_NAME_IF_REDUCED = re.compile(r"\((all|any|majority) of \d+\)$")


def to_version_2(document: Json) -> Json:
    """`document` is the header, with the file's other lines as `lines`, by their numbers."""
    metrics, rows = document["metrics"], {}
    for number, line in document["lines"].items():
        if "index" in line:
            rows[number] = line
            continue
        stale = [name for name, mark in metrics.items() if line["metrics"].get(name) != mark]
        for row in rows.values():
            for name in stale:
                row["scores"].pop(name, None)
                row.get("unscored", {}).pop(name, None)
        metrics = line["metrics"]

    _note_unknown_types(document["name"], [row for row in rows.values() if "types" not in row])
    first_like_it: dict[str, int] = {}
    for row in sorted(rows.values(), key=lambda row: row["index"]):
        row["scores"] = _listed(row["scores"])
        row["unscored"] = [{"name": k, "why": why} for k, why in row.get("unscored", {}).items()]
        # Only a row that was timed had a program, and so has the inputs that tell it from others.
        if "seconds" in row and is_whole(row["types"].get("example")):
            first = first_like_it.setdefault(to_json(row["example"], sort_keys=True), row["index"])
            row["cluster"] = None if first == row["index"] else first
    return document | {
        "metrics": list(metrics),
        "inputs": None,
        "metadata": _metadata(document),
        "lines": rows,
    }


def _listed(scores: Json) -> list[Json]:
    entries = []
    for name, score in scores.items():
        entry = {"name": name, **(score if isinstance(score, dict) else {"score": score})}
        if "parts" in entry:
            entry["parts"] = _listed(entry["parts"])
        entries.append(entry)
    return entries


def _metadata(header: Json) -> Json:
    metadata = dict(header["metadata"])
    if "protocol" in metadata or header["program"] == header["name"]:  # It is a ranker's run.
        metadata["task"] = header["data"]
    if reduced := _NAME_IF_REDUCED.search(header["name"]):
        metadata["reduced"] = {"how": reduced[1], "threshold": None}
    return metadata


def _note_unknown_types(name: str, rows: list[Json]) -> None:
    for row in rows:
        notes = {part: _note(row[part]) for part in ("example", "prediction")}
        if row.get("trace"):
            steps = ({"1": _note(step[1]), "2": _note(step[2])} for step in row["trace"])
            notes["trace"] = {"parts": {str(at): {"parts": step} for at, step in enumerate(steps)}}
        row["types"] = {part: note for part, note in notes.items() if note}
    if any("prediction" in row["types"] for row in rows):
        notice(
            f"The file of {name} does not record Python types, so any tuple or set in it reads as "
            "a list, and any dataclass as a dict."
        )


def _note(record: Any) -> Note | None:
    """A list in JSON may have been a tuple or a set, and a dict inside a record an object."""
    if not isinstance(record, dict) or "$repr" in record:
        return _note_of_field(record)
    parts = {name: note for name, value in record.items() if (note := _note_of_field(value))}
    return {"parts": parts} if parts else None


def _note_of_field(value: Any) -> Note | None:
    if holds_a_repr(value):
        return {"type": "builtins:object", "lost": True}
    return {"unsure": True} if isinstance(value, list | dict) else None
