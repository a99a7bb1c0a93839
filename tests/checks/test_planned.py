import threading

import pytest

from planexec.checks import check_problem, plan_check


@pytest.fixture
def check(box, step):
    code = "SELECT region, sum(amount) AS revenue FROM sales WHERE month = 1 GROUP BY 1"
    subject = step(code, parameters={"least": 120})
    return lambda sql: plan_check(sql, subject, box, threading.Event())


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) = 3 FROM result;",
        "SELECT revenue > 0 FROM result",
        "SELECT max(revenue) > $least AS ok FROM result",
        "WITH r AS (FROM result) SELECT NOT EXISTS (FROM r WHERE revenue < 0)",
    ],
)
def test_a_check_that_is_all_true_passes(check, sql):
    assert check_problem(sql) is None
    assert check(sql).passed


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        (
            "SELECT revenue > $least FROM result",
            "false in 1 of 3 rows. In one row, revenue is 110.5",
        ),
        ("SELECT NULL", "NULL"),
        ("SELECT nullif(revenue, 140) > 0 FROM result", "NULL in 1 of 3"),
        ("SELECT true FROM result WHERE false", "no rows"),
        ("SELECT 1", "neither true nor false"),
        ("SELECT 'true'", "neither true nor false"),
        ("SELECT true, true", "2 columns"),
        ("SELECT profit > 0 FROM result", "no column named 'profit'"),
        ("DROP VIEW result", "one SELECT"),
    ],
)
def test_anything_else_fails_and_says_why(check, sql, why):
    finding = check(sql)
    assert not finding.passed
    assert why in finding.evidence


def test_evidence_shows_both_sides(check):
    finding = check(
        "WITH r AS (FROM result) "
        "SELECT abs((SELECT sum(revenue) FROM r) - (SELECT sum(amount) FROM sales)) < 0.01"
    )
    assert "FROM r is 580.75" in finding.evidence
    assert "FROM sales is 1,515.75" in finding.evidence
    assert finding.safe_evidence == "The check gave false."


@pytest.mark.parametrize(
    "sql", ["", "the total is right", "SELECT 1; SELECT 2", "DELETE FROM result", "SELECT a, b"]
)
def test_text_that_cannot_be_a_check_is_explained(sql):
    assert check_problem(sql)
