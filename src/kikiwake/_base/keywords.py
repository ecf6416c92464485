"""A method that is written for an options object, and that users call with keywords."""

import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, Concatenate, ForwardRef, Generic, ParamSpec, TypeVar, overload

from kikiwake._base.options import Options, declared_in

_Keywords = ParamSpec("_Keywords")
_Self = TypeVar("_Self")
_Input = TypeVar("_Input")
_Result = TypeVar("_Result")


class WithKeywords(Generic[_Keywords]):
    """Puts the fields of `kind` in the place of a method's last parameter, `options`.

    They also appear in its signature and its docstring, and the overloads show them to editors.
    """

    def __init__(self, kind: Callable[_Keywords, Options], *, positional: bool = True) -> None:
        self._kind: Any = kind
        self._positional = positional

    @overload
    def __call__(
        self, method: Callable[[_Self, Any], _Result]
    ) -> Callable[Concatenate[_Self, _Keywords], _Result]: ...

    @overload
    def __call__(
        self, method: Callable[[_Self, _Input, Any], _Result]
    ) -> Callable[Concatenate[_Self, _Input, _Keywords], _Result]: ...

    def __call__(self, method: Any) -> Any:
        kind, written = self._kind, inspect.signature(method)
        *own, _ = written.parameters.values()
        signature = written.replace(parameters=[*own, *self._parameters()])
        names = {field.name for field in declared_in(kind)}
        count, defaults = len(own), functools.cache(kind)

        @functools.wraps(method)
        def call(*args: Any, **keywords: Any) -> Any:
            if len(args) == count and not keywords:
                return method(*args, defaults())
            fits = len(args) == count or (len(args) > count and self._positional)
            if fits and names.issuperset(keywords):
                return method(*args[:count], kind(*args[count:], **keywords))
            # Binding takes any call and names what is wrong with it, but it is slower.
            try:
                given = signature.bind(*args, **keywords).arguments
            except TypeError as error:
                raise TypeError(f"{method.__qualname__}(): {error}") from None
            inputs = [given.pop(parameter.name) for parameter in own]
            return method(*inputs, kind(**given))

        lines = (f"{field.name}: {field.option.help}" for field in declared_in(kind))
        helps = "\n".join(textwrap.fill(line, 92, subsequent_indent="    ") for line in lines)
        call.__doc__ = f"{inspect.getdoc(method)}\n\n{helps}"
        vars(call)["__signature__"] = signature
        return call

    def _parameters(self) -> list[inspect.Parameter]:
        of_class, parameters = inspect.signature(self._kind).parameters, []
        for field in declared_in(self._kind):
            parameter, annotation = of_class[field.name], field.annotation
            if isinstance(annotation, ForwardRef):
                annotation = annotation.__forward_arg__
            if not self._positional:
                parameter = parameter.replace(kind=parameter.KEYWORD_ONLY)
            parameters.append(parameter.replace(annotation=annotation))
        return parameters
