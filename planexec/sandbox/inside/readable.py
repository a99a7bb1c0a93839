"""The folders that confined code may read, besides its own tables."""

import functools
import sys
import sysconfig
import zoneinfo
from pathlib import Path

SYSTEM = {
    "linux": "/lib /lib64 /usr/lib /usr/lib64 /etc/ld.so.cache /etc/localtime /dev/urandom "
    "/proc/cpuinfo /sys/devices/system/cpu",
    "darwin": "/usr/lib /System/Library /private/var/db/timezone /dev/urandom /opt/homebrew/Cellar",
}


@functools.cache
def readable() -> list[Path]:
    """Not all of `sys.path`, since an editable install puts the project there."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    folders += [path for path in sys.path if path.endswith(("-packages", "lib-dynload"))]
    folders += [f"{sys.base_prefix}/lib", *zoneinfo.TZPATH, *SYSTEM[sys.platform].split()]
    return sorted({Path(folder).resolve() for folder in folders if Path(folder).exists()})


def require_hidden(private: str) -> None:
    if any(Path(private).is_relative_to(folder) for folder in readable()):
        raise PermissionError("planexec was started in a folder that holds Python's own libraries.")
