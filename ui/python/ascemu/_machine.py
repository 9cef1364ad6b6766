import functools
import json
import os
import threading
from types import TracebackType

from ._library import last_message, library
from ._results import ArgumentError, Error, Finding


def quoted(word: str) -> str:
    """As one word of ASCEMU_OPTIONS."""
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Machine:
    """An emulated chip. Its options are those of `ascemu run`, as in Machine(soc="950PR", profile=True)."""

    def __init__(self, **options: object) -> None:
        given = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
        text = " ".join(
            quoted(f"--{name.replace('_', '-')}={str(value).lower() if isinstance(value, bool) else value}")
            for name, values in given.items()
            for value in values
        )
        handle = library().ascemu_open(os.fsencode(text))
        if handle is None:
            raise ArgumentError(last_message())
        self._adopt(handle)

    def _adopt(self, handle: int | None) -> None:
        self._handle = handle
        self._closed = False
        self._untaken: list[Finding] = []
        # One call at a time, so that each gets its own findings.
        self._lock = threading.RLock()

    @staticmethod
    @functools.cache
    def default() -> "Machine":
        """The one that ASCEMU_OPTIONS sets up, which acl calls and the `npu` device use too."""
        if library().ascemu_failures(None) < 0:
            raise ArgumentError(last_message())
        machine = Machine.__new__(Machine)
        machine._adopt(None)
        return machine

    def _open_handle(self) -> int | None:
        if self._closed:
            raise Error("the machine has been closed")
        return self._handle

    def _new_findings(self) -> list[Finding]:
        text = library().ascemu_take_findings(self._open_handle())
        return [] if text is None else [Finding.from_json(finding) for finding in json.loads(text)]

    def take_findings(self) -> list[Finding]:
        """Those since the last call of this, apart from the ones that a Result has had."""
        with self._lock:
            taken, self._untaken = self._untaken + self._new_findings(), []
            return taken

    def record(self, file: str | os.PathLike[str] | None) -> None:
        """Begins a trace here, and ends the one before. None only ends it."""
        with self._lock:
            if library().ascemu_record(self._open_handle(), None if file is None else os.fsencode(file)) != 0:
                raise Error(last_message())

    def close(self) -> None:
        """Writes the report and the trace, and frees the machine. The default one does that when Python exits."""
        with self._lock:
            if self._closed or self._handle is None:
                return
            self._closed = True
            if library().ascemu_close(self._handle) == 2:
                raise Error("the report or the trace could not be written")

    def __enter__(self) -> "Machine":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
