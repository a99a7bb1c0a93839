"""The usual way to write a method that an instruction names. A small model seldom recalls it."""

import re

TESTS = r"shapiro|anderson-|kolmogorov|\bt-test|\banova|chi-square|mann-whitney|p-value|p ?值"
"""What SQL has no function for."""
PYTHON = {
    r"interquartile|\biqr\b|四分位": "q1, q3 = x.quantile([0.25, 0.75]); "
    "inside = x.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))",
    r"z[- ]?score": "z = (x - x.mean()) / x.std()",
    r"correlation|相关系数": "r = x.corr(y)",
    r"(?s)\A(?=.*correlation)(?=.*(p-value|significan))": (
        "r, p = scipy.stats.pearsonr(x, y), after dropna"
    ),
    r"skew|偏度": "x.skew()",
    r"shapiro": "p = scipy.stats.shapiro(x.dropna()).pvalue; it is normal if p > alpha",
    r"(how many|number of|count|percent\w*)( \w+){0,2} (missing|null)|缺失": "x.isna().sum()",
    r"(which|who)\b.{0,60}\b(highest|largest|most)\b.{0,12}\b(average|mean)": (
        "table.groupby(key)[column].mean().idxmax()"
    ),
}


def tips_for(kind: str, instruction: str) -> list[str]:
    if kind != "python":
        return []
    return [tip for named, tip in PYTHON.items() if re.search(named, instruction, re.I)]


def needs_python(instruction: str) -> bool:
    return bool(re.search(TESTS, instruction, re.I))
