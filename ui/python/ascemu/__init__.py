"""Runs Ascend C operators and kernels on NumPy arrays and CPU tensors, with no card."""

from ._arguments import Empty, Workspace
from ._calls import Kernel, Operator
from ._installation import toolkit
from ._machine import Machine
from ._results import ArgumentError, CompileError, Error, Finding, KernelError, Result, Site

__all__ = [
    "ArgumentError",
    "CompileError",
    "Empty",
    "Error",
    "Finding",
    "Kernel",
    "KernelError",
    "Machine",
    "Operator",
    "Result",
    "Site",
    "Workspace",
    "toolkit",
]
