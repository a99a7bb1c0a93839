import threading

import pytest

from planexec.checks import Subject, builtin_checks

BY_REGION = "SELECT region, sum(amount) AS revenue"
SHARES = "g = sales.groupby('region', as_index=False).amount.sum()\ng['share'] = "

RIGHT = [
    "SELECT round(100.0 * sum(amount) / 12, 2) FROM sales WHERE amount > 150.5 LIMIT 20",
    "SELECT CASE WHEN amount > 250 THEN 'big' ELSE 'small' END, quantile_cont(qty, 0.9) "
    "FROM sales GROUP BY 1",
    "SELECT floor(amount / 75) * 75 AS band, count(*) FROM sales GROUP BY 1",
    "SELECT region, NULL AS note, 2024 AS year FROM sales",
    "SELECT channel FROM sales UNION ALL SELECT 'none'",
    "SELECT id, channel FROM sales WHERE id = 2",
    "WITH sales AS (FROM sales WHERE qty > 1) SELECT count(*) FROM sales",
    "WITH b(lo, hi, band) AS (VALUES (0, 250, 'S'), (250, 999, 'L')) "
    "SELECT band, count(*) FROM sales JOIN b ON amount >= lo AND amount < hi GROUP BY 1",
    f"{BY_REGION}, avg(qty) AS typical, count(DISTINCT product) AS products FROM sales GROUP BY 1 "
    "UNION ALL SELECT 'Total', sum(amount), avg(qty), count(DISTINCT product) FROM sales",
    f"{BY_REGION}, round(100 * revenue / sum(revenue) OVER (), 1) AS pct FROM sales GROUP BY 1",
    f"{BY_REGION}, revenue / sum(revenue) OVER () AS share FROM sales GROUP BY 1 "
    "ORDER BY 2 DESC LIMIT 2",
    f"{BY_REGION}, month, revenue / sum(revenue) OVER (PARTITION BY month) AS share "
    "FROM sales GROUP BY region, month",
    f"{BY_REGION}, sum(amount) FILTER (month = 1) / revenue AS early_share FROM sales GROUP BY 1",
    "SELECT month, count(*) AS n, n / 6 AS share FROM sales GROUP BY ROLLUP (month)",
    "SELECT product, amount / sum(amount) OVER (PARTITION BY region) AS share FROM sales",
    "result = pd.crosstab(sales.region, sales.month, margins=True, normalize='index')",
    "result = sales.groupby(pd.cut(sales.qty, [0, 2, 4])).amount.sum()",
    "SELECT qty, amount, qty * amount AS total FROM sales",
    "sales = sales.dropna()\nresult = sales.amount.quantile(0.9) * 1.5",
    "cut = 215.5\nresult = sales[sales.amount > cut * 1.2].head(25)",
    "result = pd.cut(sales.amount, [0, 150, 350, 999]).value_counts()",
    "result = sales.region.map({'North': 1, 'South': 2, 'East': 3}).mean()",
    "rows = []\nfor r, g in sales.groupby('region'):\n    rows.append({'r': r, 'n': len(g)})\n"
    "result = pd.DataFrame(rows)",
    "if len(sales) > 40:\n    result = 'many'\nelse:\n    result = 'few'",
    "result = sales.pivot_table('amount', 'region', 'month', 'sum', margins=True)",
    "result = sales.groupby('channel', dropna=False).amount.sum()",
    SHARES + "g.amount / g.amount.sum()\nresult = g",
]
WRONG = [
    ("not_empty", "SELECT * FROM sales WHERE region = 'north'"),
    ("not_empty", "SELECT sum(amount) FROM sales WHERE false"),
    (
        "not_empty conversions",
        "SELECT region, sum(try_cast(product AS INT)) AS amount FROM sales GROUP BY 1",
    ),
    (
        "not_empty conversions",
        "result = sales.assign(n=pd.to_numeric(sales.region, errors='coerce'))",
    ),
    ("finite", "SELECT amount / (month - 1) FROM sales"),
    ("finite", "result = sales.amount / 0"),
    ("reads_inputs", "SELECT 1 AS sales"),
    ("reads_inputs", "WITH sales AS (SELECT 5 AS amount) SELECT sum(amount) FROM sales"),
    ("reads_inputs", "WITH unused AS (FROM sales) SELECT 5 AS amount"),
    ("reads_inputs", "sales = pd.DataFrame({'amount': [1, 2, 3]})\nresult = sales.amount.mean()"),
    ("reads_inputs", "print(sales.head())\nresult = 7"),
    ("typed_data", "SELECT sum(amount) * 7.23 FROM sales"),
    ("typed_data", "SELECT count(*), 1515.75 AS revenue FROM sales"),
    ("typed_data", "SELECT amount FROM sales UNION ALL SELECT 480"),
    ("typed_data", "SELECT sum(CASE region WHEN 'East' THEN 0.83 ELSE 1 END * amount) FROM sales"),
    ("typed_data", "rates = {'North': 1.13}\nresult = sales.amount * sales.region.map(rates)"),
    ("typed_data", "result = {'rows': len(sales), 'last_year': 1234.5}"),
    ("typed_data", "result = pd.concat([sales, pd.DataFrame({'amount': [100, 250]})])"),
    (
        "totals",
        f"{BY_REGION} FROM sales WHERE month = 1 GROUP BY 1 "
        "UNION ALL SELECT '合计', sum(amount) FROM sales",
    ),
    (
        "totals",
        f"{BY_REGION}, revenue / (SELECT sum(amount) FROM sales) AS share "
        "FROM sales WHERE month = 1 GROUP BY 1",
    ),
    ("totals", "SELECT qty, month AS n, qty + month + (id = 3)::INT AS total FROM sales"),
    ("totals", SHARES + "100 * g.amount / g.amount.max()\nresult = g"),
    ("totals", "result = sales.groupby('channel').amount.sum()"),
    ("totals", "result = sales.groupby('channel').agg({'amount': 'sum'})"),
]


@pytest.mark.parametrize("code", RIGHT)
def test_a_right_step_passes(failures, code):
    assert failures(code) == {}


@pytest.mark.parametrize(("check", "code"), WRONG)
def test_a_wrong_step_fails_the_check_that_is_meant_for_it(failures, check, code):
    assert failures(code).keys() == set(check.split())


@pytest.mark.parametrize(
    ("factor", "given"),
    [
        ("1.17", {"instruction": "Add 17% tax"}),
        ("0.83", {"instruction": "Take off 17 percent"}),
        ("35000", {"instruction": "每单3.5万"}),
        ("1250.5", {"instruction": "At 1,250.50 each"}),
        ("7.23", {"parameters": {"rate": 7.23}}),
        ("7.23", {"by_model": False}),
    ],
)
def test_a_number_that_a_person_gave_is_not_typed_data(failures, factor, given):
    assert failures(f"SELECT sum(amount) * {factor} FROM sales", **given) == {}


@pytest.mark.parametrize("code", ["SELECT 42 AS x", "result = 42"])
def test_only_a_person_may_state_a_value_from_nowhere(failures, code):
    assert failures(code, by_model=False) == {}
    assert failures(code).keys() == {"typed_data"}


def test_a_need_may_be_listed_only_for_ordering(failures):
    assert failures("FROM sales", needs=["sales", "products"], by_model=False) == {}
    assert failures("SELECT 1", needs=["sales"], by_model=False).keys() == {"reads_inputs"}


def test_safe_evidence_leaves_out_the_figures(failures):
    finding = failures(next(code for check, code in WRONG if check == "totals"))["totals"]
    assert "580.75" in finding.evidence
    assert "1,515.75" in finding.evidence
    assert not any(map(str.isdigit, finding.safe_evidence))


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        ("think", ["It depends."], {"not_empty": True}),
        ("think", [" \n"], {"not_empty": False}),
        ("chart", [1.0, float("inf")], {"not_empty": True, "finite": False}),
    ],
)
def test_checks_that_do_not_apply_are_left_out(box, save, kind, cells, expected):
    code = "{type: bar, x: value, y: value}" * (kind == "chart")
    subject = Subject(kind, code, True, "", {}, {}, save("result", {"value": cells}), {})
    findings = builtin_checks(subject, box, threading.Event())
    assert {finding.name: finding.passed for finding in findings} == expected
