"""Running totals along an axis, which may be left out only for a vector."""

from __future__ import annotations

from typing import Any

from . import _core
from ._axes import checked_axis, with_extent
from ._core import Op
from ._dtypes import SUM_DTYPES
from ._libraries import library_of
from ._operators import builtin, text


def _scan(x: Any, axis: int | None, op: Op | None, dtype: Any, initial: Any, include_initial: bool,
          *, widens: bool = False, map: Op | None = None, is_identity: bool = False) -> Any:
    library = library_of(x)
    items = library.tensor(x)
    shape = items.shape
    if not shape:
        items, shape = items.reshape((1,)), (1,)
    if axis is None and len(shape) > 1:
        raise ValueError(f"an array of dimension {len(shape)} needs an axis")
    axis = checked_axis(axis or 0, shape)
    if widens and dtype is None:
        dtype = SUM_DTYPES.get(items.dtype)
    length = shape[axis]
    if include_initial:
        shape = with_extent(shape, axis, length + 1)
    result, output = library.empty(x, shape, dtype)
    where = library.execution(x, 0)
    start = None if initial is None else library.value_bytes(initial, result, output)
    if include_initial:
        if start is None:
            raise ValueError("include_initial needs an initial value")
        _core.fill(where, output.narrow(axis, 0, 1), start)
        output = output.narrow(axis, 1, length)
    # An identity is only shown: 0 + -0.0 would lose its sign, and 1 * (inf + 0j) would gain a NaN.
    _core.inclusive_scan(where, (items,), map, axis, output, op, None if is_identity else start)
    return library.result(x, result)


def scan(x: Any, op: str, /, *, axis: int | None = None, initial: Any = None, dtype: Any = None,
         include_initial: bool = False, map: str | None = None) -> Any:
    """Each item combined with all before it by `op`, an associative operator over `a` and `b`.

    `map`, over `a`, is applied to each item first. The result has `dtype`, or else that of `x`.
    """
    return _scan(x, axis, text(op), dtype, initial, include_initial,
                 map=None if map is None else text(map))


def cumulative_sum(x: Any, /, *, axis: int | None = None, dtype: Any = None,
                   include_initial: bool = False) -> Any:
    """Running sums, in the type that sum() would have. `include_initial` puts a 0 first."""
    return _scan(x, axis, None, dtype, 0 if include_initial else None, include_initial, widens=True,
                 is_identity=True)


def cumulative_prod(x: Any, /, *, axis: int | None = None, dtype: Any = None,
                    include_initial: bool = False) -> Any:
    """Running products, in the type that sum() would have. `include_initial` puts a 1 first."""
    return _scan(x, axis, builtin("multiplies"), dtype, 1 if include_initial else None,
                 include_initial, widens=True, is_identity=True)
