"""torch.npu."""

import contextlib
import ctypes
from collections.abc import Iterator
from types import SimpleNamespace
from typing import TypeAlias

import torch
from ascemu._library import library

from ._backend import lacking

Device: TypeAlias = "torch.device | str | int | None"

config = SimpleNamespace(allow_internal_format=True)

Event = torch.Event


class Stream(torch.Stream):  # type: ignore[misc]
    def __new__(cls, device: Device = None, priority: int = 0, **identity: int) -> torch.Stream:
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, device=_device(device), priority=priority)

    @property
    def npu_stream(self) -> int:
        """Its aclrtStream."""
        return int(self.stream_id)


def _device(device: Device) -> torch.device:
    named = torch.device("npu", device or 0) if device is None or isinstance(device, int) else torch.device(device)
    if named.type != "npu" or named.index:
        raise ValueError(f"device must be npu:0, the one card that ascemu has, not {named}")
    return torch.device("npu", 0)


def _stream_numbered(number: int) -> Stream:
    return Stream(stream_id=number, device_index=0, device_type=int(torch._C._autograd.DeviceType.PrivateUse1))


def is_available() -> bool:
    return True


def init() -> None:
    """Nothing needs it."""


def _is_in_bad_fork() -> bool:
    return False


is_initialized = is_bf16_supported = is_available


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: Device) -> None:
    _device(device)


def device(device: Device) -> contextlib.AbstractContextManager[torch.device]:
    return contextlib.nullcontext(_device(None if device == -1 else device))


def synchronize(device: Device = None) -> None:
    torch.accelerator.synchronize(_device(device))


def current_stream(device: Device = None) -> Stream:
    return _stream_numbered(torch.accelerator.current_stream(_device(device)).stream_id)


def default_stream(device: Device = None) -> Stream:
    _device(device)
    return _stream_numbered(0)


def set_stream(stream: torch.Stream) -> None:
    torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    outer = current_stream()
    set_stream(outer if stream is None else stream)
    try:
        yield
    finally:
        set_stream(outer)


def is_current_stream_capturing() -> bool:
    return False


def mem_get_info(device: Device = None) -> tuple[int, int]:
    _device(device)
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    library().aclrtGetMemInfo(1, ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value


def get_device_name(device: Device = None) -> str:
    _device(device)
    return str(library().aclrtGetSocName().decode())


def get_device_properties(device: Device = None) -> SimpleNamespace:
    properties = SimpleNamespace(name=get_device_name(device), total_memory=mem_get_info()[1])
    # By their codes in aclrtDevAttr.
    for name, attribute in {"cube_core_num": 102, "vector_core_num": 201, "L2_cache_size": 302}.items():
        value = ctypes.c_int64()
        library().aclrtGetDeviceInfo(0, attribute, ctypes.byref(value))
        setattr(properties, name, value.value)
    return properties


def empty_cache() -> None:
    torch.ops.ascemu.empty_cache()


def memory_allocated(device: Device = None) -> int:
    _device(device)
    return int(torch.ops.ascemu.memory_in_use(False))


def max_memory_allocated(device: Device = None) -> int:
    _device(device)
    return int(torch.ops.ascemu.memory_in_use(True))


def reset_peak_memory_stats(device: Device = None) -> None:
    _device(device)
    torch.ops.ascemu.reset_peak()


memory_reserved, max_memory_reserved = memory_allocated, max_memory_allocated


def manual_seed(seed: int) -> None:
    """The device shares the CPU's generator."""
    torch.default_generator.manual_seed(seed)


manual_seed_all = manual_seed


def get_rng_state(device: Device = None) -> torch.Tensor:
    _device(device)
    return torch.get_rng_state()


def set_rng_state(state: torch.Tensor, device: Device = None) -> None:
    _device(device)
    torch.set_rng_state(state)


def set_compile_mode(jit_compile: bool = False) -> None:
    """It chooses among the vendor's own kernels, none of which runs here."""


__getattr__ = lacking(__name__)
