"""Compiles the device against the PyTorch that is installed, and loads it."""

import atexit
import ctypes
import os
import sysconfig
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import torch
from ascemu._library import build_library

FOLDER = Path(__file__).resolve().parent
_TORCH = Path(torch.__file__).parent


def load() -> None:
    # conda-forge keeps PyTorch's headers with those of the environment.
    python = Path(sysconfig.get_path("include"))
    headers = [Path(sysconfig.get_path("data")) / "include", python.parent, python]
    library = build_library(
        [
            FOLDER / "backend/backend.cpp",
            "-std=c++20",
            "-O1",
            "-g0",
            "-w",
            f"-D_GLIBCXX_USE_CXX11_ABI={torch.compiled_with_cxx11_abi():d}",
            f"-I{FOLDER / 'include'}",
            # Spelt so that the driver does not search these headers for kernels.
            f"--include-directory={_TORCH / 'include'}",
            *(f"--include-directory-after={folder}" for folder in headers),
            _TORCH / "lib/libtorch_cpu.so",
            _TORCH / "lib/libc10.so",
        ]
    )
    # Extensions that link only with torch_npu find PyTorch through it.
    ctypes.CDLL(library, os.RTLD_GLOBAL)
    torch.ops.ascemu.locate_calls([f"{_TORCH}/", f"{Path(__file__).parent}/"])
    atexit.register(torch.ops.ascemu.locate_calls, [])


def lacking(module: str) -> Callable[[str], NoReturn]:
    """A module's __getattr__."""

    def refuse(name: str) -> NoReturn:
        raise AttributeError(f"ascemu's stand-in for torch_npu does not have {module}.{name}")

    return refuse
