"""Runs pytest as a user does, with no set_env.sh."""

import os
import re
import subprocess
import sys
from pathlib import Path

import ascemu
import pytest

ROOT = Path(__file__).parents[3]
PREFIX = ascemu.toolkit().parents[2]

TESTS = """\
import ctypes, torch, torch_npu, unittest
kernels = ctypes.CDLL({library!r})
shared = torch.zeros(64).npu()
y = ctypes.c_void_p(shared.data_ptr())

def test_race():
    kernels.launch_stamp(y, 0, None)

def test_race_again():
    kernels.launch_stamp(y, 0, None)

class Crash(unittest.TestCase):
    def test_crash(self):
        kernels.launch_failure(y, 2, None)
        torch.npu.synchronize()

def test_fine():
    kernels.launch_stamp(y, 8, None)
    assert shared[-1].item() == 8
"""


@pytest.fixture
def run_pytest(tmp_path):
    # As after `pip install`: the package can be imported, and the stand-in cannot.
    (tmp_path / "site").mkdir()
    (tmp_path / "site/ascemu").symlink_to(Path(ascemu.__file__).parent)
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PYTEST_ADDOPTS": "", "ASCEMU_OPTIONS": ""}

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


def test_an_error_fails_its_own_test_and_leaves_a_trace_and_a_baseline(run_pytest, library, tmp_path):
    (tmp_path / "test_user.py").write_text(TESTS.format(library=str(library)))
    output = run_pytest("--ascemu", "--show-capture=no", "--ascemu-traces=kept", "--ascemu-options=--report known.json")
    assert "3 failed, 1 passed" in output
    for name, line in ("test_race", 7), ("test_race_again", 10), ("Crash.test_crash", 14):
        section = output.split(f"_ {name} _")[1].split("\n___")[0]
        assert re.search(r"kernels\.h:\d+: error", section) and f"test_user.py:{line}: note: launched here" in section
    traces = sorted((tmp_path / "kept").iterdir())
    assert [trace.name.partition("-")[0] for trace in traces] == ["test_crash", "test_race", "test_race_again"]
    subprocess.run([PREFIX / "bin/ascemu", "replay", *traces], check=True)
    # What stops a launch is never passed.
    assert "1 failed, 3 passed" in run_pytest("--ascemu", "--ascemu-baseline=known.json")


def test_it_does_nothing_unless_asked(run_pytest, tmp_path):
    (tmp_path / "test_user.py").write_text("def test_import():\n    import torch_npu\n")
    assert "No module named 'torch_npu'" in run_pytest()
    assert "123 is not a chip" in run_pytest("--ascemu", "--ascemu-options=--soc 123")


def test_the_example_extension_builds_and_passes(run_pytest, tmp_path):
    example = ROOT / "kernels/extension"
    subprocess.run(
        ["cmake", "-GNinja", "-S", example, "-B", tmp_path, f"-DPython3_EXECUTABLE={sys.executable}"], check=True
    )
    subprocess.run(["ninja", "-C", tmp_path], check=True)
    assert " 7 passed" in run_pytest("--ascemu", example)
