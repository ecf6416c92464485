"""Eight int32 values in one SIMD register, for compiled code.

Numba widens small integers and guards against aliasing, so it does not vectorise loops as short
as a row of the search. These are LLVM's portable vector operations, which any CPU can run.
Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8

_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_INT, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="kikiwake.Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: Any) -> None:
        super().__init__(manager, lanes_type, _VECTOR)  # type: ignore[no-untyped-call]


_lanes = _LanesType()
_array = types.CPointer(types.int32)


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Turn `emit(builder, *values)` into a function that compiled code can call."""

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return emit(builder, *values)

        by_argument_count: list[Callable[..., Any]] = [
            lambda typing, a: (signature, generate),
            lambda typing, a, b: (signature, generate),
            lambda typing, a, b, c: (signature, generate),
        ]
        operation: Callable[..., Any] = intrinsic(by_argument_count[len(signature.args) - 1])
        return operation

    return decorate


def _address(builder: Any, data: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(_VECTOR, order))


def _pick(builder: Any, comparison: str, left: Any, right: Any) -> Any:
    return builder.select(builder.icmp_signed(comparison, left, right), left, right)


@_operation(_lanes(_array, types.intp))
def load(builder: Any, data: Any, offset: Any) -> Any:
    return builder.load(_address(builder, data, offset), align=4)


@_operation(types.none(_array, types.intp, _lanes))
def store(builder: Any, data: Any, offset: Any, vector: Any) -> Any:
    builder.store(vector, _address(builder, data, offset), align=4)
    return cgutils.get_null_value(cgutils.voidptr_t)


@_operation(_lanes(types.int32))
def spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ir.Constant(_VECTOR, None), value, _INT(0))
    return _shuffle(builder, first, [0] * LANES)


@_operation(_lanes(_lanes))
def spread_last(builder: Any, vector: Any) -> Any:
    return _shuffle(builder, vector, [LANES - 1] * LANES)


@_operation(_lanes(_lanes, _lanes))
def add(builder: Any, left: Any, right: Any) -> Any:
    return builder.add(left, right)


@_operation(_lanes(_lanes, _lanes))
def minimum(builder: Any, left: Any, right: Any) -> Any:
    return _pick(builder, "<", left, right)


@_operation(_lanes(_lanes, _lanes))
def maximum(builder: Any, left: Any, right: Any) -> Any:
    return _pick(builder, ">", left, right)


@_operation(_lanes(_lanes, _lanes))
def shift_in(builder: Any, before: Any, vector: Any) -> Any:
    """`vector` moved up one lane, with the last lane of `before` coming in."""
    order = ir.Constant(_VECTOR, list(range(LANES - 1, 2 * LANES - 1)))
    return builder.shuffle_vector(before, vector, order)


@_operation(_lanes(_lanes))
def running_minimum(builder: Any, vector: Any) -> Any:
    # Shuffles within a half of the register are the quick ones, so the halves go first.
    for order in ([0, 0, 1, 2, 4, 4, 5, 6], [0, 1, 0, 1, 4, 5, 4, 5], [0, 1, 2, 3, 3, 3, 3, 3]):
        vector = _pick(builder, "<", vector, _shuffle(builder, vector, order))
    return vector


@_operation(types.int32(_lanes))
def smallest(builder: Any, vector: Any) -> Any:
    for step in (4, 2, 1):
        other = _shuffle(builder, vector, [lane ^ step for lane in range(LANES)])
        vector = _pick(builder, "<", vector, other)
    return builder.extract_element(vector, _INT(0))


def _prefetch(typing: Any, pointer: Any) -> Any:
    """Start to bring what a pointer points to into the CPU's cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.bitcast(values[0], cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        for_reading, keep_close, is_data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, for_reading, keep_close, is_data])
        return context.get_dummy_value()

    return types.none(pointer), generate


prefetch: Callable[..., None] = intrinsic(_prefetch)
