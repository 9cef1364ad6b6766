import ctypes
import functools
import os
import struct
import sys
import threading
from collections.abc import Callable, Iterable

from ._arguments import Arguments
from ._library import Call, MakeResult, check, library, words
from ._machine import Machine
from ._results import ArgumentError, KernelError, Result

_this_thread = threading.local()
_make_result = MakeResult(lambda name, tensor: _this_thread.arguments.make_result(name, tensor))


class _Loaded:
    def __init__(self, machine: Machine | None, raises: bool, load: Callable[..., int], *what: object) -> None:
        self.machine = machine or Machine.default()
        self.raises = raises
        self._handle = ctypes.c_void_p()
        with self.machine._lock:
            check(load(self.machine._open_handle(), *what, ctypes.byref(self._handle)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {os.fsdecode(library().ascemu_describe(self._handle))}>"

    def _call(self, blocks: int, by_position: tuple[object, ...], by_name: dict[str, object]) -> Result:
        arguments = _this_thread.arguments = Arguments()
        for index, value in enumerate(by_position):
            arguments.add("", value, f"argument {index + 1}")
        for name, value in by_name.items():
            arguments.add(name, value, name)
        caller = sys._getframe(2)
        count = len(arguments.memories)
        memories = struct.pack(f"{count}P", *arguments.memories)
        text = "\0".join(arguments.words).encode(errors="surrogateescape")
        call = Call(
            text, memories, count, blocks, _make_result, os.fsencode(caller.f_code.co_filename), caller.f_lineno
        )
        machine = self.machine
        with machine._lock:
            machine._untaken += machine._new_findings()
            outcome = library().ascemu_call(machine._handle, self._handle, ctypes.byref(call))
            _this_thread.arguments = None
            check(outcome)
            findings = machine._new_findings()
        if arguments.failure is not None:
            raise arguments.failure
        arguments.unpack(only_results=isinstance(self, Operator))
        estimate = call.estimated_us if call.estimated_us >= 0 else None
        result = Result(arguments.outputs, findings, call.launched_blocks, call.instructions, estimate)
        if findings and self.raises and any(finding.fails for finding in findings):
            raise KernelError(result)
        return result


class Operator(_Loaded):
    """An op_host / op_kernel project. Call it with its inputs, attributes and any outputs, by name."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        op_type: str = "",
        *,
        flags: Iterable[str] = (),
        machine: Machine | None = None,
        raises: bool = True,
    ) -> None:
        super().__init__(
            machine, raises, library().ascemu_load_operator, os.fsencode(folder), op_type.encode(), words(flags)
        )

    def __call__(self, /, **arguments: object) -> Result:
        return self._call(0, (), arguments)


class Kernel(_Loaded):
    """A kernel with no host code. `kernel[blocks](x, y)` launches it, and updates the arrays that it writes."""

    def __init__(
        self,
        file: str | os.PathLike[str],
        name: str = "",
        *,
        tiling_key: int | None = None,
        tiling_struct: str = "",
        flags: Iterable[str] = (),
        machine: Machine | None = None,
        raises: bool = True,
    ) -> None:
        key = None if tiling_key is None else ctypes.byref(ctypes.c_uint64(tiling_key))
        what = os.fsencode(file), name.encode(), words(flags), key, tiling_struct.encode()
        super().__init__(machine, raises, library().ascemu_load_kernel, *what)

    def __getitem__(self, blocks: int) -> Callable[..., Result]:
        if not hasattr(blocks, "__index__") or abs(blocks) >= 1 << 63:
            raise ArgumentError(f"blocks must be a count, not {blocks!r}")
        return functools.partial(self._launch, blocks)

    def _launch(self, blocks: int, /, *by_position: object, **by_name: object) -> Result:
        return self._call(blocks, by_position, by_name)
