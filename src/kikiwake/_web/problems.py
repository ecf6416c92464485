"""Refusals. Each has an `error` to read, and a `code` and `details` for programs and the page."""

import difflib
from collections.abc import Mapping
from http import HTTPStatus

from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from kikiwake._base.errors import InputError, code_of, quote, with_code
from kikiwake._web.replies import Json

_STATUSES = {
    "wrong_host": 400,
    "other_site": 403,
    "no_route": 404,
    "wrong_method": 405,
    "too_large": 413,
    "server_fault": 500,
    "busy": 503,
}
_BAD_REQUEST = 422
_LONGEST_NAME = 100


def refusal(code: str, message: str, **details: object) -> InputError:
    return with_code(InputError(message), code, **details)


def as_response(error: Exception, headers: Mapping[str, str] | None = None) -> Response:
    code, details = code_of(error)
    if code == "busy":
        headers = {"Retry-After": "1"}
    problem = {"error": str(error), "code": code, "details": details}
    return Json(problem, _STATUSES.get(code, _BAD_REQUEST), headers)


def unknown_parameter(name: str, known: list[str], place: str) -> InputError:
    if close := difflib.get_close_matches(name[:_LONGEST_NAME], known, n=1):
        advice = f"Did you mean {close[0]}?"
    else:
        advice = f"It takes {', '.join(known) or 'none'}."
    cause = f"The {place} has an unknown parameter {quote(name)}. {advice}"
    return refusal("bad_parameter", cause, name=name[:_LONGEST_NAME])


def invalid(error: ValidationError) -> InputError:
    """The message names every fault, and the code and details the first."""
    faults = error.errors()
    if isinstance(own := faults[0].get("ctx", {}).get("error"), InputError):
        return own
    names = [".".join(map(str, fault["loc"])) or "The body" for fault in faults]
    causes = (f"{name}: {fault['msg']}." for name, fault in zip(names[:5], faults, strict=False))
    if faults[0]["type"] == "string_too_long":
        limit, length = faults[0]["ctx"]["max_length"], len(faults[0]["input"])
        return refusal("too_long", " ".join(causes), name=names[0], limit=limit, length=length)
    return refusal("bad_parameter", " ".join(causes), name=names[0])


async def answer_error(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return as_response(error)
    if isinstance(error, ClientDisconnect):
        return Response(status_code=HTTPStatus.NO_CONTENT)  # No one is there to read it.
    if not isinstance(error, HTTPException):
        cause = "The server failed. Its terminal shows the cause."
        return as_response(refusal("server_fault", cause))
    path = quote(request.scope["path"])
    if error.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
        allowed = (error.headers or {})["Allow"]
        cause = f"{path} does not take {request.method}. Use {allowed}."
        return as_response(refusal("wrong_method", cause), error.headers)
    return as_response(refusal("no_route", f"There is no route {path}. See /docs."))
