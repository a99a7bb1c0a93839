from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime

import pytest

from planexec.sandbox import Asked


@pytest.mark.parametrize(
    ("code", "columns"),
    [
        ("result = 42", {"value": [42]}),
        ("sales.amount.sum()", {"value": [3.5]}),
        ("result = 1\nprint(2)", {"value": [1]}),
        ("result = {'a': np.int32(1), 'b': {'c': np.nan}}", {"a": [1], "b_c": [None]}),
        ("result = {'a': [1, 2], 'b': 'x'}", {"a": ["[1, 2]"], "b": ["x"]}),
        ("result = {'a': [1, 2], 'b': [3, 4]}", {"a": [1, 2], "b": [3, 4]}),
        ("result = [{'a': 1}, {'a': 2.5}]", {"a": [1.0, 2.5]}),
        ("result = [1, 'x', None]", {"value": ["1", "x", None]}),
        ("result = {'b', 'a'}", {"value": ["a", "b"]}),
        ("result = sales.name.unique()", {"value": ["Zelda", "Yusuf"]}),
        ("result = np.eye(2, dtype=int)", {"column_1": [1, 0], "column_2": [0, 1]}),
        ("result = np.float32(0.5) / 0", {"value": [float("inf")]}),
        ("result = 10**30", {"value": [1e30]}),
        ("result = sales.name.value_counts()", {"name": ["Zelda", "Yusuf"], "count": [2, 1]}),
        ("result = sales[sales.amount > 1.5][['name']]", {"name": ["Yusuf"]}),
        ("result = sales.loc[1]", {"name": ["Yusuf"], "amount": [2], "day": [date(2024, 2, 1)]}),
        ("result = sales[['amount']].agg(['max'])", {"label": ["max"], "amount": [2.0]}),
        (
            "result = sales.groupby('name').agg({'amount': ['sum', 'size']})",
            {"name": ["Yusuf", "Zelda"], "amount_sum": [2.0, 1.5], "amount_size": [1, 2]},
        ),
        (
            "result = sales.groupby(sales.day.dt.to_period('M')).size()",
            {"day": ["2024-01", "2024-02"], "value": [1, 2]},
        ),
        ("result = pd.cut(sales.amount, [0, 2])", {"amount": ["(0, 2]", "(0, 2]", None]}),
        ("result = sales.day.max() - sales.day.min()", {"value": [2.0]}),
        (
            "result = pd.Timestamp('2024-01-01 08:30+08:00')",
            {"value": [datetime(2024, 1, 1, 8, 30)]},
        ),
        (
            "result = pd.DataFrame([[1, 2, 3]], columns=['a', 'A', ''])",
            {"a": [1], "A_2": [2], "column_3": [3]},
        ),
    ],
)
def test_any_ordinary_value_becomes_a_table(steps, code, columns):
    assert steps.columns("python", code) == columns


def test_a_table_passes_through_both_languages_unchanged(steps):
    assert steps.run("python", "result = sales").table == steps.run("sql", "FROM sales").table


def test_parameters_compare_with_columns_and_printing_is_kept(steps):
    code = "print('你好')\nresult = (sales.day >= params['since']).sum() * params['rate']"
    outcome = steps.run("python", code, parameters={"since": date(2024, 2, 1), "rate": 0.5})
    assert (outcome.table.to_pydict(), outcome.printed) == ({"value": [1.0]}, "你好\n")


def test_a_question_ends_the_step_until_it_is_answered(steps):
    code = (
        "try:\n    result = ask('Drop May?', ['yes', 'no'])\nexcept BaseException:\n    result = 0"
    )
    with pytest.raises(Asked) as asked:
        steps.run("python", code)
    assert (asked.value.question, asked.value.options) == ("Drop May?", ["yes", "no"])
    assert steps.columns("python", code, answers={"Drop May?": "no"}) == {"value": ["no"]}


def test_chance_repeats(steps):
    code = "import random\n[random.random(), np.random.rand(), np.random.default_rng().random()]"
    assert steps.columns("python", code) == steps.columns("python", code)


def test_steps_at_once_keep_their_own_results_and_leave_no_trace(steps):
    def run(number):
        code = f"result = getattr(pd, 'mark', 0) + {number}\npd.mark = 100"
        return steps.columns("python", code), steps.columns("sql", f"SELECT {number} AS value")

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(run, range(24))) == [({"value": [n]},) * 2 for n in range(24)]
    assert not list(steps.scratch.glob("python-*"))


def test_the_statistics_libraries_work(steps):
    code = """
import statsmodels.formula.api as smf
from scipy.stats import linregress
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
t = pd.DataFrame({'x': [0, 1, 2, 3], 'y': [1, 3, 5, 7]})
RandomForestRegressor(3, n_jobs=-1).fit(t[['x']], t.y)
[linregress(t.x, t.y).slope, smf.ols('y ~ x', t).fit().params['x'],
 LinearRegression().fit(t[['x']], t.y).coef_[0]]
"""
    assert steps.columns("python", code)["value"] == pytest.approx([2, 2, 2])


@pytest.mark.parametrize(
    "code",
    [
        "sales['profit']",
        "sales.profit.sum()",
        "sales[['name', 'profit']]",
        "sales.groupby('profit').size()",
        "sales.groupby('name')['profit'].sum()",
        "sales.groupby('name').agg({'profit': 'sum'})",
        "sales.sort_values('profit')",
        "sales.query('profit > 0')",
        "sales.merge(sales, on='profit')",
    ],
)
def test_a_missing_column_is_named_beside_the_real_ones(steps, code):
    error = steps.error("python", code)
    assert (error.kind, error.column) == ("missing_column", "profit")
    assert "name, amount, day" in error.message


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = 1\ny = x / 0", "Line 2: y = x / 0\nZeroDivisionError"),
        ("x = (", "SyntaxError"),
        ("x = 1", "must set `result`"),
        ("result = len", "Set `result` to a table"),
        ("{'a': 1}['b']", "KeyError"),
        ("sales.set_index('name').loc['nobody']", "KeyError"),
        ("sales['amount'].fillna(0, inplace=True)\nresult = sales", "changes a copy"),
        ("sales['amount'][0] = 5\nresult = sales", "changes a copy"),
        ("sales.applymap(str)", "use DataFrame.map"),
        ("sales.ffill().fillna(method='ffill')", "Use .ffill()"),
        ("sales.resample('M', on='day').size()", "'ME'"),
        ("import plotnine", "use a chart step"),
        ("import os\nos._exit(0)", "without a result"),
        ("import os\nos.write(3, b'nonsense\\n')\nos._exit(0)", "could not be read"),
    ],
)
def test_an_error_says_what_to_fix(steps, code, said):
    error = steps.error("python", code)
    assert error.kind == "error"
    assert said in error.message
    assert said in error.safe_message


@pytest.mark.parametrize(
    "code",
    [
        "sales.name.astype(int)",
        "sales[sales.name[0]]",
        "getattr(sales, sales.name[0])",
        "sales.pivot(columns='name')['profit']",
        "raise type(sales.name[0], (Exception,), {})()",
        "result = type(sales.name[0], (), {})()",
    ],
)
def test_the_safe_message_holds_no_value(steps, code):
    error = steps.error("python", code)
    assert "Zelda" in error.message
    assert "Zelda" not in error.safe_message
