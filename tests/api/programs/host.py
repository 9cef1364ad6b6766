"""Loads library.so as a test runner would, and exits with status 5 if all is well."""

import ctypes
import json
import pathlib
import sys


def caught_signals():
    lines = pathlib.Path("/proc/self/status").read_text().splitlines()
    masks = [int(line.split()[1], 16) for line in lines if line.startswith(("SigCgt", "SigIgn"))]
    # The C library takes signals above these for its threads.
    return [mask & 0x7FFFFFFF for mask in masks]


before = caught_signals()
kernels = ctypes.CDLL("./library.so")
kernels.add_twice.restype = ctypes.c_float
kernels.aclGetRecentErrMsg.restype = ctypes.c_char_p
kernels.aclrtGetSocName.restype = ctypes.c_char_p
kernels.ascemu_report.restype = ctypes.c_char_p
kernels.ascemu_open.restype = ctypes.c_void_p

for disaster in range(3):
    print(kernels.launch_failure(disaster), kernels.aclGetRecentErrMsg().decode())
    assert kernels.add_twice() == 2
assert caught_signals() == before

assert kernels.ascemu_open(b"--soc 123") is None
assert b"123 is not a chip" in kernels.aclGetRecentErrMsg()
small = ctypes.c_void_p(kernels.ascemu_open(b"--soc 910B4 --report small.json"))
a3 = ctypes.c_void_p(kernels.ascemu_open(b"--soc 910_9382"))
kernels.ascemu_use(small)
assert kernels.launch_race() == 507035
assert b"[race]" in kernels.aclGetRecentErrMsg()
assert kernels.add_twice() == 2
assert kernels.aclrtGetSocName() == b"Ascend910B4"
kernels.ascemu_use(a3)
assert kernels.add_twice() == 2
assert kernels.aclrtGetSocName() == b"Ascend910_9382"
assert kernels.ascemu_failures(small) > 0
assert kernels.ascemu_failures(a3) == 0
assert [finding["kind"] for finding in json.loads(kernels.ascemu_report(small))["findings"]] == ["race"]
assert (kernels.ascemu_close(small), kernels.ascemu_close(a3)) == (3, 0)

kernels.ascemu_take_findings.restype = ctypes.c_char_p
assert len(json.loads(kernels.ascemu_take_findings(None))) == 3
for _ in range(2):
    assert kernels.ascemu_take_findings(None) is None
    assert kernels.ascemu_record(None, b"part.atrace") == 0
    assert kernels.launch_race() == 507035
    assert kernels.ascemu_record(None, None) == 0
    (race,) = json.loads(kernels.ascemu_take_findings(None))
    assert race["fails"] and "launched here" in race["text"]

assert kernels.add_twice() == 2
assert kernels.aclrtGetSocName() == b"Ascend910B2"
sys.exit(5)
