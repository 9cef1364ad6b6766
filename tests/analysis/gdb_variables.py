"""Holds a trace's variables against gdb's, in a run of the same kernel that was built without --variables.

    gdb -batch -ex 'python ASCEMU, TRACE, EVERY = "ascemu", "add.atrace", 7' -x gdb_variables.py --args PROGRAM...

The program must be built with -g -O0 -ftrivial-auto-var-init=zero, and must record a trace of its own, since gdb stops
where the recorder is told of each instruction.
"""

import json
import struct
import subprocess

import gdb

counts = {"instructions": 0, "values": 0, "wrong": 0}


def inspect(*words):
    return json.loads(subprocess.check_output([ASCEMU, "inspect", TRACE, *words, "--json"]))  # noqa: F821


def complain(text):
    counts["wrong"] += 1
    print("WRONG", text)


def behind(value):
    while value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF, gdb.TYPE_CODE_PTR):
        value = value.referenced_value()
    return value


def compare(ours, theirs, path):
    if "value" in ours and not isinstance(ours["value"], str):
        value = behind(theirs)
        expected = float(value) if isinstance(ours["value"], float) else int(value)
        counts["values"] += 1
        if ours["value"] != expected:
            complain(f"{path}: {ours['value']}, but gdb has {expected}")
    elif ours["type"].startswith("LocalTensor") and "offset" in ours:
        counts["values"] += 1
        if ours["offset"] != int(behind(theirs)["address_"]["bufferAddr"]):
            complain(f"{path}: at {ours['offset']}, but gdb has {theirs}")
    for member in ours.get("members", []):
        name = member["name"]
        owner = behind(theirs)
        try:
            compare(member, owner[int(name[1:-1]) if name.startswith("[") else name], f"{path}.{name}")
        except gdb.MemoryError:
            # A pointer into GM leads nowhere in the host.
            return


def locals_of(frame):
    found = {}
    block = frame.block()
    while True:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.needs_frame:
                found.setdefault(symbol.name, symbol)
        if block.function is not None:
            return found
        block = block.superblock


def compare_frames(at):
    frame = gdb.newest_frame()
    for ours in inspect("vars", "--at", at)["frames"]:
        if "note" in ours:
            continue
        while frame.find_sal().line != ours["line"] or not frame.find_sal().symtab.fullname().endswith(ours["file"]):
            frame = frame.older()
        symbols = locals_of(frame)
        # Of two with one name, the inner comes last.
        variables = {variable["name"]: variable for variable in ours["variables"]}
        for name, variable in variables.items():
            if name not in symbols:
                complain(f"{at} {name}: gdb has no such variable")
            # One of this very line may be half filled by now, where the trace has it as the call began.
            elif symbols[name].line < ours["line"] or symbols[name].is_argument:
                compare(variable, symbols[name].value(frame), f"{at} {name}")
        for name, symbol in symbols.items():
            if symbol.is_argument and name and name not in variables:
                complain(f"{at} {name}: the trace lacks this parameter")
        frame = frame.older()


def main():
    cores = list(inspect("summary")["launches"][-1]["cores"])
    for setting in ("debuginfod enabled off", "breakpoint pending on", "print inferior-events off"):
        gdb.execute("set " + setting)
    # `ascemu op` runs its kernel in a child.
    gdb.execute("set follow-fork-mode child")
    gdb.execute("tbreak ascemu_start")
    gdb.execute("run")
    gdb.execute("set follow-fork-mode parent")
    # Before its prologue, while the arguments are in their registers.
    stop = gdb.Breakpoint("*'ascemu::Recorder::issued(ascemu::Step const&, ascemu::Core const&)'")
    stop.silent = True
    gdb.execute("continue")
    while gdb.selected_inferior().pid != 0:
        # The second argument is the Step, which begins with its StepId.
        register = "x1" if "aarch64" in gdb.newest_frame().architecture().name() else "rsi"
        step = gdb.selected_inferior().read_memory(gdb.newest_frame().read_register(register), 16)
        slot, index = struct.unpack("<H6xQ", step)
        compare_frames(f"{cores[slot]}:{index}")
        counts["instructions"] += 1
        stop.ignore_count = EVERY - 1  # noqa: F821
        gdb.execute("continue")
    print("compared", json.dumps(counts))


main()
