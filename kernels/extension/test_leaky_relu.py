"""Nothing here knows of ascemu. Run it from the folder that holds libleaky_relu.so."""

import pytest
import torch
import torch_npu  # noqa: F401

torch.ops.load_library("./libleaky_relu.so")
leaky_relu = torch.ops.example.leaky_relu


@pytest.mark.parametrize("shape", [(0,), (1,), (7, 13), (3, 50, 129)])
def test_matches_pytorch(shape: tuple[int, ...]) -> None:
    x = torch.randn(shape)
    torch.testing.assert_close(leaky_relu(x.npu(), 0.1).cpu(), torch.nn.functional.leaky_relu(x, 0.1))


def test_takes_a_view_and_feeds_ordinary_operators() -> None:
    x = torch.arange(-6.0, 6.0, device="npu").reshape(3, 4)
    assert leaky_relu(x.T[1:], 0.5).sum(dim=1).tolist() == [0, 2, 4.5]


def test_runs_on_the_current_stream() -> None:
    x, side = torch.full((100,), -2.0).npu(), torch.npu.Stream()
    with torch.npu.stream(side):
        y = leaky_relu(x, 0.25)
    torch.npu.current_stream().wait_stream(side)
    assert y.mean().item() == -0.5


def test_refuses_other_types() -> None:
    with pytest.raises(TypeError, match="x must be float32"):
        leaky_relu(torch.ones(4).half().npu(), 0.1)
