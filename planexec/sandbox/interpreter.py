"""Starts a Python process on a module of `inside`, with none of the product's environment."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    # One thread gives the same sums on every run, and leaves the other cores to other steps.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # The default allocators reserve gigabytes, which would count towards the memory limit.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
}
INHERITED = ("TZ", "LD_LIBRARY_PATH", "SYSTEMROOT")


def start(
    module: str, *arguments: str, without: tuple[str, ...] = (), **options: Any
) -> subprocess.Popen[bytes]:
    """Call the module's `serve`. Importing a package named in `without` fails at once there."""
    packages = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    # `inside` is imported under its own name, so that step code shares no module with the product.
    program = (
        f"import sys; sys.path += {[*packages, str(Path(__file__).parent)]!a};"
        f"sys.modules.update(dict.fromkeys({without}));"
        f"from inside.{module} import serve; sys.path.pop(); serve(*sys.argv[1:])"
    )
    return subprocess.Popen(
        [sys.executable, "-s", "-P", "-c", program, *arguments],
        env=ENVIRONMENT | {name: os.environ[name] for name in INHERITED if name in os.environ},
        start_new_session=True,
        **options,
    )
