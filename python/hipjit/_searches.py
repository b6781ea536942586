"""Finding items. A function whose result's length depends on the data waits for the device."""

from __future__ import annotations

from typing import Any, Literal, TypeVar

from . import _core
from ._dtypes import equality_of_fields, is_structured
from ._libraries import library_of, tensors_of
from ._operators import order
from ._reductions import is_nonzero

Array = TypeVar("Array")


def unique_values(x: Array, /) -> Array:
    """The distinct items of `x`, sorted. Each NaN is distinct."""
    library = library_of(x)
    items = library.tensor(x)
    where = library.execution(x, items.size)
    _, flat = library.empty(x, (items.size,))
    _core.transform(where, (items,), None, flat.reshape(items.shape))
    _core.sort(where, flat, 0, flat, None, order(x))
    equal = equality_of_fields(x.dtype) if is_structured(x) else None  # type: ignore[attr-defined]
    _, count = library.empty(x, (), "int64")
    _core.unique(where, flat, None, count, equal)
    result, output = library.empty(x, (_core.read_count(where, count),))
    _core.unique(where, flat, output, count, equal)
    return library.result(x, result)  # type: ignore[no-any-return]


def nonzero(x: Any, /) -> tuple[Any, ...]:
    """The int64 coordinates of the items that are not zero: an array for each axis."""
    library = library_of(x)
    flags = library.tensor(x)
    rank = len(flags.shape)
    if rank == 0:
        raise ValueError("nonzero needs an array with at least one axis")
    where = library.execution(x, 0)
    _, count = library.empty(x, (), "int64")
    _core.reduce(where, (flags,), is_nonzero(), tuple(range(rank)), count, None, None)
    result, output = library.empty(x, (_core.read_count(where, count), rank), "int64")
    _core.nonzero(where, flags, output, count)
    coordinates = library.result(x, result)
    return tuple(coordinates[:, axis] for axis in range(rank))


def searchsorted(x1: Any, x2: Any, /, *, side: Literal["left", "right"] = "left",
                 sorter: Any = None, less: str | None = None) -> Any:
    """The int64 index at which each item of `x2` would be inserted into the sorted vector `x1`.

    If `x1` is not sorted, `sorter` has the indices that sort it. Their values are not checked.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    library = library_of(x1)
    keys, values = tensors_of((x1, x2))
    where = library.execution(x1, 0)
    if sorter is not None:
        unsorted, indices = tensors_of((x1, sorter))
        if indices.shape != unsorted.shape:
            raise ValueError(f"sorter has shape {indices.shape}, but needs {unsorted.shape}")
        _, keys = library.empty(x1, unsorted.shape)
        _core.gather(where, unsorted, 0, indices, keys)
    result, output = library.empty(x1, values.shape, "int64")
    find = _core.lower_bound if side == "left" else _core.upper_bound
    find(where, keys, values, output, order(x1, False, less))
    return library.result(x1, result)
