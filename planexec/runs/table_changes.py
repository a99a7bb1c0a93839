"""Which rows and cells differ between two stored tables, of any size."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pyarrow as pa

from planexec.report.results import Result, Source
from planexec.report.values import exact, show

LISTED = 200
MOST_KEYS = 6


@dataclass
class TableChanges:
    """Counts are of the whole tables; lists hold the first `LISTED`."""

    old_rows: int
    new_rows: int
    columns_gone: list[str]
    columns_added: list[str]
    keys: list[str] = field(default_factory=list)
    """The columns by which rows were paired. With none, a changed row is gone and added."""
    gone_count: int = 0
    added_count: int = 0
    changed_count: int = 0
    by_column: dict[str, int] = field(default_factory=dict)
    gone: list[dict[str, str]] = field(default_factory=list)
    added: list[dict[str, str]] = field(default_factory=list)
    cells: list[dict[str, str]] = field(default_factory=list)
    """Each with its `row`, `column`, `old` and `new`."""

    @property
    def summary(self) -> str:
        counts = {
            "Rows changed": self.changed_count,
            "Rows only in the first": self.gone_count,
            "Rows only in the second": self.added_count,
        }
        parts = [f"{what}: {count:,}." for what, count in counts.items() if count]
        for side, names in (("first", self.columns_gone), ("second", self.columns_added)):
            parts += [f"Columns only in the {side}: {', '.join(names)}."] * bool(names)
        return " ".join(parts) or "The same values, apart from their order or type."


def table_changes(old: Path, new: Path) -> TableChanges:
    a, b = (Result("", Source("sql", path, "")) for path in (old, new))
    shared = [name for name in b.types if name in a.types]
    found = TableChanges(
        a.count,
        b.count,
        [name for name in a.types if name not in shared],
        [name for name in b.types if name not in shared],
    )
    if not shared:
        return found
    with TemporaryDirectory() as spill, duckdb.connect(config={"temp_directory": spill}) as db:
        _load(db, "a", a, b, shared)
        _load(db, "b", b, a, shared)
        keys = [] if a.count == b.count == 1 else _keys(db, a, b, shared)
        found.keys = [shared[at] for at in keys]
        if keys or a.count == b.count == 1:
            same_row = " AND ".join(f"a.c{at} IS NOT DISTINCT FROM b.c{at}" for at in keys)
            _cells(db, found, shared, keys, same_row or "true")
            only = f"SELECT * FROM {{}} ANTI JOIN {{}} ON {same_row or 'true'}"
        else:
            only = "FROM {} EXCEPT ALL FROM {}"
        found.gone_count, found.gone = _rows(db, only.format("a", "b"), shared)
        found.added_count, found.added = _rows(db, only.format("b", "a"), shared)
    return found


def _load(
    db: duckdb.DuckDBPyConnection, view: str, table: Result, other: Result, shared: list[str]
) -> None:
    """Columns go by position, so that no name from a file becomes part of a query."""
    positions = {name: at for at, name in enumerate(table.types, 1)}

    def column(at: int, name: str) -> str:
        alike = table.types[name] == other.types[name] or (
            name in table.numeric and name in other.numeric
        )
        return f"#{positions[name]}{'' if alike else '::VARCHAR'} AS c{at}"

    columns = ", ".join(column(at, name) for at, name in enumerate(shared))
    db.read_parquet(str(table.source.path)).project(columns).create_view(view)


def _keys(db: duckdb.DuckDBPyConnection, a: Result, b: Result, shared: list[str]) -> list[int]:
    """The fewest leading label columns that tell the rows of both tables apart."""
    labels = [at for at, name in enumerate(shared) if name in a.labels and name in b.labels]
    candidates = [labels[:size] for size in range(1, min(len(labels), MOST_KEYS) + 1)]
    if len(shared) > 1 and 0 not in labels and pa.types.is_integer(b.types[shared[0]]):
        candidates.append([0])
    for keys in candidates:
        columns = ", ".join(f"c{at}" for at in keys)
        repeats = "SELECT 1 FROM {} GROUP BY " + columns + " HAVING count(*) > 1 LIMIT 1"
        if not any(db.execute(repeats.format(view)).fetchall() for view in "ab"):
            return keys
    return []


def _cells(
    db: duckdb.DuckDBPyConnection,
    found: TableChanges,
    shared: list[str],
    keys: list[int],
    same_row: str,
) -> None:
    types = zip(db.view("a").types, db.view("b").types, strict=True)
    tests = {
        at: f"a.c{at} IS DISTINCT FROM b.c{at}"
        # Adding floats in another order changes their last digits.
        + f" AND (abs(a.c{at} - b.c{at}) < 1e-13 * abs(a.c{at})) IS NOT TRUE" * (x == y == "DOUBLE")
        for at, (x, y) in enumerate(types)
        if at not in keys
    }
    if not tests:
        return
    changed = f"FROM a JOIN b ON {same_row} WHERE ({') OR ('.join(tests.values())})"
    counts = ", ".join(f"count(*) FILTER ({test})" for test in tests.values())
    ((found.changed_count, *each),) = db.execute(f"SELECT count(*), {counts} {changed}").fetchall()
    found.by_column = {shared[at]: count for at, count in zip(tests, each, strict=True) if count}
    columns = "".join(f"a.c{at} AS a{at}, b.c{at} AS b{at}, " for at in range(len(shared)))
    columns += ", ".join(f"{test} AS differs{at}" for at, test in tests.items())
    order = ", ".join(f"a{at}" for at in keys or [0])
    for row in _fetch(db, f"SELECT {columns} {changed} ORDER BY {order} LIMIT {LISTED}"):
        which = ", ".join(show(row[f"b{at}"], shared[at]) for at in keys)
        for at in (at for at in tests if row[f"differs{at}"]):
            values = row[f"a{at}"], row[f"b{at}"]
            old, new = (show(value, shared[at]) for value in values)
            old, new = (old, new) if old != new else map(exact, values)
            found.cells.append({"row": which, "column": shared[at], "old": old, "new": new})
    del found.cells[LISTED:]


def _rows(
    db: duckdb.DuckDBPyConnection, query: str, shared: list[str]
) -> tuple[int, list[dict[str, str]]]:
    rows = _fetch(db, f"SELECT *, count(*) OVER () AS n FROM ({query}) ORDER BY ALL LIMIT {LISTED}")
    listed = [{name: show(row[f"c{at}"], name) for at, name in enumerate(shared)} for row in rows]
    return rows[0]["n"] if rows else 0, listed


def _fetch(db: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    return list(db.sql(query).to_arrow_table().to_pylist())
