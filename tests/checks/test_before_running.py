import threading
from datetime import date, timedelta

import pytest

from planexec.checks import cautions, columns_used


def months(count):
    return {"month": [date(2020 + n // 12, n % 12 + 1, 1) for n in range(count)]}


def days(count):
    return {"day": [date(2024, 1, 1) + timedelta(n) for n in range(count)]}


@pytest.mark.parametrize(
    ("instruction", "code", "history", "warning"),
    [
        ("Forecast revenue", "", months(6), "6 months"),
        ("预测下个季度的销售额", "", months(6), "6 months"),
        ("Predict next year's sales", "", days(182), "6 months"),
        ("Forecast next month", "", days(182), "6 months"),
        ("Fit it", "ARIMA(t.v).fit().forecast(3)", months(6), "6 months"),
        ("Forecast sales", "", {"period": ["2024-01", "2024-02", "2024-03"]}, "3 months"),
        ("Forecast sales", "", {"月份": ["1月", "2月", "3月", "4月"]}, "4 months"),
        ("Forecast sales", "", {"year": [2022, 2023, 2024]}, "3 years"),
        ("Forecast the next 5 years", "", months(24), "2 years"),
        ("Forecast the next six months", "", months(36), None),
        ("Forecast the next 7 days", "", days(182), None),
        ("Predict which customers churn", "", months(6), None),
        ("Compare sales with the forecast", "", months(6) | {"forecast": [1] * 6}, None),
    ],
)
def test_only_a_forecast_from_a_short_history_warns(box, save, instruction, code, history, warning):
    found = cautions("python", code, instruction, {"t": save("t", history)}, box, threading.Event())
    assert [warning in text for text in found] == ([True] if warning else [])


def test_a_step_that_is_no_forecast_opens_no_table(box, tmp_path):
    tables = {"t": tmp_path / "absent.parquet"}
    assert cautions("sql", "FROM t", "Sum by month", tables, box, threading.Event()) == []


@pytest.mark.parametrize(
    ("kind", "code", "used"),
    [
        ("sql", "SELECT count(*) FROM t", ""),
        ("sql", "SELECT sum(A) AS b FROM t WHERE c > 0", "ac"),
        ("sql", "FROM t", "abc"),
        ("sql", "SELECT * EXCLUDE (b) FROM t", "ac"),
        ("sql", "WITH x AS (SELECT * FROM t) SELECT a FROM x", "a"),
        ("sql", "WITH x AS (SELECT * FROM t) SELECT * FROM x", "abc"),
        ("sql", "SELECT count(*) FROM (SELECT DISTINCT * FROM t)", "abc"),
        ("sql", "SELECT u.*, u.c FROM t JOIN u USING (a)", "a"),
        ("sql", "SELECT max(COLUMNS(*)) FROM t", "abc"),
        ("sql", "SUMMARIZE t", "abc"),
        ("sql", "PIVOT t ON a USING sum(b)", "abc"),
        ("sql", "SELECT a FROM u", ""),
        ("sql", "SELECT (", "abc"),
        ("python", "result = len(t) + t.shape[0]", ""),
        ("python", "result = t.groupby('a').b.sum()", "ab"),
        ("python", "x = t[t.a > 0].copy()\nresult = x['c'].mean()", "ac"),
        ("python", "result = t.query('a > 1').loc[:, ['b']]", "ab"),
        ("python", "result = t.groupby('a').agg(n=('b', 'sum'))", "ab"),
        ("python", "result = t.merge(u, on='a').b.sum()", "ab"),
        ("python", "result = t.describe()", "abc"),
        ("python", "result = t[t.a > 0]", "abc"),
        ("python", "result = len(t.dropna())", "abc"),
        ("python", "result = [t[name].sum() for name in t.columns]", "abc"),
        ("python", "result = t.iloc[:, 1].sum()", "abc"),
        ("think", "", "abc"),
    ],
)
def test_a_column_counts_as_used_if_the_result_may_depend_on_it(kind, code, used):
    assert columns_used(kind, code, "t", ["a", "b", "c"]) == set(used)
