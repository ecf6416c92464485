"""A command's flags, made from the options that its parameters declare."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from kikiwake._base.options import Declared, Option, Options, declare, declared_in
from kikiwake._cli.parsing import PARSERS
from kikiwake._cli.privacy import as_private_as

_Command = Callable[..., None]
_METAVARS = {int: "N", float: "NUMBER", str: "NAME", Path: "FILE"}


def with_flags(
    *,
    omit: Collection[str] = (),
    helps: Mapping[str, str] | None = None,
    prefixed: Collection[str] = (),
) -> Callable[[_Command], _Command]:
    """Makes a flag of each parameter that has an `Option`, and of each field of a class of options.

    The command is called with an object for each class. `omit` names fields that get no flag, and
    `helps` words a field's help for this command. A field that two classes share goes to the first.
    The flags of a parameter that is `prefixed` start with its name, as --a-sheet does.
    """

    def decorate(command: _Command) -> _Command:
        written = inspect.signature(command).parameters
        parameters: dict[str, inspect.Parameter] = {}
        groups: dict[str, type] = {}
        prefixes = {name: f"{name}_" if name in prefixed else "" for name in written}
        for name, parameter in written.items():
            kind = parameter.annotation
            if any(isinstance(part, Option) for part in get_args(kind)):
                parameters[name] = _flag(declare(name, kind, parameter.default))
            elif isinstance(kind, type) and issubclass(kind, Options):
                groups[name] = kind
                for field in declared_in(groups[name]):
                    if field.name in written:
                        raise TypeError(f"{command.__name__} has its own parameter {field.name}.")
                    if field.name not in omit and not field.option.python_only:
                        own_help = helps.get(field.name) if helps else None
                        named = field._replace(name=prefixes[name] + field.name)
                        parameters.setdefault(named.name, _flag(named, own_help))
            else:
                parameters[name] = parameter.replace(kind=parameter.KEYWORD_ONLY)

        # Typer reads annotations before the signature, so the command's own are not copied.
        @functools.wraps(command, assigned=["__name__", "__doc__"])
        def run(**given: Any) -> None:
            with as_private_as(given.values()):
                objects = {
                    name: _take_options(kind, given, prefixes[name])
                    for name, kind in groups.items()
                }
                command(**given, **objects)

        vars(run)["__signature__"] = inspect.Signature(list(parameters.values()))
        return run

    return decorate


def is_given(context: typer.Context, name: str) -> bool:
    """Whether the user typed this flag, for a command whose default depends on other flags."""
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _flag(field: Declared, own_help: str | None = None) -> inspect.Parameter:
    option = field.option
    flag_type = option.flag_type or field.types[0]
    is_list = get_origin(flag_type) is list
    name = field.name.replace("_", "-")
    spelling = option.flag or f"--{name}"
    if field.default is True:
        spelling += f"/--no-{name}"
    flag = typer.Option(
        spelling,
        help=(own_help or option.help) + (" Repeatable." if is_list else ""),
        metavar=option.metavar or _METAVARS.get(get_args(flag_type)[0] if is_list else flag_type),
        min=option.least,
        max=option.most,
        case_sensitive=get_origin(flag_type) is not Literal,
    )
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if field.default == () else field.default,
        annotation=Annotated[flag_type, flag],
    )


def _take_options(kind: type, given: dict[str, Any], prefix: str) -> Any:
    """The options object, from the flags that this takes out of `given`."""
    values = {}
    for field in declared_in(kind):
        value = given.pop(prefix + field.name, None)
        if value is not None:
            values[field.name] = PARSERS[field.name](value) if field.name in PARSERS else value
    return kind(**values)
