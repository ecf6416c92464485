"""The parameters of a request that are made from a class of options, and the way back."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar, cast, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, create_model

from kikiwake._base.options import Declared, declared_in
from kikiwake._sound.lists.filters import parse_where
from kikiwake._web.catalog import Catalog
from kikiwake._web.requests import BodyRequest

_Request = TypeVar("_Request", bound=BaseModel)
_Options = TypeVar("_Options")

_MAX_FILTERS = 20

ListName = Annotated[
    str | None,
    Field(alias="list", description="A name from /api/options, or an id from /api/lists."),
]


def with_parameters(kind: type, **most: int) -> Callable[[type[_Request]], type[_Request]]:
    """Gives a request a parameter for each option of `kind` that it does not declare itself.

    `most` holds the server's own limits, which are lower than the library's.
    """

    def decorate(model: type[_Request]) -> type[_Request]:
        fields: dict[str, Any] = {
            field.name: _parameter(field, most.get(field.name), issubclass(model, BodyRequest))
            for field in declared_in(kind)
            if field.name not in model.model_fields and not field.option.python_only
        }
        return create_model(model.__name__, __base__=model, __doc__=model.__doc__, **fields)

    return decorate


def _parameter(field: Declared, most: int | None, takes_null: bool) -> tuple[Any, Any]:
    option = field.option
    annotation = option.flag_type or field.annotation
    if field.name == "profile":
        # The server's first profile, which is parody unless it was given another, is the default.
        default = None if field.default == "parody" else field.default
        return str | None, Field(default, description="A name from /api/options.")
    if field.name == "where":
        about = "column=value or column~part."
        return tuple[str, ...], Field(
            (), max_length=_MAX_FILTERS, fail_fast=True, description=about
        )
    if get_origin(annotation) is list:
        items = tuple[get_args(annotation)[0], ...]  # type: ignore[misc,valid-type]
        return items, Field(field.default, description=option.help, max_length=most, fail_fast=True)
    if get_origin(field.types[0]) is Literal and not option.flag_type:
        annotation = Annotated[annotation, BeforeValidator(lower)]
    if takes_null or field.default is None:
        annotation = annotation | None
    limits: dict[str, Any] = {"ge": option.least, "le": most or option.most}
    return annotation, Field(field.default, description=option.help, **limits)


def lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def options_of(request: BaseModel, kind: type[_Options], **instead: Any) -> _Options:
    """The options that a request holds, with those in `instead` replaced. Null is the default."""
    given = {
        field.name: getattr(request, field.name, None) for field in declared_in(cast(type, kind))
    }
    return kind(**{name: value for name, value in (given | instead).items() if value is not None})


def job_options(request: Any, kind: type[_Options], catalog: Catalog, **instead: Any) -> _Options:
    """The same for a job, whose profile must be one that the server offers."""
    profile = catalog.profile(request.profile or type(request).model_fields["profile"].default)
    return options_of(request, kind, profile=profile, where=parse_where(request.where), **instead)
