"""Finds the rest of ascemu."""

import functools
import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def _make_links(root: Path) -> None:
    """Makes the links that a wheel could only list, and enters them where `pip uninstall` looks."""
    links = dict(line.split() for line in (root / "links.txt").read_text().splitlines())
    made = []
    for name, target in links.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            (root / name).symlink_to(target)
        except FileExistsError:
            continue
        made.append(f"{(root / name).relative_to(_PACKAGE.parent)},,\n")
    for record in _PACKAGE.parent.glob("ascemu-*.dist-info/RECORD") if made else ():
        with record.open("a") as file:
            file.writelines(made)


@functools.cache
def prefix() -> Path:
    """The folder with bin, lib and include. A wheel has it inside the package; otherwise the package is inside it."""
    root = _PACKAGE / "prefix"
    if not root.is_dir():
        return _PACKAGE.parents[3]
    # Operators and lone kernels need no links, so they also run from an installation that is read-only.
    if os.access(root, os.W_OK):
        _make_links(root)
    return root


def toolkit() -> Path:
    """The folder that stands in for the vendor's toolkit, with `set_env.sh`."""
    folder = prefix() / "lib/ascemu/toolkit"
    if not (folder / "include/isa").exists():
        raise PermissionError(f"{folder} lacks its links; run `ascemu --version` once as a user who may write there")
    return folder
