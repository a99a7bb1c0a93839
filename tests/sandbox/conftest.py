import threading
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.sandbox import CodeError, Limits, Sandbox


class Steps:
    """A sandbox with one table, whose names are values that must not leak."""

    def __init__(self, folder, limits):
        self.scratch = folder / "scratch"
        self.box = Sandbox(self.scratch, limits)
        self.tables = {"sales": folder / "sales.parquet"}
        columns = {
            "name": ["Zelda", "Yusuf", "Zelda"],
            "amount": [1.5, 2.0, None],
            "day": [date(2024, 1, 31), date(2024, 2, 1), date(2024, 2, 2)],
        }
        pq.write_table(pa.table(columns), self.tables["sales"])

    def run(self, kind, code, parameters=None, answers=None, stop=None, **tables):
        given = (code, self.tables | tables, parameters or {})
        if kind == "sql":
            return self.box.run_sql(*given, stop or threading.Event())
        return self.box.run_python(*given, answers or {}, stop or threading.Event())

    def columns(self, kind, code, **options):
        return self.run(kind, code, **options).table.to_pydict()

    def error(self, kind, code, **options):
        with pytest.raises(CodeError) as caught:
            self.run(kind, code, **options)
        return caught.value


def _steps(tmp_path_factory, limits):
    made = Steps(tmp_path_factory.mktemp("sandbox"), limits)
    made.box.warm()
    yield made
    made.box.close()


@pytest.fixture(scope="session")
def steps(tmp_path_factory):
    yield from _steps(tmp_path_factory, Limits(memory_mb=400, output_mb=5))


@pytest.fixture
def hurried(tmp_path_factory):
    yield from _steps(tmp_path_factory, Limits(seconds=0.5))
