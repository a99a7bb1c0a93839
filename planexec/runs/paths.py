"""Files on this machine. In a signed-in browser, only the bundled examples are within reach."""

import glob
import os
from pathlib import Path
from typing import BinaryIO

from planexec.errors import Refused
from planexec.runs.workspace import Person

_PACKAGE = Path(__file__).resolve().parent.parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Inside the package when installed from a wheel; the checkout otherwise."""
EXAMPLES_FOLDER = APP_FOLDER / "examples"


def expect_at_machine(who: Person) -> None:
    if who.via == "sign-in":
        raise Refused("The server's own files cannot be named. Upload or download a file instead.")


def find_paths(who: Person, folder: Path, pattern: str) -> tuple[list[Path], bool]:
    """The files that a path or glob names, and whether it was a glob."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111  (pathlib raises on ~name.csv)
    _expect_reach(who, path := folder / pattern)
    if path.exists():
        return [path], False
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    # Excel keeps a lock file, ~$name, beside a workbook that is open.
    found = [folder / name for name in sorted(names) if not Path(name).name.startswith("~$")]
    return [path for path in found if path.is_file()], True


def open_file(who: Person, path: Path, most_bytes: int) -> BinaryIO:
    _expect_reach(who, path)
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"{path} is not a file. Name a file instead.")
        if path.stat().st_size > most_bytes:
            raise Refused(f"{path} is over the limit of {most_bytes / 10**6:,.0f} MB. Split it.")
        return path.open("rb")
    except OSError as error:
        raise Refused(f"{path} cannot be opened: {error.strerror}. Check the path.") from None


def _expect_reach(who: Person, path: Path) -> None:
    if ".." in path.parts or not path.is_relative_to(EXAMPLES_FOLDER):
        expect_at_machine(who)
