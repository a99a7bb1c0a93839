"""One step, from reading its job to writing its reply."""

import ast
import io
import json
import os
import random
import unicodedata
import warnings
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from datetime import date
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from . import watch
from .failure import describe
from .result import to_table

Job = dict[str, Any]

CHANNEL = 3
MOST_PRINTED = 20_000
BATCH_ROWS = 65_536


class NoResult(Exception):
    pass


class Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


def read_job() -> Job:
    with open(CHANNEL, "rb", closefd=False) as channel:
        return dict(json.loads(channel.readline()))


def main(job: Job, lock_in: Callable[[Job], None]) -> NoReturn:
    os.chdir(job["folder"])
    os.environ.clear()
    os.environ["HOME"] = os.environ["TMPDIR"] = job["folder"]
    try:
        lock_in(job)
    except Exception as error:
        reply({"unconfined": f"They could not be confined: {error}"})
    try:
        outcome = _run(job)
    except BaseException as error:
        reply(describe(error))
    reply(*outcome)


def rehearse() -> None:
    """Run a step once before forking, so that no child pays for lazy imports."""
    watch.install()
    file = pa.BufferOutputStream()
    pq.write_table(pa.table({"a": ["x"], "b": [1.5], "c": [date(2000, 1, 1)]}), file)
    code = "t.merge(t).groupby(['a', 'c']).b.sum()"
    tables = {"t": file.getvalue()}
    _run({"code": code, "tables": tables, "parameters": {}, "dates": [], "answers": {}})
    watch.trace.clear()


def _run(job: Job) -> tuple[dict[str, Any], pa.Table]:
    def ask(question: object, options: Iterable[object] = ()) -> str:
        if str(question) not in job["answers"]:
            reply({"question": str(question), "options": [str(option) for option in options]})
        return str(job["answers"][str(question)])

    params = job["parameters"] | {n: pd.Timestamp(job["parameters"][n]) for n in job["dates"]}
    names = {"__name__": "__main__", "pd": pd, "np": np, "params": params, "ask": ask}
    for name, path in job["tables"].items():
        if name in job["code"] or "globals" in job["code"]:
            table = pq.ParquetFile(path, pre_buffer=False).read(use_threads=False)
            # Python folds full-width letters in names; `ignore_metadata` keeps every column.
            names[unicodedata.normalize("NFKC", name)] = table.to_pandas(
                date_as_object=False, use_threads=False, ignore_metadata=True, self_destruct=True
            )
    _seed()
    warnings.simplefilter("error", pd.errors.ChainedAssignmentError)
    with redirect_stdout(Printed()) as printed:
        table = to_table(_execute(job["code"], names))
    return {"printed": printed.getvalue(), "trace": watch.trace}, table


def _seed() -> None:
    random.seed(0)
    np.random.seed(0)
    # An unseeded `default_rng()` draws its entropy from here.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits


def _execute(code: str, names: dict[str, Any]) -> object:
    tree = ast.parse(code)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    value = None
    try:
        exec(compile(tree, watch.FILENAME, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), watch.FILENAME, "eval"), names)
    except SystemExit as leaving:
        if leaving.code:
            raise
    if "result" not in names and value is None:
        raise NoResult
    return names.get("result", value)


def reply(header: dict[str, Any], table: pa.Table | None = None) -> NoReturn:
    with open(CHANNEL, "wb") as channel:
        channel.write(json.dumps(header).encode() + b"\n")
        if table is not None:
            with pa.ipc.new_stream(channel, table.schema) as stream:
                stream.write_table(table, max_chunksize=BATCH_ROWS)
    os._exit(0)
