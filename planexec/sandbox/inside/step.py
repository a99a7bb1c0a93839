"""One step, from reading its job to writing its reply."""

import ast
import errno
import io
import json
import os
import random
import sys
import traceback
import warnings
from collections.abc import Iterable
from contextlib import redirect_stdout
from datetime import date
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from . import confine
from .result import to_table

CHANNEL = 3
FILENAME = "<step>"
MOST_PRINTED = 20_000


class NoResult(Exception):
    pass


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def main(parent: int) -> NoReturn:
    with open(CHANNEL, "rb", closefd=False) as channel:
        job = json.loads(channel.readline())
    os.chdir(job["folder"])
    os.environ.clear()
    os.environ["HOME"] = os.environ["TMPDIR"] = job["folder"]
    try:
        confine.lock_in(job, parent)
    except Exception as error:
        _reply({"unconfined": f"The system refused to confine them ({error})."})
    try:
        _reply(*_run(job))
    except MemoryError:
        _reply({"limit": "memory"})
    except BaseException as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
        _reply(
            {
                "failure": {
                    "type": type(error).__name__,
                    "text": str(error)[:999],
                    "line": lines[-1] if lines else None,
                }
            }
        )


def rehearse() -> None:
    """Run a step once before forking, so that no child pays for lazy imports."""
    file = pa.BufferOutputStream()
    pq.write_table(pa.table({"a": ["x"], "b": [1.5], "c": [date.min]}), file)
    code = "t.merge(t).groupby('a').b.sum()"
    tables = {"t": file.getvalue()}
    _run({"code": code, "tables": tables, "parameters": {}, "dates": [], "answers": {}})


def _run(job: dict[str, Any]) -> tuple[dict[str, Any], pa.Table]:
    def ask(question: object, options: Iterable[object] = ()) -> str:
        if str(question) not in job["answers"]:
            _reply({"question": str(question), "options": [str(option) for option in options]})
        return str(job["answers"][str(question)])

    params = job["parameters"] | {n: pd.Timestamp(job["parameters"][n]) for n in job["dates"]}
    names = {"__name__": "__main__", "pd": pd, "np": np, "params": params, "ask": ask}
    for name, path in job["tables"].items():
        table = pq.ParquetFile(path, pre_buffer=False).read(use_threads=False)
        names[name] = table.to_pandas(date_as_object=False, use_threads=False)
    random.seed(0)
    np.random.seed(0)
    with redirect_stdout(Printed()) as printed:
        exec(job["code"], names)
    return {"printed": printed.getvalue(), "trace": {}}, to_table(names.get("result"))


def _reply(header: dict[str, Any], table: pa.Table | None = None) -> NoReturn:
    with open(CHANNEL, "wb") as channel:
        channel.write(json.dumps(header).encode() + b"\n")
        if table is not None:
            with pa.ipc.new_stream(channel, table.schema) as stream:
                stream.write_table(table, max_chunksize=65_536)
    os._exit(0)
