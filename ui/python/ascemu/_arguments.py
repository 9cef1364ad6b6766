"""Describes Python's values to the library, as ui/python/callable.h has them, and makes arrays for results."""

import contextlib
import ctypes
import functools
import json
import math
import operator
import sys
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy

from ._results import ArgumentError, Array


@dataclass(frozen=True)
class Empty:
    """An output that starts uninitialised, so that a part which the kernel leaves out is noticed."""

    shape: int | tuple[int, ...]
    dtype: object


@dataclass(frozen=True)
class Workspace:
    """A lone kernel's workspace, of so many bytes besides the system's part."""

    size: int


@functools.cache
def _type_name(dtype: object) -> str:
    name = numpy.dtype(dtype).name if isinstance(dtype, type) else str(dtype).removeprefix("torch.")
    return name.removesuffix("fnu") if name.startswith("float8_e8m0") else name.replace(" ", "")


def _is_tensor(value: object) -> bool:
    return hasattr(value, "shape") and not isinstance(value, numpy.generic)


def _address(array: Array) -> int:
    return int(array.__array_interface__["data"][0])


def _size(value: object, name: str) -> int:
    if not isinstance(value, SupportsIndex) or not 0 <= operator.index(value) < 1 << 62:
        raise ArgumentError(f"{name} has the size {value!r}")
    return operator.index(value)


def _text(value: object, name: str) -> str:
    if isinstance(value, list | tuple):
        return f"[{','.join(_text(element, name) for element in value)}]"
    if isinstance(value, bool | numpy.bool_):
        return str(value).lower()
    if isinstance(value, int | float | numpy.integer) or (isinstance(value, str) and "\0" not in value):
        return str(value)
    if isinstance(value, numpy.floating):
        return str(float(value))
    raise ArgumentError(f"{name} is {value!r:.40}, a {type(value).__name__}, which cannot be passed")


class Arguments:
    """Those of one call."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.memories: list[int] = []
        self.outputs: dict[str, Array] = {}
        self.failure: BaseException | None = None
        self._torch: Any = None
        # Each writable array by its name, and each that was packed by its id, with the array that the library sees.
        self._writable: dict[str, tuple[Array, Array]] = {}
        self._packed: dict[int, tuple[Array, Array]] = {}
        self._written: set[int] = set()

    def add(self, name: str, value: object, label: str) -> None:
        """`name` is empty for an argument by position."""
        torch = sys.modules.get("torch")
        memory = 0
        if isinstance(value, numpy.ndarray):
            kind, text, memory = self._array(value, label)
        elif torch is not None and isinstance(value, torch.Tensor):
            self._torch = torch
            kind, text, memory = self._tensor(value, label)
        elif isinstance(value, list | tuple) and any(_is_tensor(it) for it in value):
            if not name:
                raise ArgumentError(f"{label} is a list of tensors, which only an operator takes")
            for index, element in enumerate(value):
                self.add(name, element, f"{label}[{index}]")
            return
        elif isinstance(value, Empty):
            shape = value.shape if isinstance(value.shape, tuple | list) else (value.shape,)
            kind, text = "e", " ".join(["0", _type_name(value.dtype), *(str(_size(size, label)) for size in shape)])
        elif isinstance(value, Workspace):
            kind, text = "s", str(_size(value.size, label))
        elif isinstance(value, bytes):
            kind, text, memory = "b", str(len(value)), ctypes.cast(ctypes.c_char_p(value), ctypes.c_void_p).value or 0
        elif isinstance(value, dict):
            kind, text = "j", json.dumps(value, default=lambda it: it.tolist() if hasattr(it, "tolist") else repr(it))
        else:
            kind, text = ("n", "") if value is None else ("v", _text(value, label))
        self.words += (name, kind, text)
        self.memories.append(memory)

    def _array(self, array: Array, label: str) -> tuple[str, str, int]:
        packed, flags = array, array.flags
        if not flags.c_contiguous or not array.dtype.isnative:
            fresh = array, array.astype(array.dtype.newbyteorder("="), order="C")
            packed = self._packed.setdefault(id(array), fresh)[1]
        if flags.writeable:
            self._writable[label] = array, packed
        text = f"{packed.nbytes} {_type_name(packed.dtype)} {' '.join(map(str, packed.shape))}"
        return "w" if flags.writeable else "r", text, _address(packed)

    def _tensor(self, tensor: Array, label: str) -> tuple[str, str, int]:
        if not tensor.is_cpu or tensor.layout != self._torch.strided:
            raise ArgumentError(
                f"{label} must be a dense tensor on the CPU, not a {tensor.layout} one on {tensor.device}"
            )
        packed = tensor
        if not tensor.is_contiguous() or tensor.is_conj() or tensor.is_neg():
            fresh = tensor, tensor.detach().resolve_conj().resolve_neg().contiguous()
            packed = self._packed.setdefault(id(tensor), fresh)[1]
        is_expanded = packed is not tensor and 0 in tensor.stride()
        if not is_expanded:
            self._writable[label] = tensor, packed
        text = f"{packed.nbytes} {_type_name(packed.dtype)} {' '.join(map(str, packed.shape))}"
        return "r" if is_expanded else "w", text, packed.data_ptr()

    def _new(self, size: int, type_name: str, shape: tuple[int, ...]) -> Array:
        """Of bytes, if the type is packed or unknown here."""
        if self._torch is not None:
            dtype = getattr(self._torch, type_name, None)
            if dtype is not None and dtype.itemsize * math.prod(shape) == size:
                return self._torch.empty(shape, dtype=dtype, device="cpu")
            return self._torch.empty(size, dtype=self._torch.uint8, device="cpu")
        with contextlib.suppress(TypeError):
            if numpy.dtype(type_name).itemsize * math.prod(shape) == size:
                return numpy.empty(shape, type_name)
        return numpy.empty(size, numpy.uint8)

    def make_result(self, encoded_name: bytes, tensor: bytes) -> int:
        """The library calls this, so an exception must wait until it has returned."""
        try:
            name = encoded_name.decode()
            size, type_name, *sizes = tensor.decode().split()
            shape = tuple(map(int, sizes))
            result, packed = self._writable.get(name, (None, None))
            if result is None or tuple(result.shape) != shape:
                result = packed = self._new(int(size), type_name, shape)
            self._written.add(id(result))
            if name.endswith("]"):
                self.outputs.setdefault(name.partition("[")[0], []).append(result)
            else:
                self.outputs[name] = result
            return _address(packed) if isinstance(packed, numpy.ndarray) else int(packed.data_ptr())
        except BaseException as error:
            self.failure = error
            return 0

    def unpack(self, only_results: bool) -> None:
        """Copies back into the arrays that had to be packed."""
        for original, packed in self._writable.values():
            if original is not packed and (not only_results or id(original) in self._written):
                target = original if isinstance(original, numpy.ndarray) else original.detach()
                target[...] = packed
