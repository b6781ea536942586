"""Item-by-item operators."""

from __future__ import annotations

from typing import Any

from . import _core
from ._axes import broadcast_shape
from ._libraries import library_of, tensors_of
from ._operators import text


def transform(op: str, /, *arrays: Any, dtype: Any = None) -> Any:
    """`op` of one to four arrays, whose items it calls `a`, `b`, `c` and `d`. They are broadcast.

    The result is of `dtype`, which may be left out if all arrays have the same.
    """
    if not arrays:
        raise TypeError("transform needs at least one array")
    inputs = tensors_of(arrays)
    if dtype is None and len({tensor.dtype for tensor in inputs}) > 1:
        raise TypeError("arrays of different types need a dtype for the result")
    first = arrays[0]
    library = library_of(first)
    result, output = library.empty(first, broadcast_shape([each.shape for each in inputs]), dtype)
    _core.transform(library.execution(first, 0), inputs, text(op), output)
    return library.result(first, result)
