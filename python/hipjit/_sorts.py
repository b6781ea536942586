"""Sorting along an axis. Every sort is stable, and NaNs sort as greater than all numbers."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Any, TypeVar

from . import _core
from ._axes import checked_axis, with_extent
from ._libraries import library_of, tensors_of
from ._operators import builtin, order

Array = TypeVar("Array")


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True,
         less: str | None = None) -> Array:
    """A sorted copy of `x`. `less` is a comparator over `a` and `b`, such as "a * a < b * b".

    Complex numbers have NumPy's order, and structured items compare field by field.
    """
    library = library_of(x)
    keys = library.tensor(x)
    shape = keys.shape
    result, output = library.empty(x, shape)
    _core.sort(library.execution(x, keys.size), keys, checked_axis(axis, shape), output, None,
               order(x, descending, less))
    return library.result(x, result)  # type: ignore[no-any-return]


def argsort(x: Any, /, *, axis: int = -1, descending: bool = False, stable: bool = True,
            less: str | None = None) -> Any:
    """The int64 indices that would sort `x` as sort() does."""
    library = library_of(x)
    keys = library.tensor(x)
    shape = keys.shape
    result, output = library.empty(x, shape, "int64")
    _core.sort(library.execution(x, keys.size), keys, checked_axis(axis, shape), None, output,
               order(x, descending, less))
    return library.result(x, result)


def lexsort(keys: Sequence[Any], /, *, axis: int = -1) -> Any:
    """The int64 indices that sort by several arrays of one shape. As in NumPy, the last decides."""
    arrays = list(keys)[::-1]
    if not arrays:
        raise TypeError("lexsort needs at least one key")
    tensors = tensors_of(arrays)
    library, shape = library_of(arrays[0]), tensors[0].shape
    result, output = library.empty(arrays[0], shape, "int64")
    _core.argsort_by_keys(library.execution(arrays[0], output.size), tensors,
                          checked_axis(axis, shape), output)
    return library.result(arrays[0], result)


def top_k(x: Array, k: int, /, *, axis: int = -1, largest: bool = True,
          less: str | None = None) -> tuple[Array, Any]:
    """The `k` largest or smallest items along an axis, in order, and their int64 indices."""
    library = library_of(x)
    keys = library.tensor(x)
    shape = keys.shape
    axis, k = checked_axis(axis, shape), index(k)
    if not 0 <= k <= shape[axis]:
        raise ValueError(f"k is {k}, but axis {axis} has {shape[axis]} items")
    shape = with_extent(shape, axis, k)
    values, values_out = library.empty(x, shape)
    indices, indices_out = library.empty(x, shape, "int64")
    _core.top_k(library.execution(x, keys.size), keys, axis, k, values_out, indices_out,
                order(x, largest, less) or builtin("less"))
    return library.result(x, values), library.result(x, indices)
