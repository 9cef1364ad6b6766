import re
import subprocess
import tracemalloc
from pathlib import Path

import ascemu
import numpy as np
import pytest

ROOT = Path(__file__).parents[3]
KERNELS = ROOT / "tests/python/programs/library.asc"
ONES = np.ones(64, np.float32)


@pytest.fixture(scope="module")
def sub():
    return ascemu.Operator(ROOT / "kernels/sub")


@pytest.fixture(scope="module")
def blend():
    return ascemu.Operator(ROOT / "tests/aclnn/blend")


@pytest.fixture(scope="module")
def scale():
    return ascemu.Kernel(ROOT / "tests/op/lone/scale.cpp")


def test_an_operator_infers_its_output_and_takes_any_layout(sub):
    x1, x2 = np.arange(12, dtype=">f4").reshape(4, 3).T, np.arange(8, dtype=np.float32)[::-2]
    result = sub(x1=x1, x2=x2)
    np.testing.assert_array_equal(result["y"], x1 - x2)
    assert (result["y"].dtype, result.findings, result.blocks, result.estimated_us) == (np.float32, [], 1, None)
    assert sub(x1=ONES[:0], x2=ONES[:0])["y"].shape == (0,)


def test_an_output_that_is_given_is_filled(sub):
    whole = np.zeros(128, np.float32)
    sub(x1=ONES * 3, x2=ONES, y=whole[1::2])
    assert whole.tolist() == [0, 2] * 64


def test_lists_attributes_and_inputs_that_are_updated(sub, blend):
    total = np.zeros(64, np.float32)
    result = blend(
        total=total,
        terms=[ONES, ONES * 2],
        scale=np.array(2, np.float32),
        steps=np.array([10, 20]),
        bias=None,
        shift=0.5,
        extras=[100, 200],
        word="a:b",
        term_count=ascemu.Empty(1, np.int32),
    )
    assert result["total"] is total
    assert (set(total), result["term_count"].tolist()) == ({339.5}, [102])
    assert not sub(x1=ONES, x2=ONES)["y"].any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x2": np.ones(64)}, "x2 is float64, and Sub takes float32 there"),
        ({"x2": ONES[:5]}, "x1 float32[64], x2 float32[5]"),
        ({"x2": 1.5}, "x2 must be an array"),
        ({"x2": np.array(["text"])}, "x2 has the type"),
        ({"x2": np.array([None])}, "x2 has the type"),
        ({"x2": {1, 2}}, "x2 is {1, 2}, a set"),
        ({"x2": [ONES, ONES]}, "x2 is given 2 times"),
        ({"x2": ascemu.Empty(64, np.float32)}, "x2 is an input"),
        ({"x2": ONES, "y": ascemu.Empty(-1, np.float32)}, "y has the size -1"),
        ({"x3": ONES}, "Sub(x1, x2, y) has no argument 'x3'"),
        ({}, "Sub needs x2"),
    ],
)
def test_a_wrong_argument_of_an_operator_is_named(sub, arguments, message):
    with pytest.raises(ascemu.ArgumentError, match=re.escape(message)):
        sub(x1=ONES, **arguments)


TILING = {"count": np.int64(32), "by_block": {"factors": [2, 3]}}


def test_a_kernel_updates_its_arrays_and_fills_empty_ones(scale):
    x = ONES.copy()
    assert scale[2](x, ascemu.Empty(64, "float32"), 0.5, tiling=TILING)["y"].tolist() == [2.5] * 32 + [3.5] * 32
    scale[2](x, x, 0, np.array([32], np.uint32).tobytes() + np.array([4, 5], np.float32).tobytes())
    assert x.tolist() == [4] * 32 + [5] * 32


@pytest.mark.parametrize(
    ("blocks", "arguments", "message"),
    [
        (1, (np.ones(64), ONES, 0, TILING), "x is float64, and the kernel takes float32"),
        (1, (ONES, ONES, "half", TILING), "offset must be a number"),
        (1, (ONES, ONES, 0, {"count": 8}), "by_block"),
        (1, (ONES[8:], ONES[:-8], 0, TILING), "y overlaps x"),
        (1, (ONES, ONES, 0), "scale(x, y, offset, tiling) needs tiling"),
        (0, (ONES, ONES, 0, TILING), "blocks must be from 1"),
    ],
)
def test_a_wrong_argument_of_a_kernel_is_named(scale, blocks, arguments, message):
    with pytest.raises(ascemu.ArgumentError, match=re.escape(message)):
        scale[blocks](*arguments)


def test_an_output_that_is_partly_written_is_noticed_at_the_call(scale):
    (finding,) = scale[1](ONES, ascemu.Empty(64, np.float32), 0, TILING).findings
    assert (finding.kind, finding.severity, finding.sites[0].file) == ("uninitialized", "warning", __file__)


def test_no_fault_ends_the_interpreter(sub):
    fail = ascemu.Kernel(KERNELS, "fail")
    for disaster, kind in [*enumerate(["out-of-bounds", "deadlock", "bad-operand"])] * 2:
        with pytest.raises(ascemu.KernelError, match=r"kernels\.h:\d+") as raised:
            fail[1](ONES.copy(), disaster)
        assert raised.value.result.findings[0].kind == kind
        assert not sub(x1=ONES, x2=ONES)["y"].any()


def test_a_machine_has_its_own_chip_estimate_and_trace(tmp_path):
    with ascemu.Machine(soc="910B4", profile=True, record=tmp_path / "a b.atrace") as machine:
        stamp = ascemu.Kernel(KERNELS, "stamp", machine=machine, raises=False)
        assert [finding.kind for finding in stamp[8](ONES.copy(), 0).findings] == ["race"]
        result = stamp[8](ascemu.Empty((8, 8), np.float32), 8)
        assert result["y"][:, 0].tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
        assert not result.findings and 0 < result.estimated_us < 100
    subprocess.run([ascemu.toolkit().parents[2] / "bin/ascemu", "replay", tmp_path / "a b.atrace"], check=True)
    with pytest.raises(ascemu.Error, match="closed"):
        stamp[8](ONES, 8)
    with pytest.raises(ascemu.ArgumentError, match="123 is not a chip"):
        ascemu.Machine(soc=123)


def test_python_makes_no_copy_of_a_packed_array(sub):
    x = np.ones(1 << 20, np.float32)
    sub(x1=x, x2=x)
    tracemalloc.start()
    sub(x1=x, x2=x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * x.nbytes


def test_code_that_does_not_compile_says_where(tmp_path):
    (tmp_path / "bad.cpp").write_text("__global__ __vector__ void bad() { nothing(); }\n")
    with pytest.raises(ascemu.CompileError, match=r"bad\.cpp:1:.*nothing"):
        ascemu.Kernel(tmp_path / "bad.cpp")
