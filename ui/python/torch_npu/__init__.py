"""ascemu's stand-in for torch_npu: an `npu` device whose memory is the emulator's GM."""

_stands_in = True


def _autoload() -> None:
    """`import torch` calls this, perhaps while this module is still importing torch."""


import enum  # noqa: E402

import torch  # noqa: E402

from . import _backend, npu, utils  # noqa: E402, F401

__version__ = torch.__version__.partition("+")[0]

_backend.load()
torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


class Format(enum.IntEnum):
    NCHW = 0
    ND = 2
    FRACTAL_NZ = 29
    NCDHW = 30


def npu_format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    if acl_format == Format.FRACTAL_NZ and not npu.config.allow_internal_format:
        acl_format = Format.ND
    return torch.ops.ascemu.format_cast(tensor, int(acl_format))


def get_npu_format(tensor: torch.Tensor) -> Format:
    return Format(torch.ops.ascemu.format_of(tensor))


__getattr__ = _backend.lacking(__name__)
