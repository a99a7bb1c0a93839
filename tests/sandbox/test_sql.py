import random
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("sql", "columns"),
    [
        ("FROM sales SELECT count(*) AS n; -- all", {"n": [3]}),
        ("/* why */ WITH s AS (FROM sales) SELECT max(amount) AS copy FROM s", {"copy": [2.0]}),
        (
            "PIVOT (SELECT name, amount FROM sales WHERE day >= $since) ON name USING sum(amount)",
            {"Yusuf": [2.0], "Zelda": [None]},
        ),
        ("SELECT '$since' AS a, $since + 1 AS b", {"a": ["$since"], "b": [date(2024, 2, 2)]}),
        (
            "SELECT sum(1) a, 1.10 b, 0 / 0 c, 1 / 0 d, [1] e, INTERVAL 36 HOUR f, 1 a",
            {"a": [1], "b": [1.1], "c": [None], "d": [float("inf")], "e": ["[1]"], "f": [1.5]}
            | {"a_2": [1]},
        ),
    ],
)
def test_every_form_of_select_gives_plain_columns(steps, sql, columns):
    table = steps.run("sql", sql, parameters={"since": date(2024, 2, 1)}).table
    assert table.to_pydict() == columns
    assert set(table.schema.types) <= {pa.int64(), pa.float64(), pa.string(), pa.date32()}


def test_names_may_be_chinese(steps):
    options = {"parameters": {"下限": 1.6}, "销售": steps.tables["sales"]}
    sql = "SELECT count(*) AS 数量 FROM 销售 WHERE amount > $下限"
    assert steps.columns("sql", sql, **options) == {"数量": [1]}
    assert steps.columns("python", "len(销售)", **options) == {"value": [3]}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.text("a'\"\\$;-/*\n 中")
    | st.integers(-(2**62), 2**62)
    | st.floats(allow_nan=False)
    | st.booleans()
    | st.dates()
)
def test_a_parameter_is_only_ever_a_value(steps, value):
    assert steps.columns("sql", "SELECT $p AS p", parameters={"p": value}) == {"p": [value]}


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "SELECT 1; SELECT 2",
        "CREATE TABLE t AS PIVOT sales ON name",
        "SET threads = 4",
        "ATTACH 'other.db'",
        "COPY sales TO '0.parquet'",
        "WITH c AS (COPY (SELECT 1) TO '0.parquet' (USE_TMP_FILE false)) FROM c",
        "FROM query('SELECT 1')",
        'FROM "enable_logging" /* */ ()',
        "FROM read_text('0.parquet')",
    ],
)
def test_anything_but_one_reading_query_is_refused(steps, sql):
    assert steps.error("sql", sql).kind == "refused"


def test_a_query_sees_only_its_own_tables(steps):
    steps.run("sql", "FROM earlier", earlier=steps.tables["sales"])
    assert "The tables are: sales." in steps.error("sql", "FROM earlier").message
    assert steps.error("sql", "FROM '1.parquet'").kind == "error"
    assert "Permission" in steps.error("sql", f"FROM '{steps.tables['sales']}'").message


def test_order_and_sums_repeat_and_a_filter_keeps_file_order(steps, tmp_path):
    chance = random.Random(0)
    values = [chance.lognormvariate(0, 8) for _ in range(150_000)]
    table = pa.table({"n": range(len(values)), "v": values})
    pq.write_table(table, path := tmp_path / "t.parquet", row_group_size=5000)
    for sql in (
        "SELECT n % 977, sum(v), random() FROM t GROUP BY 1",
        "SELECT n FROM t ORDER BY n % 3 LIMIT 9000",
    ):
        assert steps.run("sql", sql, t=path).table == steps.run("sql", sql, t=path).table
    kept = steps.columns("sql", "SELECT n FROM t WHERE v > 1", t=path)["n"]
    assert kept == [n for n, value in enumerate(values) if value > 1]


@pytest.mark.parametrize("sql", ["SELECT profit FROM sales", "SELECT s.profit FROM sales s"])
def test_a_missing_column_is_named_beside_the_real_ones(steps, sql):
    error = steps.error("sql", sql)
    assert (error.kind, error.column) == ("missing_column", "profit")
    assert "name, amount, day" in error.message
    assert "profit" in error.safe_message


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT name::INT FROM sales",
        "SELECT strptime(name, '%Y') FROM sales",
        "SELECT error('Binder Error: ' || name) FROM sales",
        "SELECT #3::INT FROM (PIVOT sales ON name USING max(name || day))",
    ],
)
def test_the_safe_message_holds_no_value(steps, sql):
    error = steps.error("sql", sql)
    assert "Zelda" in error.message or "Yusuf" in error.message
    assert "Zelda" not in error.safe_message
    assert "Yusuf" not in error.safe_message
