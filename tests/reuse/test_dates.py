from datetime import date, timedelta
from random import Random

import duckdb
import pandas as pd
import pytest

from planexec.plan.lifting import lift_dates, periods_left
from planexec.plan.model import Plan, with_dates
from planexec.plan.periods import shifted
from planexec.sandbox.query import bind

DAYS = pd.date_range("2023-12-01", "2024-04-30")
TABLE = pd.DataFrame({"d": DAYS, "t": DAYS.strftime("%Y-%m-%d"), "n": range(len(DAYS))})
FEBRUARY = {"start_date": "2024-02-01", "end_date": "2024-02-29"}


def lifted(kind, code):
    step = {"id": "s", "kind": kind, "code": code, "needs": ["销售"]}
    return lift_dates(Plan(inputs={"销售": "x"}, steps=[step]), set(TABLE), {"t"})


def value_of(plan):
    (step,) = plan.steps
    if step.kind == "sql":
        with duckdb.connect() as db:
            db.register("销售", TABLE)
            return db.sql(bind(step.code, with_dates(plan.values))).fetchall()
    names = {"销售": TABLE, "pd": pd, "params": plan.values}
    exec(step.code, names)
    return names["result"]


@pytest.mark.parametrize(
    ("kind", "test", "values"),
    [
        ("sql", "d BETWEEN '2024-02-01' AND DATE '2024-02-29'", FEBRUARY),
        ("sql", "t >= '2024-02-01' AND '2024-02-29'::DATE >= d", FEBRUARY),
        ("sql", "d >= make_date(2024, 2, 1) AND d <= strptime('2024-02-29', '%Y-%m-%d')", FEBRUARY),
        ("sql", "d < TIMESTAMP '2024-02-29 12:00:00'", {"end_date": "2024-02-29 12:00:00"}),
        ("sql", "strftime(d, '%Y-%m') <> '2024-03'", {"excluded_month": "2024-03"}),
        ("sql", "t LIKE '2024-03-%'", {"chosen_month": "2024-03"}),
        (
            "sql",
            "year(d) = 2024 AND month(d) NOT IN (3)",
            {"chosen_year": 2024, "excluded_month": 3},
        ),
        ("sql", "extract(quarter FROM d) = 1 AND n < 2000", {"chosen_quarter": 1}),
        ("sql", "date_diff('month', d, d) < 3 AND n > 3", {}),
        ("python", "销售.d.between('2024-02-01', pd.Timestamp(2024, 2, 29))", FEBRUARY),
        ("python", """销售.eval("d >= '2024-02-01'")""", {"chosen_date": "2024-02-01"}),
        ("python", "(销售.d.dt.year == 2024) & (销售.n > 3)", {"chosen_year": 2024}),
        ("python", "~销售.d.dt.month_name().isin(['March'])", {"excluded_month": "March"}),
    ],
)
def test_a_typed_date_becomes_a_parameter_and_the_answer_stays(kind, test, values):
    forms = {"sql": "SELECT sum(n) FROM 销售 WHERE {}", "python": "result = 销售[{}].n.sum()"}
    plan = lifted(kind, code := forms[kind].format(test))
    assert (plan.values, periods_left(plan.steps[0])) == (values, [])
    assert value_of(plan) == value_of(plan.replace(steps=[plan.steps[0].replace(code=code)]))


def test_a_period_that_cannot_be_lifted_is_still_noticed():
    plan = lifted("sql", "SELECT sum(n) AS revenue_2024 FROM 销售 WHERE n > 20240301")
    assert periods_left(plan.steps[0]) == ["2024", "20240301"]


def test_a_suggested_month_keeps_its_first_and_last_day():
    random = Random(0)

    def month():
        first = date(random.randint(2020, 2030), random.randint(1, 12), 1)
        return str(first), str((first + timedelta(31)).replace(day=1) - timedelta(1))

    for _ in range(300):
        old, new = month(), month()
        assert tuple(shifted(day, "date", old[1], new[1]) for day in old) == new
