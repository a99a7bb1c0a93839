"""Checks that a model's code works out the statistic that was asked for, and in the usual way."""

import ast
import re
from typing import NamedTuple

from planexec.checks.cells import ROWS_READ, float_columns
from planexec.checks.subject import Fault, Finding, Subject, finding
from planexec.checks.syntax import called, python_tree, variables, words
from planexec.store.slices import read_rows


class Method(NamedTuple):
    called: str
    """By an instruction."""
    signs: str
    """In code, working by hand included."""
    in_pandas: str
    in_sql: str


METHODS = {
    "median": Method(
        r"\bmedian\b|中位数",
        r"median|quantile|percentile|describe|qcut|sort|order by|ntile",
        ".median()",
        "median()",
    ),
    "standard deviation": Method(
        r"standard deviation|标准差",
        r"std|\bsd\b|var|describe|zscore|scale|sqrt|\*\*|pow",
        ".std()",
        "stddev()",
    ),
    "skewness": Method(
        r"\bskewness\b|偏度", r"skew|moment|\*\* ?3|pow|\^|median|mode", ".skew()", "skewness()"
    ),
    "kurtosis": Method(
        r"\bkurtosis\b|峰度", r"kurt|moment|\*\* ?4|pow|\^", ".kurt()", "kurtosis()"
    ),
    "correlation": Method(
        r"correlation coefficient|相关系数",
        r"corr|pearson|spearman|kendall|regr|cov|biserial|sqrt|\*\*",
        ".corr(other)",
        "corr()",
    ),
    "interquartile range": Method(
        r"interquartile|\bIQR\b|四分位",
        r"quantile|percentile|describe|qcut|ntile|q[13]",
        ".quantile(0.25) and .quantile(0.75)",
        "quantile_cont()",
    ),
}
SENTENCE = re.compile(r"[^.;\n。；]+")
NEGATION = re.compile(
    r"\b(not|never|without|instead of|rather than)\b|n't|不要|不用|无需|而不是|而非", re.I
)
LABELS = re.compile(r"""(?i)\bas\s+("[^"]*"|\w+)|"[^"\n]*"\s*:|'[^'\n]*'\s*:|(#|--).*""")
POPULATION = re.compile(r"population|numpy|\bnp\b|ddof|z[- ]?score|总体", re.I)
PERCENT = re.compile(r"percent|\bpct\b|百分", re.I)
MASKS = ("isna", "isnull", "notna", "notnull", "duplicated", "isin", "between", "contains")


def check_methods(subject: Subject) -> list[Finding]:
    """A statistic that an earlier step has worked out already is not looked for."""
    asked = " ".join(s for s in SENTENCE.findall(subject.asked) if not NEGATION.search(s))
    named = {name: m for name, m in METHODS.items() if re.search(m.called, asked, re.I)}
    if not named:
        return []
    done = f"{_operations(subject)} {_columns(subject)}"
    faults = [
        Fault(
            f"The step asks for the {name}, and the code does not work it out. Use "
            f"{method.in_pandas if subject.kind == 'python' else method.in_sql}."
        )
        for name, method in named.items()
        if not re.search(f"{method.signs}|{method.called}", done, re.I)
    ]
    label = "The code uses the methods that the step names"
    return [finding("methods", label, faults, f"It has: {', '.join(named)}.")]


def check_slips(subject: Subject) -> list[Finding]:
    """Code that runs, and gives a plausible figure that is not the one meant."""
    faults = _fraction_as_percentage(subject) + _filtered_in_vain(subject)
    for node in ast.walk(python_tree(subject.code)) if subject.kind == "python" else ():
        match node:
            case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), "std" | "var" as name), [of], []):
                if not POPULATION.search(subject.instruction):
                    better = (
                        f"pd.Series({ast.unparse(of)})"
                        if not isinstance(of, ast.Subscript)
                        else ast.unparse(of)
                    )
                    faults.append(
                        Fault(
                            f"np.{name} divides by n, where spreadsheets and SQL divide by n - 1. "
                            f"Write {better}.{name}() instead, or give ddof."
                        )
                    )
            case ast.Compare(
                ast.Attribute(attr="dtype" | "dtypes"),
                _,
                [ast.Constant("object" | "O") | ast.Name("object")],
            ):
                faults.append(
                    Fault(
                        "Text columns now have the dtype 'str'. Compare with that, not with "
                        "'object'."
                    )
                )
            case ast.Call(ast.Name("len"), [mask]) | ast.Call(ast.Attribute(mask, "count"), []):
                if isinstance(mask, ast.Compare) or called(mask) in MASKS:
                    faults.append(
                        Fault(
                            f"{ast.unparse(node)} counts every row, true or not. "
                            f"Write ({ast.unparse(mask)}).sum() instead."
                        )
                    )
    return [finding("slips", "The code has no common slip", faults, "")] if faults else []


def _filtered_in_vain(subject: Subject) -> list[Fault]:
    """Rows are picked out into a variable, and the result is then taken from all of them."""
    if subject.kind != "python":
        return []
    tree, faults = python_tree(subject.code), []
    for statement in tree.body[:-1]:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Subscript(_, rows)) if name != "result":
                tests = (isinstance(n, ast.Compare) or called(n) in MASKS for n in ast.walk(rows))
                if any(tests) and name not in variables(tree):
                    faults.append(
                        Fault(
                            f"The code filters rows into {name}, and never uses it. Work the "
                            f"result out from {name}, or remove it."
                        )
                    )
    return faults


def _fraction_as_percentage(subject: Subject) -> list[Fault]:
    if not PERCENT.search(subject.asked) or re.search(r"100|normalize|0\.01", subject.code):
        return []
    if PERCENT.search(_columns(subject)) or re.search(
        r"fraction|percentile|0 (and|to) 1\b", subject.asked
    ):
        return []
    names = [name for name in float_columns(subject.result) if PERCENT.search(words(name))]
    if not names or not re.search(r"/|\b(mean|avg)\b", subject.code, re.I):
        return []
    head = read_rows(subject.result, ROWS_READ, columns=names)
    values = [abs(v) for column in head.columns for v in column.to_pylist() if v]
    if not values or max(values) > 1:
        return []
    return [
        Fault("A percentage is asked for, and this is a fraction. Multiply by 100, then round.")
    ]


def _columns(subject: Subject) -> str:
    return " ".join(words(name) for columns in subject.columns.values() for name in columns)


def _operations(subject: Subject) -> str:
    """What the code does, without what it calls its variables and results."""
    if subject.kind == "sql":
        return LABELS.sub("", subject.code)
    parts = []
    for node in ast.walk(python_tree(subject.code)):
        match node:
            case ast.Call(args=arguments, keywords=keywords):
                given = (*arguments, *(keyword.value for keyword in keywords))
                texts = [c.value for a in given for c in ast.walk(a) if isinstance(c, ast.Constant)]
                names = (
                    [a.id for a in given if isinstance(a, ast.Name)]
                    if called(node) in ("agg", "apply")
                    else []
                )
                parts += [
                    called(node),
                    *names,
                    *(map(str, texts) if called(node) != "print" else ()),
                ]
            case ast.Attribute(attr=name):
                parts.append(name)
            case ast.BinOp(op=ast.Pow(), right=power):
                parts.append(f"**{ast.unparse(power)}")
    return " ".join(parts)
