"""Plain pointers, for compiled code. Nothing here checks bounds.

Numba passes an array as seven values and tests every index for being negative. With pointers in
their place, the kernels run faster and compile in less than half the time. A pointer is indexed as
an array is, so the kernels' annotations name the arrays that their pointers come from.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import types
from numba.extending import intrinsic

_Value = TypeVar("_Value")


def _pointer_type(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        if kind.layout != "C":
            raise TypeError("A kernel takes only contiguous arrays.")
        return types.CPointer(kind.dtype)
    if isinstance(kind, types.BaseNamedTuple):
        members = [_pointer_type(member) for member in cast(Any, kind)]
        return types.BaseTuple.from_types(members, cast(Any, kind).instance_class)
    return kind


def _pointer_value(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        is_empty = builder.icmp_signed("==", array.nitems, array.nitems.type(0))
        return builder.select(is_empty, array.data.type(None), array.data)
    if isinstance(kind, types.BaseNamedTuple):
        members = [
            _pointer_value(context, builder, member, builder.extract_value(value, place))
            for place, member in enumerate(cast(Any, kind))
        ]
        return context.make_tuple(builder, _pointer_type(kind), members)
    return value


@intrinsic
def _pointers(typing: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _pointer_value(context, builder, kind, values[0])

    return _pointer_type(kind)(kind), generate


@intrinsic
def _skip(typing: Any, pointer: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return pointer(pointer, types.intp), generate


@intrinsic
def _record(typing: Any, pointer: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.gep(values[0], [values[1]])

    return pointer.dtype(pointer, types.intp), generate


@intrinsic
def _is_given(typing: Any, pointer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.icmp_unsigned("!=", values[0], values[0].type(None))

    return types.boolean(pointer), generate


# The pointer to a contiguous array's data, or a named tuple with a pointer for each of its arrays.
pointers: Callable[[_Value], _Value] = cast(Any, _pointers)
# `skip(array, count)` stands for `array[count:]`.
skip: Callable[[_Value, int], _Value] = cast(Any, _skip)
# `record(array, number)` stands for `array[number]` in an array of records.
record: Callable[[Any, int], Any] = cast(Any, _record)
# Whether the array had any items. An optional argument is left out by giving an empty array.
is_given: Callable[[Any], bool] = cast(Any, _is_given)
