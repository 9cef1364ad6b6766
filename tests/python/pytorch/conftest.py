import ctypes
import subprocess
from pathlib import Path

import pytest
import torch


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    built = tmp_path_factory.mktemp("kernels") / "library.so"
    subprocess.run(["bisheng", "-shared", Path(__file__).parents[1] / "programs/library.asc", "-o", built], check=True)
    return built


@pytest.fixture(scope="session")
def launch(library):
    """Calls launch_NAME on the current stream."""
    kernels = ctypes.CDLL(library)

    def call(name, *arguments):
        numbers = [it.data_ptr() if torch.is_tensor(it) else it for it in arguments]
        kernels[f"launch_{name}"](*map(ctypes.c_void_p, [*numbers, torch.npu.current_stream().npu_stream]))

    return call
