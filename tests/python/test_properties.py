"""Holds each function against NumPy, over seeded shapes, axes and strides.

A type and a layout choose the kernels, and a shape mostly does not. So each case has one of the
former, and many of the latter.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pytest

import hipjit
from arrays import LIBRARY, ROUNDS, assert_same, laid_out, native, random_shape, values

LAYOUTS = ("contiguous", "transposed", "sliced", "reversed")
DTYPES = ("float32", "int64", "int8", "float64", "bool", "uint8", "int16", "int32", "complex64")
# With one round, each layout has one type. With more, each has all, and many more shapes.
CASES = [(dtype, layout) for i, dtype in enumerate(DTYPES) for j, layout in enumerate(LAYOUTS)
         if ROUNDS > 1 or i == j]
cases = pytest.mark.parametrize("dtype, layout", CASES)


def samples(dtype: str, layout: str) -> Iterator[tuple[Any, Any, int]]:
    """An array on the host, the same as a view to test, and one of its axes."""
    random = np.random.default_rng([DTYPES.index(dtype), LAYOUTS.index(layout)])
    for turn in range(3 * ROUNDS):
        host = values(random, random_shape(random, 1 + turn % 3), dtype)
        view = laid_out(host, layout)
        for axis in range(-1, host.ndim - 1):
            yield host, view, axis


def stable_order(host: Any, axis: int, descending: bool) -> Any:
    if not descending:
        return np.argsort(host, axis, kind="stable")
    backwards = np.argsort(np.flip(host, axis), axis, kind="stable")
    return np.flip(host.shape[axis] - 1 - backwards, axis)


@cases
def test_sorts(dtype: str, layout: str) -> None:
    descending = layout in ("transposed", "reversed")
    for host, view, axis in samples(dtype, layout):
        order = stable_order(host, axis, descending)
        assert_same(hipjit.argsort(view, axis=axis, descending=descending), order)
        assert_same(hipjit.sort(view, axis=axis, descending=descending),
                    np.take_along_axis(host, order, axis))
        assert_same(view, host)


@cases
def test_top_k(dtype: str, layout: str) -> None:
    for host, view, axis in samples(dtype, layout):
        k = min(host.shape[axis], (5, 50)[host.size % 2])
        order = np.take(stable_order(host, axis, True), range(k), axis)
        found, indices = hipjit.top_k(view, k, axis=axis)
        assert_same(indices, order)
        assert_same(found, np.take_along_axis(host, order, axis))


@cases
def test_sums(dtype: str, layout: str) -> None:
    for host, view, axis in samples(dtype, layout):
        assert_same(hipjit.sum(view, axis=axis), np.sum(host, axis))
        others = tuple(each for each in range(host.ndim) if each != axis % host.ndim)
        assert_same(hipjit.sum(view, axis=others, keepdims=True), host.sum(others, keepdims=True))
        assert_same(hipjit.sum(view), np.sum(host))


@cases
def test_cumulative_sums(dtype: str, layout: str) -> None:
    include_initial = layout == "sliced"
    for host, view, axis in samples(dtype, layout):
        assert_same(hipjit.cumulative_sum(view, axis=axis, include_initial=include_initial),
                    np.cumulative_sum(host, axis=axis, include_initial=include_initial))


@cases
def test_extremes(dtype: str, layout: str) -> None:
    for host, view, axis in samples(dtype, layout):
        assert_same(hipjit.argmax(view, axis=axis), np.argmax(host, axis))
        assert_same(hipjit.argmax(view), np.argmax(host))
        assert_same(hipjit.min(view, axis=axis), np.min(host, axis))


@pytest.mark.parametrize("layout", LAYOUTS[:2])
def test_operands_keep_their_order(layout: str) -> None:
    """The last item that is not zero: associative, but not commutative."""
    for host, view, axis in samples("int32", layout):
        shape = [-1 if each == axis % host.ndim else 1 for each in range(host.ndim)]
        positions = np.where(host != 0, np.arange(host.shape[axis]).reshape(shape), 0)
        expected = np.take_along_axis(host, np.maximum.accumulate(positions, axis), axis)
        assert_same(hipjit.scan(view, "b != 0 ? b : a", axis=axis), expected)
        assert_same(hipjit.reduce(view, "b != 0 ? b : a", axis=axis), np.take(expected, -1, axis))


@cases
def test_selections(dtype: str, layout: str) -> None:
    for host, view, axis in samples(dtype, layout):
        if axis == -1:
            assert_same(hipjit.unique_values(view), np.unique(host))
            for found, expected in zip(hipjit.nonzero(view), np.nonzero(host), strict=True):
                assert_same(found, expected)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_transforms_broadcast(layout: str) -> None:
    for host, view, axis in samples("float32", layout):
        other = np.take(host, [0], axis)
        assert_same(hipjit.transform("a - 2 * b", view, native(other)), host - 2 * other)


@pytest.mark.skipif(LIBRARY != "numpy", reason="broadcast_to differs between libraries")
def test_zero_strides() -> None:
    view = np.broadcast_to(np.array([3, 1, 2], np.float32)[:, None], (2, 3, 40))
    for axis in range(3):
        assert_same(hipjit.sort(view, axis=axis), np.sort(view, axis))
        assert_same(hipjit.sum(view, axis=axis), view.sum(axis))
        assert_same(hipjit.cumulative_sum(view, axis=axis), view.cumsum(axis))


@pytest.mark.parametrize("shape", [(0,), (0, 3), (3, 0), (2, 0, 4)])
def test_empty_shapes(shape: tuple[int, ...]) -> None:
    host = np.zeros(shape, np.float32)
    view = native(host)
    for axis in range(len(shape)):
        assert_same(hipjit.sort(view, axis=axis), host)
        assert_same(hipjit.sum(view, axis=axis), host.sum(axis))
        assert_same(hipjit.prod(view, axis=axis), host.prod(axis))
        assert_same(hipjit.cumulative_sum(view, axis=axis, include_initial=True),
                    np.cumulative_sum(host, axis=axis, include_initial=True))
    assert_same(hipjit.unique_values(view), np.unique(host))
    assert_same(hipjit.nonzero(view)[0], np.nonzero(host)[0])
