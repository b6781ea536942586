"""Reductions along any axes. `axis` is one axis, several, or None for all."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import Any, Union

from . import _core
from ._axes import checked_axes, reduced_shape
from ._core import Op, Tensor
from ._dtypes import SUM_DTYPES
from ._libraries import library_of
from ._operators import builtin, order, text

Axis = Union[int, Sequence[int], None]


def _require_items(tensor: Tensor, axes: Sequence[int], what: str) -> None:
    if tensor.size == 0 and builtins.any(tensor.shape[axis] == 0 for axis in axes):
        raise ValueError(f"{what} has no result for an axis without items")


def _fold(x: Any, axis: Axis, keepdims: bool, op: Op | None, dtype: Any, *, widens: bool = False,
          map: Op | None = None, initial: Any = None, needs_items: bool = False) -> Any:
    library = library_of(x)
    items = library.tensor(x)
    shape = items.shape
    axes = checked_axes(axis, shape)
    if needs_items:
        _require_items(items, axes, "a reduction without an initial value")
    if widens and dtype is None:
        dtype = SUM_DTYPES.get(items.dtype)
    result, output = library.empty(x, reduced_shape(shape, axes, keepdims), dtype)
    start = None if initial is None else library.value_bytes(initial, result, output)
    _core.reduce(library.execution(x, 0), (items,), map, axes, output, op, start)
    return library.result(x, result)


def reduce(x: Any, op: str, /, *, axis: Axis = None, initial: Any = None, dtype: Any = None,
           keepdims: bool = False, map: str | None = None) -> Any:
    """Combines items with `op`, an associative operator over `a` and `b` such as "max(a, b)".

    `map`, over `a`, is applied to each item first. The result has `dtype`, or else that of `x`.
    """
    return _fold(x, axis, keepdims, text(op), dtype, map=None if map is None else text(map),
                 initial=initial, needs_items=initial is None)


def sum(x: Any, /, *, axis: Axis = None, dtype: Any = None, keepdims: bool = False) -> Any:
    """The sum. Narrow integers are summed as int64 or uint64, unless `dtype` says otherwise."""
    return _fold(x, axis, keepdims, None, dtype, widens=True)


def prod(x: Any, /, *, axis: Axis = None, dtype: Any = None, keepdims: bool = False) -> Any:
    """The product, in the type that sum() would have."""
    return _fold(x, axis, keepdims, builtin("multiplies"), dtype, widens=True)


def is_nonzero() -> Op:
    return text("a != 0")


def count_nonzero(x: Any, /, *, axis: Axis = None, keepdims: bool = False) -> Any:
    """How many items are not zero, as int64."""
    return _fold(x, axis, keepdims, None, "int64", map=is_nonzero())


def any(x: Any, /, *, axis: Axis = None, keepdims: bool = False) -> Any:
    """Whether any item is not zero."""
    return _fold(x, axis, keepdims, builtin("logical_or"), "bool", map=is_nonzero())


def all(x: Any, /, *, axis: Axis = None, keepdims: bool = False) -> Any:
    """Whether no item is zero."""
    return _fold(x, axis, keepdims, builtin("logical_and"), "bool", map=is_nonzero())


def _extreme(find: Callable[..., None], x: Any, axis: Axis, keepdims: bool, less: str | None,
             wants_index: bool) -> Any:
    library = library_of(x)
    items = library.tensor(x)
    axes = checked_axes(axis, items.shape)
    _require_items(items, axes, "a minimum or maximum")
    shape = reduced_shape(items.shape, axes, keepdims)
    result, output = library.empty(x, shape, "int64" if wants_index else None)
    outputs = (None, output) if wants_index else (output, None)
    find(library.execution(x, 0), items, axes, *outputs, order(x, False, less))
    return library.result(x, result)


def min(x: Any, /, *, axis: Axis = None, keepdims: bool = False, less: str | None = None) -> Any:
    """The least item, or a NaN if there is one."""
    return _extreme(_core.argmin, x, axis, keepdims, less, False)


def max(x: Any, /, *, axis: Axis = None, keepdims: bool = False, less: str | None = None) -> Any:
    """The greatest item, or a NaN if there is one."""
    return _extreme(_core.argmax, x, axis, keepdims, less, False)


def argmin(x: Any, /, *, axis: int | None = None, keepdims: bool = False,
           less: str | None = None) -> Any:
    """The int64 index of the first least item; without `axis`, in the flattened array."""
    return _extreme(_core.argmin, x, axis, keepdims, less, True)


def argmax(x: Any, /, *, axis: int | None = None, keepdims: bool = False,
           less: str | None = None) -> Any:
    """The int64 index of the first greatest item; without `axis`, in the flattened array."""
    return _extreme(_core.argmax, x, axis, keepdims, less, True)
