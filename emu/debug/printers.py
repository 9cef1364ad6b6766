"""gdb printers that show the values in a LocalTensor or a GlobalTensor.

They only read memory and call nothing, so they also work on a core dump.
"""

import struct

import gdb
import gdb.printing


def on_chip_address(view):
    """Where a LocalView starts in the memories of the core that this thread runs."""
    memories = gdb.parse_and_eval("(char**)ascemu_running_memories")
    if not memories or not memories[int(view["at"]["space"])]:
        return None
    return memories[int(view["at"]["space"])] + view["at"]["offset"]


class TensorPrinter:
    def __init__(self, tensor, place, start, count):
        self.element = tensor.type.strip_typedefs().template_argument(0)
        self.place = place
        self.start = start
        self.count = count

    def display_hint(self):
        return "array"

    def to_string(self):
        return f"{self.count} {self.element} {self.place}"

    def children(self):
        for index in range(self.count if self.start else 0):
            yield str(index), self.read(index)

    def read(self, index):
        # gdb takes any 16-bit float for a half.
        if self.element.strip_typedefs().name == "__bf16":
            bits = int(self.start.cast(gdb.lookup_type("short").unsigned().pointer())[index])
            return gdb.Value(struct.pack("=I", bits << 16), gdb.lookup_type("float"))
        return self.start.cast(self.element.pointer())[index]


def local_tensor(tensor):
    view = tensor["view_"]
    space = str(view["at"]["space"]).rpartition(":")[2]
    size = tensor.type.strip_typedefs().template_argument(0).sizeof
    return TensorPrinter(tensor, f"at {space}+{int(view['at']['offset']):#x}", on_chip_address(view),
                         int(view["bytes"]) // size)


def global_tensor(tensor):
    # SetGlobalBuffer need not be told the length.
    guess = 16
    count = int(tensor["elements_"])
    return TensorPrinter(tensor, "in GM" if count else "in GM, or however many it has", tensor["address_"],
                         count or guess)


printers = gdb.printing.RegexpCollectionPrettyPrinter("ascemu")
printers.add_printer("LocalTensor", "^AscendC::LocalTensor<", local_tensor)
printers.add_printer("GlobalTensor", "^AscendC::GlobalTensor<", global_tensor)
gdb.printing.register_pretty_printer(None, printers, replace=True)
