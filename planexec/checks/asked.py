"""Checks of a model's code against what its instruction plainly says."""

import re

import pyarrow.parquet as pq

from planexec.checks.cells import ROWS_READ, float_columns
from planexec.checks.columns import columns_used
from planexec.checks.subject import Fault, Finding, Subject, counted, finding
from planexec.plan.chart import parse_chart
from planexec.store.slices import read_rows

NO_CLAIMS = "No figure is typed into a sentence"
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "一": 1, "两": 2, "二": 2, "三": 3, "四": 4}
COUNT = rf"(\d\d?|{'|'.join(COUNTS)})"
DECIMALS = re.compile(rf"\bto {COUNT} decimal|{COUNT} ?位小数|小数点后 ?{COUNT} ?位", re.IGNORECASE)
WHOLE = re.compile(r"nearest (whole|integer)|取整", re.IGNORECASE)
INTEGER = re.compile(r"\b(is|be) an? (\w+ )?(integer|whole number)|(为|是)整数", re.IGNORECASE)
NEGATED = re.compile(r"\b(not|n't|never|without) round|不要?(四舍五入|保留|取整)", re.IGNORECASE)
LITERAL = re.compile(r"'([^'\n]*)'|\"([^\"\n]*)\"")
WORDY = re.compile(r"([A-Za-z]{2,}[^A-Za-z]+){2}[A-Za-z]{2,}|[\u4e00-\u9fff].*[\u4e00-\u9fff]{4}")
FIGURE = re.compile(r"\d+(?:\.\d+)?%|\d{1,3}(?:,\d{3})+|\d+\.\d+|\d{5,}|\d+[万亿]")
QUOTED = re.compile(r"""(?=["'`“「]([^"'`”」\n]+)["'`”」])""")


def decimals_asked(text: str) -> int | None:
    """The most that any part of the text asks for."""
    words = ["".join(found).lower() for found in DECIMALS.findall(text)]
    places = [COUNTS.get(word) or int(word) for word in words] + [0] * bool(WHOLE.search(text))
    return None if NEGATED.search(text) else max(places, default=None)


def check_rounding(subject: Subject) -> list[Finding]:
    """One rounded column is enough: the others may be working that is shown beside it."""
    most = decimals_asked(subject.asked)
    if most is None and INTEGER.search(subject.asked) and len(pq.read_schema(subject.result)) == 1:
        most = 0
    if most is None:
        return []
    names = float_columns(subject.result)
    if not names or not (head := read_rows(subject.result, ROWS_READ, columns=names)).num_rows:
        return []
    values = [[v for v in column.to_pylist() if v is not None] for column in head.columns]
    rounded = any(all(abs(round(v, most) - v) < 1e-12 for v in column) for column in values)
    wanted = counted(most, "decimal place")
    faults = [] if rounded else [Fault(f"Round each value to {wanted}, with round(value, {most}).")]
    return [finding("rounded", "The result is rounded as asked", faults, f"It has {wanted}.")]


def check_claims(subject: Subject) -> list[Finding]:
    """A sentence typed into the code would carry its figures into the report as a result cell."""
    sentences = ["".join(text) for text in LITERAL.findall(subject.code)]
    sentences = [text for text in sentences if WORDY.search(text) and FIGURE.search(text)]
    allowed = set(FIGURE.findall(subject.instruction))
    if not (sentences := [text for text in sentences if set(FIGURE.findall(text)) - allowed]):
        return []
    cells = str(list(read_rows(subject.result, ROWS_READ).to_pydict().values()))
    faults = [
        Fault(f"The code types in the sentence “{text}”. Compute each figure as a column.")
        for text in sentences
        if text in cells and not _compared(text, subject.code)
    ]
    return [finding("claims", NO_CLAIMS, faults, "")] if faults else []


def check_title(subject: Subject) -> list[Finding]:
    """A chart's title is drawn in its picture, where a figure can be neither traced nor marked."""
    title = parse_chart(subject.code).title or ""
    if set(FIGURE.findall(title)) <= set(FIGURE.findall(subject.instruction)):
        return []
    fault = Fault(f"The title “{title}” states a figure. Leave it out: the chart shows the values.")
    return [finding("claims", NO_CLAIMS, [fault], "")]


def _compared(text: str, code: str) -> bool:
    return bool(
        re.search(rf"(==|WHERE[^;]*(=|IN\b[^)]*|LIKE))\s*['\"]{re.escape(text)}", code, re.I)
    )


def check_named_columns(subject: Subject) -> list[Finding]:
    """One is enough: an instruction may also name a column in order to rule it out."""
    quoted, named, used = set(QUOTED.findall(subject.asked)), set(), set()
    for table, columns in subject.columns.items() if quoted else ():
        named |= quoted.intersection(columns)
        used |= columns_used(subject.kind, subject.code, table, columns)
    if not named or not used:
        return []
    listed = ", ".join(sorted(named))
    faults = (
        []
        if named & used
        else [Fault(f"The step names {listed}, but the code uses other columns.")]
    )
    return [finding("named_columns", "The code uses a column that the step names", faults, "")]
