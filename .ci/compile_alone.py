"""Checks the syntax of each file of a unity batch on its own, since a batch hides a missing include."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_of(build: Path) -> list[list[str]]:
    commands = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        batch = Path(entry["file"])
        if batch.parent.name != "Unity":
            continue
        words = shlex.split(entry["command"])
        sources = re.findall(r'#include "(.+)"', batch.read_text())
        if len(sources) > 1:
            commands += [[*words[: words.index("-o")], "-fsyntax-only", source] for source in sources]
    return commands


with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    sys.exit(any(list(pool.map(subprocess.call, commands_of(Path(sys.argv[1]))))))
