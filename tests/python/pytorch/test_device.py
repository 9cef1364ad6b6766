import copy
import ctypes
import io
from pathlib import Path

import ascemu
import pytest
import torch
import torch.nn.functional as F
import torch_npu
from torch_npu.testing.testcase import TestCase as NpuTestCase


def in_place(x):
    x = x.clone()
    x[1:, ::2] += 1
    x[torch.tensor([0, 2])] = 7
    return x.masked_fill_(x < 0, 3)


def gradient(x):
    x = x.clone().requires_grad_()
    (x.tanh() @ x.T).sum().backward()
    return x.grad


def saved_and_loaded(x):
    file = io.BytesIO()
    torch.save(x, file)
    return torch.load(io.BytesIO(file.getvalue()))


ORDINARY = {
    "arithmetic": lambda x: (x * 2 + x.T.contiguous().T / torch.tensor(3.0)).bfloat16(),
    "views": lambda x: x.T[1:].unfold(0, 2, 1).reshape(-1)[::2].view(torch.int32),
    "in_place": in_place,
    "lists": lambda x: torch.cat([*x.split(1), torch.stack([x[0], x[1]])]),
    "two_results": lambda x: x.topk(2).indices + x.sort().indices[:, :2],
    "resized_out": lambda x: torch.cumsum(x, 0, out=x.new_empty(0)),
    "shape_from_data": lambda x: x[x > 0] + x.nonzero().sum().item(),
    "factories": lambda x: torch.arange(4, device=x.device) + torch.eye(4, device=x.device) + x.new_full((1,), 2),
    "layers": lambda x: F.layer_norm(F.conv1d(x[None], x[:, None, :2], groups=3), (3,)).softmax(-1),
    "attention": lambda x: F.scaled_dot_product_attention(x[None], x[None], x[None], is_causal=True),
    "complex": lambda x: torch.view_as_complex(x.view(3, 2, 2)).conj().clone().imag,
    "no_elements": lambda x: x[:0].sum(0),
    "gradient": gradient,
    "copies": lambda x: copy.deepcopy(saved_and_loaded(x)),
}


@pytest.mark.parametrize("name", ORDINARY)
def test_an_ordinary_operator_gives_what_the_cpu_gives_and_no_finding(name, ascemu_findings):
    x = torch.linspace(-2, 3, 12).reshape(3, 4)
    result = ORDINARY[name](x.npu())
    assert result.is_npu
    torch.testing.assert_close(result.cpu(), ORDINARY[name](x))
    assert ascemu_findings() == []


def test_strides_pinning_and_printing():
    x = torch.arange(6).reshape(2, 3).T
    assert (x.npu().stride(), torch.empty_like(x.npu()).stride()) == ((1, 3), (2, 1))
    assert x.pin_memory().is_pinned() and not x.is_pinned()
    assert repr(x[0].npu()) == "tensor([0, 3], device='npu:0')"


ROWS = torch.tensor([0, 2])
# Of a matrix whose rows 1 and 3 nothing has written.
HARMLESS = {
    "slice": lambda x: x[::2] + 1,
    "gather": lambda x: x[ROWS],
    "select": lambda x: torch.where(torch.tensor([[True], [False]] * 2).npu(), x, 0),
    "clone": lambda x: x.T.clone()[:, ::2],
    "fill": lambda x: x.zero_(),
    "random": lambda x: x.normal_(),
    "out": lambda x: torch.ones(4, 16, out=x),
    "scatter": lambda x: x.index_copy_(0, (ROWS + 1).npu(), x[::2].clone()),
}
HARMFUL = {
    "copy": lambda x: x,
    "clone": lambda x: x.T.contiguous(),
    "sum": lambda x: x.sum(),
    "compare": lambda x: x > 0,
    "gather": lambda x: x[ROWS + 1],
    "in_place": lambda x: x.add_(1),
    "scatter": lambda x: x.index_fill_(0, ROWS[:1].npu() + 1, 5),
}


def half_written():
    x = torch.empty(4, 16, device="npu")
    x[ROWS] = 1.0
    return x


@pytest.mark.parametrize("name", HARMLESS)
def test_an_operator_that_does_not_use_uninitialised_bytes_is_clean(name, ascemu_findings):
    HARMLESS[name](half_written()).cpu()
    assert ascemu_findings() == []


@pytest.mark.parametrize("name", HARMFUL)
def test_an_operator_hides_no_uninitialised_bytes(name, ascemu_findings):
    HARMFUL[name](half_written()).cpu()
    assert [(it.kind, it.sites[0].file) for it in ascemu_findings()] == [("uninitialized", __file__)]


def test_a_kernel_and_an_operator_on_two_streams_race_until_one_waits(launch, ascemu_findings):
    x, side = torch.zeros(64).npu(), torch.npu.Stream()
    with torch.npu.stream(side):
        launch("add_one", x, x)
    with pytest.raises(RuntimeError, match="kernel add_one writes"):
        x.sum()
    assert [finding.kind for finding in ascemu_findings()] == ["race"]
    with torch.npu.stream(side):
        launch("add_one", x, x)
        event = side.record_event()
    torch.npu.current_stream().wait_event(event)
    assert x.sum().item() == 128


def test_memory_is_good_until_another_tensor_could_take_it(launch, ascemu_findings):
    y = torch.zeros(64).npu()
    address = torch.ones(64).npu().data_ptr()
    launch("add_one", address, y)
    assert y.tolist() == [2] * 64 and ascemu_findings() == []
    torch.empty(64, device="npu")
    launch("add_one", address, y)
    assert "freed" in ascemu_findings()[0].text


def test_a_tensor_that_another_stream_uses_needs_record_stream(launch, ascemu_findings):
    def use_and_drop(records):
        x, side = torch.zeros(64).npu(), torch.npu.Stream()
        with torch.npu.stream(side):
            launch("add_one", x, x)
        if records:
            x.record_stream(side)
        del x
        torch.empty(64, device="npu")

    use_and_drop(True)
    assert ascemu_findings() == []
    with pytest.raises(RuntimeError, match="the allocator frees"):
        use_and_drop(False)
    assert [finding.kind for finding in ascemu_findings()] == ["race"]


def test_a_cpu_tensor_given_to_a_kernel_is_named(launch, ascemu_findings):
    launch("add_one", torch.zeros(64), torch.zeros(64).npu())
    with pytest.raises(RuntimeError, match="kernel add_one is given host memory for 'x' "):
        torch.npu.synchronize()
    assert {finding.kind for finding in ascemu_findings()} == {"out-of-bounds", "bad-operand"}


def test_fractals_lie_as_the_cube_reads_them():
    x = torch.arange(20 * 40, dtype=torch.int16).reshape(20, 40)
    packed = torch_npu.npu_format_cast(x.npu(), 29)
    stored = torch.empty(3 * 32 * 16, dtype=torch.int16)
    torch.npu.synchronize()
    sizes = stored.data_ptr(), stored.nbytes, packed.data_ptr(), stored.nbytes, 2
    assert ctypes.CDLL(None).aclrtMemcpy(*map(ctypes.c_void_p, sizes)) == 0
    assert all(
        stored[column // 16 * 512 + row * 16 + column % 16] == x[row, column]
        for row in range(20)
        for column in range(40)
    )
    assert torch_npu.get_npu_format(packed) == 29
    assert torch.equal(packed[3:].cpu(), x[3:]) and torch.equal((packed + 1).cpu(), x + 1)
    with pytest.raises(RuntimeError, match="writing into a FRACTAL_NZ"):
        packed.zero_()


def test_what_is_wrong_or_lacking_is_named():
    with pytest.raises(RuntimeError, match="argument 'mat2' of aten::mm is on cpu"):
        torch.ones(2, 2).npu() @ torch.ones(2, 2)
    with pytest.raises(RuntimeError, match="npu:1 does not exist"):
        torch.ones(2, device="npu:1")
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(1 << 40, device="npu")
    with pytest.raises(AttributeError, match=r"does not have torch_npu\.npu_rms_norm"):
        torch_npu.npu_rms_norm()
    with pytest.raises(AttributeError, match=r"does not have torch_npu\.npu\.NPUGraph"):
        torch.npu.NPUGraph()


def test_the_properties_are_those_of_the_chip():
    properties = torch.npu.get_device_properties(0)
    assert (properties.name, properties.vector_core_num, properties.total_memory) == ("Ascend910B2", 48, 64 << 30)


def test_rtol_equal_lets_few_elements_be_off():
    x = torch.ones(2000, dtype=torch.float16)
    NpuTestCase().assertRtolEqual(x.npu(), torch.cat([x[:1] * 2, x[1:]]))
    with pytest.raises(AssertionError, match="3 of 2000"):
        NpuTestCase().assertRtolEqual(x, torch.cat([x[:3] * 2, x[3:]]))


def test_the_package_takes_cpu_tensors():
    sub = ascemu.Operator(Path(__file__).parents[3] / "kernels/sub")
    x = torch.arange(6, dtype=torch.bfloat16).reshape(2, 3)
    assert torch.equal(sub(x1=x.T, x2=x[0, :2].expand(3, 2))["y"], x.T - x[0, :2])
    with pytest.raises(ascemu.ArgumentError, match=r"x2 must be .* on the CPU, not .* on npu:0"):
        sub(x1=x, x2=x.npu())
