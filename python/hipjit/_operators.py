"""Operators, each made once."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from ._core import Op
from ._dtypes import is_structured, order_by_fields

builtin = lru_cache(maxsize=None)(Op.builtin)


@lru_cache(maxsize=1024)
def text(source: str) -> Op:
    if not isinstance(source, str):
        raise TypeError(f"an operator is C++ text such as 'a + b', not {type(source).__name__}")
    if "\0" in source:
        raise ValueError("embedded null character")
    return Op.text(source)


def order(array: Any, descending: bool = False, less: str | None = None) -> Op | None:
    """The comparator for this array's items; None is the ascending one."""
    if less is not None:
        return Op.reversed(text(less)) if descending else text(less)
    if is_structured(array):
        return order_by_fields(array.dtype, descending)
    return builtin("greater") if descending else None
