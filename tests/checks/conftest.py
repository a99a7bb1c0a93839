import re
import threading
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.checks import Subject, builtin_checks
from planexec.sandbox import Limits, Sandbox

CUSTOMERS = {
    "customer": ["ann", "bob", "cy", "dee"],
    "segment": ["retail", "trade", "trade", "retail"],
    "credit": [500.0, 700.0, 900.0, 300.0],
}
TABLES = {
    "sales": {
        "id": [1, 2, 3, 4, 5, 6],
        "customer": ["ann", "ann", "bob", "cy", "cy", "bob"],
        "product": ["tea", "jam", "tea", "oil", "tea", "jam"],
        "region": ["North", "North", "South", "East", "East", "South"],
        "channel": ["web", None, "shop", "web", "shop", "web"],
        "month": [1, 2, 1, 1, 2, 2],
        "day": [date(2024, month, 3) for month in (1, 2, 1, 1, 2, 2)],
        "qty": [1, 2, 3, 4, 5, 6],
        "amount": [110.5, 220.0, 330.25, 140.0, 255.0, 460.0],
    },
    "customers": CUSTOMERS,
    "doubled": {name: [*values, values[1]] for name, values in CUSTOMERS.items()},
    "incomplete": {name: values[:2] + values[3:] for name, values in CUSTOMERS.items()},
    "top_customers": {"customer": ["bob", "cy"], "place": [1, 2]},
    "products": {"product": ["tea", "jam", "oil", "fig"], "price": [2.5, 4.0, 9.0, 1.0]},
    "some_prices": {"product": ["tea", "jam"], "price": [2.5, 4.0]},
    "targets": {
        "region": ["North", "North", "South", "South", "East", "East"],
        "month": [1, 2, 1, 2, 1, 2],
        "target": [100.0, 200.0, 300.0, 400.0, 150.0, 250.0],
    },
    "bands": {"low": [0, 200, 400], "high": [200, 400, 999], "band": ["S", "M", "L"]},
    "overlapping": {"low": [0, 200, 300], "high": [250, 400, 999], "band": ["S", "M", "L"]},
    "销售": {"客户": ["甲", "甲", "乙"], "金额": [10.0, 20.0, 40.0]},
    "客户表": {"客户": ["甲", "乙", "乙"], "城市": ["北京", "上海", "上海"]},
}


@pytest.fixture(scope="session")
def box(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("scratch"), Limits())
    sandbox.warm()
    yield sandbox
    sandbox.close()


@pytest.fixture
def save(tmp_path):
    def save(name, columns):
        pq.write_table(pa.table(columns), path := tmp_path / f"{name}.parquet")
        return path

    return save


@pytest.fixture
def step(box, save):
    """Really runs the code. Unless told otherwise, it needs the tables that it names."""

    def step(code, needs=None, by_model=True, instruction="", parameters=None, **own):
        known = TABLES | own
        if needs is None:
            needs = [name for name in known if re.search(rf"\b{name}\b", code)]
        tables = {name: save(name, known[name]) for name in needs}
        parameters, stop = parameters or {}, threading.Event()
        if re.match("SELECT|WITH|FROM|PIVOT", code):
            kind, outcome = "sql", box.run_sql(code, tables, parameters, stop)
        else:
            kind, outcome = "python", box.run_python(code, tables, parameters, {}, stop)
        result = save("result", outcome.table)
        return Subject(kind, code, by_model, instruction, parameters, tables, result, outcome.trace)

    return step


@pytest.fixture
def failures(box, step):
    def failures(code, **options):
        findings = builtin_checks(step(code, **options), box, threading.Event())
        return {finding.name: finding for finding in findings if not finding.passed}

    return failures
