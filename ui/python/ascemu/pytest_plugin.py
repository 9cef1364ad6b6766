"""Under `pytest --ascemu`, gives tests the `npu` device, and fails the test that causes an error."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest
from _pytest.terminal import TerminalReporter

from ._installation import toolkit
from ._library import library
from ._machine import Machine, quoted
from ._results import Error, Finding


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("ascemu").addoption
    add("--ascemu", action="store_true", help="Stand in for torch_npu, and fail a test on an error in its kernels")
    add("--ascemu-options", default="", metavar="WORDS", help="Options of `ascemu run`: --ascemu-options='--soc 950PR'")
    add("--ascemu-baseline", metavar="REPORT.json", help="Pass the findings that an earlier report holds")
    add("--ascemu-traces", metavar="FOLDER", type=Path, help="Keep a trace of each test that fails")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Before any conftest.py can import torch."""
    options = early_config.known_args_namespace
    if not options.ascemu:
        return
    if "torch_npu" in sys.modules and not hasattr(sys.modules["torch_npu"], "_stands_in"):
        raise pytest.UsageError(
            "--ascemu: another plugin has already imported the real torch_npu; leave it out with -p no:NAME"
        )
    # Also for the processes that tests start.
    stand_in = str(toolkit().parent / "python")
    sys.path.insert(0, stand_in)
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [stand_in, os.environ.get("PYTHONPATH")]))
    words = [os.environ.get("ASCEMU_OPTIONS", ""), options.ascemu_options]
    if options.ascemu_baseline:
        words.append(quoted(f"--baseline={os.path.abspath(options.ascemu_baseline)}"))
    os.environ["ASCEMU_OPTIONS"] = " ".join(words)


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if options.ascemu:
        config.pluginmanager.register(_Judge(options.ascemu_traces))
    elif options.ascemu_options or options.ascemu_baseline or options.ascemu_traces:
        raise pytest.UsageError("--ascemu-options, --ascemu-baseline and --ascemu-traces need --ascemu")


def _take_findings() -> list[Finding]:
    # A launch that has failed must not fail the next test's first wait.
    library().aclrtSynchronizeDevice()
    return Machine.default().take_findings()


@pytest.fixture
def ascemu_findings() -> Callable[[], list[Finding]]:
    """A function that waits for the device and takes its findings so far, which then do not fail the test."""
    return _take_findings


class _Judge:
    def __init__(self, traces: Path | None) -> None:
        self._traces = traces and traces.absolute()
        self._failed = False
        self._kept: list[Path] = []
        # The text of each, with the first test that had it.
        self._warnings: dict[str, str] = {}

    def pytest_collection_finish(self) -> None:
        """Not earlier, since the kernels that the tests import choose the default chip."""
        try:
            Machine.default()
            if self._traces:
                self._traces.mkdir(parents=True, exist_ok=True)
        except (Error, OSError) as error:
            raise pytest.UsageError(f"--ascemu: {error}") from None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        if not self._traces:
            yield
            return
        name = re.sub(r"[^\w.-]+", "_", item.name, flags=re.ASCII)[:100]
        trace = self._traces / f"{name}-{hashlib.sha256(item.nodeid.encode()).hexdigest()[:8]}.atrace"
        self._failed = False
        try:
            Machine.default().record(trace)
            yield
            Machine.default().record(None)
        except Error as error:
            pytest.exit(f"--ascemu-traces: {error}", pytest.ExitCode.USAGE_ERROR)
        if self._failed:
            self._kept.append(trace)
        else:
            trace.unlink()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        findings = _take_findings()
        for finding in findings:
            if not finding.fails and not finding.in_baseline:
                self._warnings.setdefault(finding.text, item.nodeid)
        errors = "".join(finding.text for finding in findings if finding.fails).rstrip()
        if errors and hasattr(report, "wasxfail"):
            report.outcome = "skipped"
        elif errors and report.failed and hasattr(report.longrepr, "addsection"):
            report.longrepr.addsection("ascemu", errors)
        elif errors:
            report.outcome, report.longrepr = "failed", errors
        self._failed |= report.failed

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if self._warnings or self._kept:
            terminalreporter.section("ascemu")
        # One finding has a text for each line that launched it.
        firsts = {text.partition("\n")[0]: test for text, test in reversed(self._warnings.items())}
        for line, test in reversed(firsts.items()):
            terminalreporter.line(f"{line} (first in {test})")
        for trace in self._kept:
            terminalreporter.line(f"ascemu gui {trace}")
