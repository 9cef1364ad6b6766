"""The `ascemu` command of an installed wheel."""

import os
import sys

from ._installation import prefix


def main() -> None:
    program = prefix() / "bin/ascemu"
    os.execv(program, [str(program), *sys.argv[1:]])


if __name__ == "__main__":
    main()
