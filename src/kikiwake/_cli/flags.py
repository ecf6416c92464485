"""Flags that are made from the fields of a class of options."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, Literal, get_origin

import typer

from kikiwake._base.options import Declared, Options, declared_in
from kikiwake._cli.parsing import PARSERS

_Command = Callable[..., None]
_METAVARS = {int: "N", float: "NUMBER", str: "NAME"}


def with_flags(
    *, omit: Collection[str] = (), helps: Mapping[str, str] | None = None
) -> Callable[[_Command], _Command]:
    """Gives a command a flag for each field of each parameter that is a class of options.

    The command is then called with those objects. `omit` names fields that get no flag, and
    `helps` words a flag's help for this command. A field that two classes share goes to the first.
    """

    def decorate(command: _Command) -> _Command:
        written = inspect.signature(command).parameters
        parameters: dict[str, inspect.Parameter] = {}
        groups: dict[str, type] = {}
        for name, parameter in written.items():
            kind = parameter.annotation
            if not (isinstance(kind, type) and issubclass(kind, Options)):
                parameters[name] = parameter.replace(kind=parameter.KEYWORD_ONLY)
                continue
            groups[name] = kind
            for field in declared_in(groups[name]):
                if field.name in written:
                    raise TypeError(f"{command.__name__} has its own parameter {field.name}.")
                if field.name not in omit and not field.option.python_only:
                    parameters.setdefault(field.name, _flag(field, (helps or {}).get(field.name)))

        @functools.wraps(command)
        def run(**given: Any) -> None:
            objects = {name: _take_options(kind, given) for name, kind in groups.items()}
            command(**given, **objects)

        vars(run)["__signature__"] = inspect.Signature(list(parameters.values()))
        return run

    return decorate


def is_given(context: typer.Context, name: str) -> bool:
    """Whether the user typed this flag, for a command whose default depends on other flags."""
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _flag(field: Declared, own_help: str | None) -> inspect.Parameter:
    option = field.option
    flag_type = option.flag_type or field.types[0]
    is_list = get_origin(flag_type) is list
    name = field.name.replace("_", "-")
    spelling = f"-{name}" if len(name) == 1 else f"--{name}"
    if field.default is True:
        spelling += f"/--no-{name}"
    flag = typer.Option(
        spelling,
        help=(own_help or option.help) + (" Repeatable." if is_list else ""),
        metavar=option.metavar or _METAVARS.get(flag_type),
        min=option.least,
        max=option.most,
        case_sensitive=get_origin(flag_type) is not Literal,
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if is_list else field.default,
        annotation=Annotated[flag_type, flag],
    )


def _take_options(kind: type, given: dict[str, Any]) -> Any:
    """The options object, from the flags that this takes out of `given`."""
    values = {}
    for field in declared_in(kind):
        value = given.pop(field.name, None)
        if value is not None:
            values[field.name] = PARSERS[field.name](value) if field.name in PARSERS else value
    return kind(**values)
