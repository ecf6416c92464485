"""What a route takes: one model checks a request and describes it in the OpenAPI document.

FastAPI can do this too, but its way takes longer than a search, and refuses an empty field.
"""

from typing import Any, Self, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.fields import FieldInfo
from starlette.requests import Request
from starlette.responses import Response

from kikiwake._web.problems import invalid, refusal
from kikiwake._web.replies import Json, Problem

MAX_BODY_MEGABYTES = 4
FILE_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}


class QueryRequest(BaseModel):
    """The fields of an address."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @classmethod
    def from_query(cls, http: Request) -> Self:
        """A field that is left empty takes its default."""
        given: dict[str, Any] = {}
        for name, value in http.query_params.multi_items():
            if value and name in cls.model_fields and _is_repeatable(cls.model_fields[name]):
                given.setdefault(name, []).append(value)
            elif value or name == "q":
                given[name] = value
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise invalid(error) from None

    @classmethod
    def in_query(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        required = schema.get("required", [])
        parameters = [
            {"name": name, "in": "query", "required": name in required}
            | {"description": about.get("description", ""), "schema": _without_null_default(about)}
            for name, about in schema["properties"].items()
        ]
        return {"parameters": parameters}


class BodyRequest(BaseModel):
    """The fields of a JSON body."""

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    @classmethod
    async def from_body(cls, http: Request) -> Self:
        try:
            return cls.model_validate_json(await read_body(http))
        except ValidationError as error:
            raise invalid(error) from None

    @classmethod
    def in_body(cls) -> dict[str, Any]:
        schema = cls.model_json_schema()
        inner = schema.pop("$defs", {})
        # In the OpenAPI document, a reference to this schema's own definitions would lead nowhere.
        for about in schema["properties"].values():
            if reference := about.get("items", {}).get("$ref"):
                about["items"] = inner[reference.rpartition("/")[2]]
        content = {"application/json": {"schema": schema}}
        return {"requestBody": {"required": True, "content": content}}


def _is_repeatable(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is tuple


def _without_null_default(schema: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if value is not None}


def documented(reply: type[BaseModel] | None, takes: dict[str, Any], curl: str) -> dict[str, Any]:
    """How a route is documented. /docs shows `curl`, with the route's address in place of URL."""
    return {
        "response_model": reply,
        "response_class": Json if reply else Response,
        "responses": {422: {"model": Problem}},
        "openapi_extra": takes | {"x-curl": curl},
    }


async def read_body(http: Request) -> bytes:
    body = bytearray()
    declared = int(http.headers.get("content-length", 0))
    async for chunk in http.stream():
        body += chunk
        if max(declared, len(body)) > MAX_BODY_MEGABYTES << 20:
            cause = f"The request is over the limit of {MAX_BODY_MEGABYTES} MB."
            raise refusal("too_large", cause, limit=MAX_BODY_MEGABYTES)
    return bytes(body)
