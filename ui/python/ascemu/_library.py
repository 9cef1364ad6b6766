"""The calls of ui/python/binding.h and of ascemu.h."""

import ctypes
import functools
import os
from collections.abc import Iterable
from ctypes import c_char_p, c_double, c_int, c_int64, c_void_p

# NumPy loads the C++ library of its own environment, which may be newer than the system's and must come first.
import numpy  # noqa: F401

from ._installation import prefix
from ._results import ArgumentError, CompileError, Error

MakeResult = ctypes.CFUNCTYPE(c_void_p, c_char_p, c_char_p)


class Call(ctypes.Structure):
    _fields_ = (
        ("words", c_char_p),
        ("memories", c_char_p),
        ("arguments", c_int64),
        ("blocks", c_int64),
        ("make_result", MakeResult),
        ("file", c_char_p),
        ("line", c_int64),
        ("launched_blocks", c_int64),
        ("instructions", c_int64),
        ("estimated_us", c_double),
    )


_SIGNATURES = {
    "aclGetRecentErrMsg": (c_char_p,),
    "aclrtGetSocName": (c_char_p,),
    "ascemu_build_library": (c_int, c_char_p, c_void_p),
    "ascemu_call": (c_int, c_void_p, c_void_p, c_void_p),
    "ascemu_close": (c_int, c_void_p),
    "ascemu_describe": (c_char_p, c_void_p),
    "ascemu_failures": (c_int64, c_void_p),
    "ascemu_load_kernel": (c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_void_p, c_char_p, c_void_p),
    "ascemu_load_operator": (c_int, c_void_p, c_char_p, c_char_p, c_char_p, c_void_p),
    "ascemu_open": (c_void_p, c_char_p),
    "ascemu_record": (c_int, c_void_p, c_char_p),
    "ascemu_take_findings": (c_char_p, c_void_p),
}


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(prefix() / "lib/libascemu_op.so"))
    for name, (result, *parameters) in _SIGNATURES.items():
        function = getattr(loaded, name)
        function.restype, function.argtypes = result, parameters
    return loaded


def last_message() -> str:
    return os.fsdecode(library().aclGetRecentErrMsg() or b"").rstrip()


def check(outcome: int) -> None:
    if outcome != 0:
        raise (ArgumentError, CompileError, Error)[outcome - 1](last_message())


def words(texts: Iterable[str | os.PathLike[str]]) -> bytes:
    if isinstance(texts, str):
        raise ArgumentError(f"flags must be a list of words, not the one string {texts!r}")
    return b"".join(os.fsencode(text) + b"\0" for text in texts if text)


def build_library(arguments: Iterable[str | os.PathLike[str]]) -> str:
    path = c_char_p()
    check(library().ascemu_build_library(words(arguments), ctypes.byref(path)))
    return os.fsdecode(path.value or b"")
