"""What a route takes: one model checks a request and describes it in the OpenAPI document.

FastAPI can do this too, but its way takes longer than a search, and refuses an empty field.
"""

from collections.abc import Callable, Coroutine
from typing import Any, Self, get_origin

from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo
from starlette.requests import Request
from starlette.responses import Response

from kikiwake._base.garbage import no_garbage_collection
from kikiwake._base.jsonable import to_json
from kikiwake._web.problems import invalid, refusal, unknown_parameter
from kikiwake._web.replies import Json, Problem

MAX_BODY_MEGABYTES = 4


class Route(APIRoute):
    """It refuses any parameter in the address that its documentation does not have."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        if not self.include_in_schema:
            return handle
        parameters = (self.openapi_extra or {}).get("parameters", [])
        known = [parameter["name"] for parameter in parameters if parameter["in"] == "query"]

        async def handle_if_known(http: Request) -> Response:
            for name in http.query_params:
                if name not in known:
                    raise unknown_parameter(name, known, "address")
            return await handle(http)

        return handle_if_known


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
    def in_query(cls, **example: object) -> dict[str, Any]:
        schema = cls.model_json_schema()
        required = schema.get("required", [])
        parameters = [
            {"name": name, "in": "query", "required": name in required}
            | {"description": about.get("description", ""), "schema": _without_null_default(about)}
            | ({"example": example[name]} if name in example else {})
            for name, about in schema["properties"].items()
        ]
        return {"parameters": parameters}


class BodyRequest(BaseModel):
    """The fields of a JSON body.

    It is checked on the event loop, so each list must stop at its first fault, with `fail_fast`.
    """

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _has_only_known_fields(cls, given: Any) -> Any:
        """Pydantic would go on to list every unknown field, and lets an alias's own name pass."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for name in given if isinstance(given, dict) else ():
            if name not in known:
                raise unknown_parameter(name, known, "body")
        return given

    @classmethod
    async def from_body(cls, http: Request) -> Self:
        body = await read_body(http)
        try:
            with no_garbage_collection():
                return cls.model_validate_json(body)
        except ValidationError as error:
            raise invalid(error) from None

    @classmethod
    def in_body(cls, **example: object) -> dict[str, Any]:
        schema = cls.model_json_schema()
        inner = schema.pop("$defs", {})
        # In the OpenAPI document, a reference to this schema's own definitions would lead nowhere.
        for about in schema["properties"].values():
            if reference := about.get("items", {}).get("$ref"):
                about["items"] = inner[reference.rpartition("/")[2]]
        content = {"application/json": {"schema": schema, "example": example}}
        return {"requestBody": {"required": True, "content": content}}


def file_in_body(example: str) -> dict[str, Any]:
    content = {"application/octet-stream": {"example": example}}
    return {"requestBody": {"required": True, "content": content}}


def _is_repeatable(field: FieldInfo) -> bool:
    return get_origin(field.annotation) is tuple


def _without_null_default(schema: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if value is not None}


def _curl(takes: dict[str, Any]) -> str:
    """The arguments that send a route's example, with URL in place of its address."""
    for kind, content in takes.get("requestBody", {}).get("content", {}).items():
        if kind == "application/json":
            return f"URL -d '{to_json(content['example'])}'"
        return f"URL --data-binary '{content['example']}'"
    given = [one for one in takes.get("parameters", []) if "example" in one]
    fields = [f"--data-urlencode {one['name']}={one['example']}" for one in given]
    return " ".join(["-G URL", *fields]) if fields else "URL"


def documented(
    reply: type[BaseModel] | None, takes: dict[str, Any], curl: str | None = None
) -> dict[str, Any]:
    """How a route is documented. Its example must work on any server, whatever lists it has."""
    return {
        "response_model": reply,
        "response_class": Json if reply else Response,
        "responses": {422: {"model": Problem}},
        "openapi_extra": takes | {"x-curl": curl or _curl(takes)},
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
