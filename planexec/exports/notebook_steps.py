"""Runs a notebook's steps by the rules under which the report's figures were made.

This file and the modules that it imports are copied beside each exported notebook.
"""

import ast
import math
import random
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from planexec.plan.chart import parse_chart
from planexec.plan.drawing import vega_lite
from planexec.report.values import exact
from planexec.sandbox.inside.result import to_table
from planexec.sandbox.plain import plain_table
from planexec.sandbox.query import bind, query_problem, quote_name


class Chart:
    """Drawn by the notebook itself, with no script from elsewhere."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = spec

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return {"application/vnd.vegalite.v5+json": self.spec, "text/plain": "(a Vega-Lite chart)"}


class Steps:
    """`steps["name"]` is an input or a result, as a DataFrame of its own."""

    def __init__(self, folder: str, parameters: Mapping[str, Any]) -> None:
        self.folder, self.parameters = Path(folder).resolve(), parameters
        self._scratch = TemporaryDirectory()
        self._paths: dict[str, Path] = {}
        pd.set_option("display.html.use_mathjax", False)

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = pq.read_table(self._paths[name])
        return table.to_pandas(date_as_object=False, ignore_metadata=True)

    def load(self, name: str, file: str) -> pd.DataFrame:
        self._paths[name] = self.folder / file
        return self[name]

    def sql(self, name: str, needs: Sequence[str], code: str) -> pd.DataFrame:
        if problem := query_problem(code):
            raise problem
        # With more threads, row order and the last digits of sums change from run to run.
        with duckdb.connect(config={"threads": 1, "python_enable_replacements": False}) as database:
            paths = [str(self._paths[need]) for need in needs]
            database.execute("SET allowed_paths = ?::VARCHAR[]", [paths])
            database.execute("SET enable_external_access = false; SELECT setseed(0)").fetchall()
            for need, path in zip(needs, paths, strict=True):
                file = path.replace("'", "''")
                database.execute(f"CREATE VIEW {quote_name(need)} AS FROM read_parquet('{file}')")
            return self._keep(name, database.sql(bind(code, self.parameters)).to_arrow_table())

    def python(
        self,
        name: str,
        needs: Sequence[str],
        code: str,
        parameters: Sequence[str] = (),
        answers: Mapping[str, str] | None = None,
    ) -> pd.DataFrame:
        def ask(question: object, options: Iterable[object] = ()) -> str:
            return (answers or {})[str(question)]

        given = ((key, self.parameters[key]) for key in parameters)
        params = {key: str(value) if isinstance(value, date) else value for key, value in given}
        names = {"__name__": "__main__", "pd": pd, "np": np, "params": params, "ask": ask}
        names |= {unicodedata.normalize("NFKC", need): self[need] for need in needs}
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
        return self._keep(name, to_table(execute(code, names)))

    def chart(self, name: str, needs: Sequence[str], code: str) -> Chart:
        spec = parse_chart(code)
        table = pq.read_table(self._paths[needs[0]]).select(spec.columns)
        self._keep(name, table)
        return Chart(vega_lite(spec, table.to_pylist()) | {"width": 560})

    def figures(self, file: str, header: Sequence[str]) -> pd.DataFrame:
        """Each of the report's figures beside the cell as it has just been worked out."""
        figures, rows = pq.read_table(self.folder / file).to_pylist(), []
        tables = {step: pq.read_table(self._paths[step]) for step in {f["step"] for f in figures}}
        for figure in figures:
            table, row, column = tables[figure["step"]], figure["row"], figure["column"]
            if row is None:
                now = str(table.num_rows)
            else:
                there = column in table.column_names and row < table.num_rows
                now = exact(table[column][row].as_py() if there else None)
            rows.append((figure["label"], figure["text"], now, _same(now, figure["value"])))
        return pd.DataFrame(rows, columns=list(header))

    def _keep(self, name: str, table: pa.Table) -> pd.DataFrame:
        path = Path(self._scratch.name) / f"{name}.parquet"
        table = plain_table(table)
        text = [field.name for field in table.schema if field.type == "string"]
        pq.write_table(table, path, use_dictionary=text, row_group_size=1 << 17)
        self._paths[name] = path
        return self[name]


def execute(code: str, names: dict[str, Any]) -> object:
    """What the code left in `result`, or else the value of its last line."""
    tree, value = ast.parse(code), None
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    try:
        exec(compile(tree, "<step>", "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), "<step>", "eval"), names)
    except SystemExit as leaving:
        if leaving.code:
            raise
    return names.get("result", value)


def _same(now: str, recorded: str) -> bool:
    try:
        return now == recorded or math.isclose(float(now), float(recorded), rel_tol=1e-12)
    except ValueError:
        return False
