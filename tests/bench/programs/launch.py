"""launch.py COUNT CALLS: passes that many floats to a kernel and takes them back, and prints as timing.h does."""

import sys
import timeit
from pathlib import Path

import ascemu
import numpy

here = Path(__file__).resolve().parent
twice = ascemu.Kernel(here / "launch.asc", flags=["-I", here.parents[2]])
x = numpy.ones(int(sys.argv[1]), numpy.float32)
seconds = timeit.repeat(lambda: twice[1](x), number=int(sys.argv[2]), repeat=4)
peak_kib = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
print(sorted(seconds[1:])[1], int(peak_kib) * 1024)
