"""How to read an array of each library, make a new one, and find the stream that it works on.

No library is imported here: one of its arrays is in hand, so it is loaded already.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from . import _core
from ._axes import Shape
from ._core import Execution, Tensor
from ._dtypes import alignment_of, type_of, value_bytes

_WAITING = Execution()

# Scratch memory for fewer items comes from hipjit's pool, which costs no call into Python.
_LEAST_ITEMS_FOR_LIBRARY_SCRATCH = 1 << 22

_DLPACK_CPU = 1
_DLPACK_VENDORS = {2: "nvidia", 13: "nvidia", 10: "amd"}
_DLPACK_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}


class Library:
    """Any library that has DLPack. Results lie in hipjit's memory, and calls wait for them."""

    def tensor(self, array: Any) -> Tensor:
        """A view of the array, which is ready on the stream of execution()."""
        try:
            capsule = array.__dlpack__(max_version=(1, 0))
        except TypeError:  # The library predates DLPack 1.0.
            capsule = array.__dlpack__()
        return Tensor.from_dlpack(capsule)

    def needs_copy(self, array: Any) -> bool:
        """Whether its memory cannot be read as it is, so that tensor() is a view of a copy."""
        return False

    def execution(self, array: Any, items: int) -> Execution:
        return _WAITING

    def empty(self, like: Any, shape: Shape, dtype: Any = None) -> tuple[Any, Tensor]:
        """A new array on the device of `like`, by default of its type, and a view of it."""
        name = self.tensor(like).dtype if dtype is None else _dtype_name(dtype)
        kind = name.rstrip("0123456789")
        if kind not in _DLPACK_CODES:
            raise TypeError(f"cannot make an array of {name}")
        where, number = map(int, like.__dlpack_device__())
        device = f"{_DLPACK_VENDORS[where]}:{number}" if where in _DLPACK_VENDORS else "cpu"
        array = _core.allocate(shape, _DLPACK_CODES[kind], 8 * _core.Type.named(name).size, device,
                               (where if where in _DLPACK_VENDORS else _DLPACK_CPU, number))
        return array, Library.tensor(self, array)

    def result(self, like: Any, array: Any) -> Any:
        """What empty() made, now written, as the kind of array that `like` is."""
        if hasattr(like, "__array_namespace__"):
            return like.__array_namespace__().from_dlpack(array)
        return array

    def value_bytes(self, value: Any, array: Any, tensor: Tensor) -> bytes:
        return value_bytes(value, tensor.dtype)


class NumPy(Library):
    """Read through the array interface where DLPack has no way to describe an array."""

    interface = "__array_interface__"

    def __init__(self, module: Any) -> None:
        self.module = module

    def tensor(self, array: Any) -> Tensor:
        dtype = array.dtype
        if dtype.names is None and array.flags.aligned:
            try:
                return Tensor.from_dlpack(array.__dlpack__(max_version=(1, 0)))
            except (BufferError, TypeError):
                pass
        return self._described(array)

    def needs_copy(self, array: Any) -> bool:
        dtype = array.dtype
        address = getattr(array, self.interface)["data"][0]
        # A view of one field of a packed array steps by part of an item.
        steps = [step for step, extent in zip(array.strides, array.shape) if extent > 1]
        return bool(not dtype.isnative or address % alignment_of(dtype)
                    or any(step % type_of(dtype).size for step in steps))

    def _described(self, array: Any) -> Tensor:
        if self.needs_copy(array):
            array = array.astype(array.dtype.newbyteorder("="))
        item = type_of(array.dtype)
        address, read_only = getattr(array, self.interface)["data"]
        strides = [step // item.size for step in array.strides]
        return Tensor.from_address(address, item, array.shape, strides, read_only, array)

    def empty(self, like: Any, shape: Shape, dtype: Any = None) -> tuple[Any, Tensor]:
        dtype = like.dtype if dtype is None else self.module.dtype(dtype)
        array = self.module.empty(shape, dtype if dtype.isnative else dtype.newbyteorder("="))
        return array, self.tensor(array)

    def result(self, like: Any, array: Any) -> Any:
        return array

    def value_bytes(self, value: Any, array: Any, tensor: Tensor) -> bytes:
        if array.dtype.names is None:
            return value_bytes(value, tensor.dtype)
        return bytes(sys.modules["numpy"].array(value, array.dtype).tobytes())


class CuPy(NumPy):
    interface = "__cuda_array_interface__"

    def tensor(self, array: Any) -> Tensor:
        return self._described(array)

    def execution(self, array: Any, items: int) -> Execution:
        stream = self.module.cuda.get_current_stream(array.device.id).ptr
        return Execution(stream, _scratch_from(self, array, items))

    def empty(self, like: Any, shape: Shape, dtype: Any = None) -> tuple[Any, Tensor]:
        with like.device:
            return super().empty(like, shape, dtype)


class Torch(Library):
    def __init__(self, module: Any) -> None:
        self.module = module
        # Unlike __dlpack__, this does nothing about streams, and takes a fifth of the time.
        self.to_dlpack = module.utils.dlpack.to_dlpack

    def tensor(self, array: Any) -> Tensor:
        if array.requires_grad and self.module.is_grad_enabled():
            raise ValueError("hipjit computes no gradients: detach() the tensor")
        if self.needs_copy(array):
            array = array.resolve_conj().resolve_neg()
        return Tensor.from_dlpack(self.to_dlpack(array))

    def needs_copy(self, array: Any) -> bool:
        return bool(array.is_conj() or array.is_neg())  # Its memory does not hold its values.

    def execution(self, array: Any, items: int) -> Execution:
        if not array.is_cuda:
            return _WAITING
        stream = self.module._C._cuda_getCurrentRawStream(array.get_device())
        return Execution(stream, _scratch_from(self, array, items))

    def empty(self, like: Any, shape: Shape, dtype: Any = None) -> tuple[Any, Tensor]:
        if dtype is None:
            array = like.new_empty(shape)
        else:
            native = getattr(self.module, dtype) if isinstance(dtype, str) else dtype
            array = like.new_empty(shape, dtype=native)
        return array, Tensor.from_dlpack(self.to_dlpack(array))

    def result(self, like: Any, array: Any) -> Any:
        return array


def _dtype_name(dtype: Any) -> str:
    return str(getattr(dtype, "__name__", dtype)).rpartition(".")[2]


def _scratch_from(library: Library, like: Any, items: int) -> Callable[[int], Tensor] | None:
    if items < _LEAST_ITEMS_FOR_LIBRARY_SCRATCH:
        return None
    return lambda size: library.empty(like, (size,), "uint8")[1]


_KNOWN: dict[str, tuple[str, Callable[[Any], Library]]] = {
    "numpy": ("ndarray", NumPy), "cupy": ("ndarray", CuPy), "torch": ("Tensor", Torch),
}
_by_class: dict[type, Library] = {}


def is_array(value: Any) -> bool:
    return hasattr(type(value), "__dlpack__")


def library_of(array: Any) -> Library:
    kind = type(array)
    if kind not in _by_class:
        if not is_array(array):
            raise TypeError(f"expected an array with __dlpack__, not {kind.__name__}")
        if hasattr(kind, "recordmask"):
            raise TypeError("a masked array's mask would be ignored: pass filled() or compressed()")
        found = Library()
        for name, (array_class, make) in _KNOWN.items():
            if name in sys.modules and issubclass(kind, getattr(sys.modules[name], array_class)):
                found = make(sys.modules[name])
        _by_class[kind] = found
    return _by_class[kind]


def tensors_of(arrays: Any) -> list[Tensor]:
    """Views of arrays that one call reads together. They must share a library, and so a stream."""
    library = library_of(arrays[0])
    for array in arrays[1:]:
        if type(library_of(array)) is not type(library):
            raise TypeError(f"cannot mix {type(arrays[0])} and {type(array)} in one call")
    return [library.tensor(array) for array in arrays]
