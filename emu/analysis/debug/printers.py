"""gdb printers that show the values in a LocalTensor or a GlobalTensor.

They only read memory and call nothing, so they also work on a core dump.
"""

import struct
from collections.abc import Iterator

import gdb
import gdb.printing


def on_chip_address(space: gdb.Value, offset: int) -> gdb.Value | None:
    """Where that is in the memories of the core that this thread runs."""
    memories = gdb.parse_and_eval("(char**)ascemu_running_memories")
    if not memories or not memories[int(space)]:
        return None
    return memories[int(space)] + offset


def element_type(tensor: gdb.Value) -> gdb.Type:
    return tensor.type.strip_typedefs().template_argument(0)


def read_element(start: gdb.Value, element: gdb.Type, index: int) -> gdb.Value:
    # gdb takes any 16-bit float for a half.
    if element.strip_typedefs().name == "__bf16":
        bits = int(start.cast(gdb.lookup_type("short").pointer())[index]) & 0xFFFF
        return gdb.Value(struct.unpack("=f", struct.pack("=I", bits << 16))[0])
    return start.cast(element.pointer())[index]


class TensorPrinter:
    def __init__(self, element: gdb.Type, place: str, start: gdb.Value | None, count: int) -> None:
        self.element = element
        self.place = place
        self.start = start
        self.count = count

    def display_hint(self) -> str:
        return "array"

    def to_string(self) -> str:
        return f"{self.count} {self.element} {self.place}"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        if self.start:
            for index in range(self.count):
                yield str(index), read_element(self.start, self.element, index)


def local_tensor(tensor: gdb.Value) -> TensorPrinter:
    address = tensor["address_"]
    space = gdb.parse_and_eval("'ascemu::shim::kSpaces'")["of"][int(address["logicPos"])]
    offset = int(address["bufferAddr"])
    element = element_type(tensor)
    place = f"at {str(space).rpartition(':')[2]}+{offset:#x}"
    return TensorPrinter(element, place, on_chip_address(space, offset), int(address["dataLen"]) // element.sizeof)


def global_tensor(tensor: gdb.Value) -> TensorPrinter:
    # SetGlobalBuffer need not be told the length.
    guess = 16
    count = int(tensor["elements_"])
    place = "in GM" if count else "in GM, or however many it has"
    # Unless the program began under gdb, a device pointer has no memory behind it.
    offset = int(tensor["address_"]) - int(gdb.parse_and_eval("(unsigned long)ascemu_gm_base"))
    start = on_chip_address(gdb.parse_and_eval("'ascemu::Space::GM'"), offset) if tensor["address_"] else None
    return TensorPrinter(element_type(tensor), place, start, count or guess)


printers = gdb.printing.RegexpCollectionPrettyPrinter("ascemu")
printers.add_printer("LocalTensor", "^AscendC::LocalTensor<", local_tensor)
printers.add_printer("GlobalTensor", "^AscendC::GlobalTensor<", global_tensor)
gdb.printing.register_pretty_printer(None, printers, replace=True)
