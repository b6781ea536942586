"""Checks axes, and works out the shapes of results."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index

Shape = tuple[int, ...]


class AxisError(ValueError, IndexError):
    """An array has no such axis. Like NumPy's, it is both a ValueError and an IndexError."""


def checked_axis(axis: int, shape: Shape) -> int:
    """`axis`, counted from the front."""
    axis = index(axis)
    if not -len(shape) <= axis < len(shape):
        raise AxisError(f"axis {axis} is out of bounds for an array of dimension {len(shape)}")
    return axis % len(shape)


def checked_axes(axis: int | Sequence[int] | None, shape: Shape) -> Sequence[int]:
    """The axes that a reduction's `axis` names: None is all of them."""
    if axis is None:
        return tuple(range(len(shape)))
    if not isinstance(axis, (tuple, list)):
        return (checked_axis(axis, shape),)  # type: ignore[arg-type]
    return [checked_axis(each, shape) for each in axis]


def reduced_shape(shape: Shape, axes: Sequence[int], keepdims: bool) -> Shape:
    if keepdims:
        return tuple([1 if axis in axes else extent for axis, extent in enumerate(shape)])
    return tuple([extent for axis, extent in enumerate(shape) if axis not in axes])


def with_extent(shape: Shape, axis: int, extent: int) -> Shape:
    return (*shape[:axis], extent, *shape[axis + 1:])


def broadcast_shape(shapes: Sequence[Shape]) -> Shape:
    """The shape of all together. The C interface refuses those that do not fit it."""
    rank = max(map(len, shapes))
    padded = [(1,) * (rank - len(shape)) + shape for shape in shapes]
    return tuple(next((extent for extent in each if extent != 1), 1) for each in zip(*padded))
