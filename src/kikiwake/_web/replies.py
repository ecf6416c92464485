"""The JSON that the routes send. The models describe it in the OpenAPI document."""

# mypy does not take a model that is made by a function for a type.
# mypy: disable-error-code="valid-type"

import json
from types import NoneType
from typing import Any, Optional, get_args, get_origin, get_type_hints

import pydantic_core
from pydantic import BaseModel, Field, create_model
from starlette.responses import JSONResponse

from kikiwake._sound.documents.document import Place
from kikiwake._sound.find import results as find_results
from kikiwake._sound.lists import entries
from kikiwake._sound.names import results
from kikiwake._sound.parody import song
from kikiwake._sound.phonetics import alignment
from kikiwake._sound.shapes import SHAPES


def json_bytes(content: Any) -> bytes:
    try:
        return pydantic_core.to_json(content)
    except pydantic_core.PydanticSerializationError:
        # A word list read from JSON may hold half a surrogate pair, which needs an escape.
        return json.dumps(content).encode()


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        return json_bytes(content)


class Problem(BaseModel):
    error: str = Field(description="The cause, and the mend.")
    code: str = Field(description="The kind of fault, such as unreadable or unknown_list.")
    details: dict[str, Any] = Field(description="Its particulars, such as the limit.")


class Entry(BaseModel):
    # Unlike an entry that is given to an index, one that comes out has fields.
    word: str
    reading: str | None = Field(description="Null only in a linked row that cannot be read.")
    fields: dict[str, str] = Field(description="The word list's other columns.")


def _model_of(result: type) -> type[BaseModel]:
    """A result's model has the keys of its shape, with the types that they have in Python."""
    hints = get_type_hints(result)
    fields: dict[str, Any] = {}
    for key, about in SHAPES[result].items():
        hint = hints.get(key) or get_type_hints(getattr(result, key).fget)["return"]
        fields[key] = (_in_json(hint), Field(description=about or None))
    return create_model(result.__name__, __module__=__name__, **fields)


def _in_json(hint: Any) -> Any:
    if get_origin(hint) in (list, tuple):
        return list[_in_json(get_args(hint)[0])]  # type: ignore[misc]
    if get_args(hint)[1:] == (NoneType,):
        return Optional[_in_json(get_args(hint)[0])]  # noqa: UP045 A name in quotes has no |.
    # A result is given by the name of its model here, since it may hold others of its own kind.
    return hint.__name__ if hint in SHAPES else hint


Step = _model_of(alignment.Step)
Hit = _model_of(entries.Hit)
Pair = _model_of(results.Pair)
Match = _model_of(results.Match)
LinkedRow = _model_of(results.LinkedRow)
ParodyWord = _model_of(song.ParodyWord)
Gap = _model_of(song.Gap)
OtherReading = _model_of(song.OtherReading)
Line = _model_of(song.Line)
Song = create_model(
    "Song",
    __base__=_model_of(song.Song),
    warnings=(list[str], ...),
    lapsed=(list[int], Field(description="The numbers from 0 of the locks that were left out.")),
)
TermMatch = create_model(
    "TermMatch",
    __base__=(_model_of(Place), _model_of(find_results.TermMatch)),
    replacement=(str, Field(description="The text of the first edit that the change needs.")),
    safe=(bool, Field(description="Whether find --replace would make this change.")),
)


class Result(BaseModel):
    query: str
    reading: str = Field(description="The query's likeliest reading, in katakana.")
    readings: list[str] = Field(description="All its readings, the likeliest first.")
    hits: list[Hit] = Field(description="Nearest first.")


class Pairs(BaseModel):
    pairs: list[Pair] = Field(description="Each pair once, best first.")


class Links(BaseModel):
    rows: list[LinkedRow] = Field(description="Every row of the first list, in its order.")
    first_columns: list[str] = Field(description="The fields of the first list, in order.")
    second_columns: list[str] = Field(description="The fields of the second list, in order.")
    csv_columns: list[str] = Field(description="The header that link --csv writes.")
    warnings: list[str] = Field(description="Such as that some rows lack a value for same.")


class Marked(BaseModel):
    lyrics: str = Field(description="The whole text, with the choice written into it.")


class Options(BaseModel):
    lists: list[str] = Field(description="The first is the default.")
    profiles: list[str] = Field(description="The first is the default.")
    filters: dict[str, dict[str, list[str]]] = Field(description="List, column, its few values.")
    builtin: list[str] = Field(description="Those of the lists that come with kikiwake.")


class OwnList(BaseModel):
    id: str = Field(description="Whoever has it can search the list.")
    entries: int
    sample: list[Entry] = Field(description="The first entries, as they were read.")
    filters: dict[str, list[str]] = Field(description="Each column that has few values.")
    summary: dict[str, Any] = Field(description="The format, columns, skipped rows and warnings.")


class Removal(BaseModel):
    removed: bool = Field(description="False if the server did not hold the list.")


class Matches(BaseModel):
    matches: list[TermMatch] = Field(description="In order. They do not overlap.")


class TextFile(BaseModel):
    text: str = Field(description="With its line ends as they were.")
    encoding: str
    byte_order_mark: bool
