import pandas as pd
import pytest

from planexec.checks import Subject
from planexec.checks.methods import check_methods, check_slips

SPREAD = "Give the standard deviation of price."
SHARE = "What percentage of price is missing?"


def faults(folder, asked, code, value=0.25):
    pd.DataFrame({"price": [1.0, None]}).to_parquet(folder / "t.parquet")
    pd.DataFrame({"percent_missing": [value]}).to_parquet(folder / "result.parquet")
    kind, tables = "sql" if code.startswith("SELECT") else "python", {"t": folder / "t.parquet"}
    subject = Subject(kind, code, True, asked, {}, tables, folder / "result.parquet", {}, asked)
    return [f.evidence for f in (*check_methods(subject), *check_slips(subject)) if not f.passed]


@pytest.mark.parametrize(
    ("asked", "code", "hint"),
    [
        (SPREAD, "result = np.std(t['price'])", "t['price'].std()"),
        (SPREAD, "std = t.price.mean()\nresult = {'std': std}", ".std()"),
        ("求价格的中位数", "SELECT avg(price) AS median FROM t", "median()"),
        ("Count the missing prices.", "result = len(t.price.isna())", ".sum()"),
        ("Mean of the dear ones.", "dear = t[t.price > 3]\nresult = t.price.mean()", "never uses"),
        ("List the text columns.", "result = [c for c in t if t[c].dtype == 'object']", "'str'"),
        ("Count the dear ones.", "result = (t.price > 3).count()", ".sum()"),
        (SHARE, "result = {'percent_missing': t.price.isna().mean()}", "100"),
    ],
)
def test_a_plausible_figure_from_the_wrong_method_is_caught_with_a_hint(
    tmp_path, asked, code, hint
):
    (found,) = faults(tmp_path, asked, code)
    assert hint in found


@pytest.mark.parametrize(
    ("asked", "code"),
    [
        (SPREAD, "result = np.std(t.price, ddof=1)"),
        (SPREAD, "result = t.agg({'price': ['std']})"),
        (SPREAD, "result = (((t.price - t.price.mean()) ** 2).sum() / 3) ** 0.5"),
        (SPREAD, "SELECT stddev_samp(price) AS spread FROM t"),
        ("Give the population standard deviation.", "result = np.std(t.price)"),
        ("Give the mean, not the median.", "result = t.price.mean()"),
        ("Count the missing prices.", "result = len(t[t.price.isna()])"),
        (SHARE, "result = {'percent_missing': t.price.isna().mean() * 100}"),
    ],
)
def test_right_code_raises_no_alarm(tmp_path, asked, code):
    assert not faults(tmp_path, asked, code)
