"""Checks that parts add up: to a total row, to a total column, and as shares of a whole."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import fsum, isclose, isfinite
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from planexec.checks.subject import Fault, Finding, Subject, counted, finding, shown
from planexec.checks.syntax import words

Row = dict[str, Any]
# For each sum that could be tested, what is wrong with it, or None.
Verdicts = Iterator[Fault | None]

MOST_CELLS = 200_000
AMOUNTS_A_SIDE = 25
TOTAL = r"(?i)^\s*((grand |sub-? ?)?totals?|all|overall|合计|总计|小计|总和|汇总|全部)\s*[:：]?\s*$"
STATISTIC = re.compile(r"(?i)^(mean|average|avg|median|min|max|count|std|平均|均值)")
NOT_ADDITIVE = re.compile(
    r"\b(avg|average|mean|median|min|max|std|var|rate|ratio|per|growth|change|margin|rank|order"
    r"|sort|ord|level|id|year|month|cum\w*|running|corr\w*|price|is|grouping)\b|率|均|排名|累计|同比|环比"
)
SHARE = re.compile(r"\b(share|proportion|pct|percent(age)?|contribution)\b|%|占比|比重|份额|比例")
ONLY_SHARE = re.compile(r"^(share( pct| percent)?|(share|pct|percent|%) of total|占比|比重|份额)$")
NOT_SHARE = re.compile(
    r"\b(cum\w*|running|change|growth|per|price|max|target|vs|index|pp)\b|累计|目标"
)
PICKS = r"(\s*(<|>|!=|==|= *'|(not )?in\b|is not null)|\.isin|\.notna)"
SOME_ROWS = re.compile(
    r"(?i)\blimit\s+[\d$(]|\b(having|qualify|head|tail|nlargest|nsmallest|top)\b"
    r"|\[:\d|前\s*[\d一-十]"
)


def check_totals(subject: Subject) -> list[Finding]:
    verdicts: list[Fault | None] = [*_ungrouped(subject)]
    with pq.ParquetFile(subject.result) as file:
        # A total or a share is something that people read, so it is in a small table.
        if 1 < file.metadata.num_rows <= MOST_CELLS / max(file.metadata.num_columns, 1):
            verdicts += Sums(file.read(use_threads=False), subject).verdicts()
    if not verdicts:
        return []
    faults = [fault for fault in verdicts if fault]
    all_well = f"{counted(len(verdicts), 'sum')} checked."
    return [finding("totals", "The parts add up to their total", faults, all_well)]


def _ungrouped(subject: Subject) -> Iterator[Fault]:
    for note in subject.trace.get("ungrouped", ()):
        match note:
            case {"line": int(line), "rows": int(rows), "keys": list(keys)}:
                named = " or ".join(str(key) for key in keys if str(key) in subject.code)
                yield Fault(
                    f"The sums on line {line} leave out {counted(rows, 'row')} with no "
                    f"{named or 'group'}. Pass dropna=False, or drop those rows first."
                )


class Sums:
    def __init__(self, table: pa.Table, subject: Subject) -> None:
        self._table = table
        self._subject = subject
        kinds = {field.name: field.type for field in table.schema}
        self._texts = [
            name for name, kind in kinds.items() if kind in (pa.string(), pa.large_string())
        ]
        self._numbers = [name for name, kind in kinds.items() if kind in (pa.int64(), pa.float64())]
        self._labels = [name for name, kind in kinds.items() if kind != pa.float64()]
        self._amounts = [name for name in self._numbers if not SHARE.search(words(name))]
        self._places = {name: place for place, name in enumerate(kinds)}

    def verdicts(self) -> Verdicts:
        marked = [
            n
            for n in self._texts
            if pc.match_substring_regex(self._table[n], TOTAL).combine_chunks().true_count
        ]
        shares = [
            n for n in self._numbers if SHARE.search(words(n)) and not NOT_SHARE.search(words(n))
        ]
        across = [name for name in self._numbers if re.match(TOTAL, name)]
        if not marked and not shares and not across:
            return
        totals: list[Row] = []
        parts: list[Row] = []
        for row in self._table.to_pylist():
            (totals if any(re.match(TOTAL, row[n] or "") for n in marked) else parts).append(row)
        if not any(STATISTIC.match(row[name] or "") for row in parts for name in marked):
            yield from self._down(totals, parts)
        for name in across:
            yield from self._across(name, parts)
        for name in shares:
            if name not in self._subject.given_columns:
                yield from self._shares(name, parts)

    def _down(self, totals: list[Row], parts: list[Row]) -> Verdicts:
        """A total row covers the rows that share its other labels."""
        labels = [n for n in self._labels if n not in self._numbers or re.search("(?i)year|年", n)]
        for total in totals[:50]:
            kept = [n for n in labels if total[n] and not re.match(TOTAL, str(total[n]))]
            rows = [row for row in parts if all(row[n] == total[n] for n in kept)]
            if sum(all(other[n] == total[n] for n in labels) for other in totals) > 1:
                continue
            for name in self._numbers:
                values, stated = _known(rows, name), total[name]
                if len(values) < 2 or stated is None or name in labels:
                    continue
                if _adds_up(values, stated):
                    yield None
                elif self._should_add_up(name, values, stated):
                    yield Fault(
                        "A total row differs from the sum of the rows that it covers.",
                        f"In {name}, {counted(len(values), 'row')} add up to "
                        f"{shown(fsum(values))}, but the total says {shown(stated)}.",
                    )

    def _should_add_up(self, name: str, values: list[float], stated: float) -> bool:
        code = self._subject.code.lower()
        if NOT_ADDITIVE.search(words(name)):
            return False
        if min(values) <= stated <= max(values) and re.search(
            r"avg|mean|median|max|min|normalize|/", code
        ):
            return False
        if max(values) <= stated < fsum(values) and re.search("distinct|unique", code):
            return False
        return not (stated > fsum(values) and SOME_ROWS.search(code))

    def _across(self, total: str, rows: list[Row]) -> Verdicts:
        """A column named Total is taken for the sum of the others if it is so in most rows."""
        others = [n for n in self._numbers if n != total and not NOT_ADDITIVE.search(words(n))]
        sums = [([row[n] or 0 for n in others], row[total]) for row in rows if row[total]]
        wrong = [(values, stated) for values, stated in sums if not _adds_up(values, stated)]
        if len(others) > 1 and len(sums) > 2 * len(wrong):
            yield (
                Fault(
                    f"In {counted(len(wrong), 'row')}, the total is not the sum of the columns.",
                    f"One adds up to {shown(sum(wrong[0][0]))}, but says {shown(wrong[0][1])}.",
                )
                if wrong
                else None
            )

    def _shares(self, name: str, rows: list[Row]) -> Verdicts:
        """Shares of one whole are in proportion to some amount. Rates within each row are not."""
        if re.search(r"(?i)\b(rollup|cube|grouping sets)\b", self._subject.code):
            rows = [row for row in rows if all(row[label] is not None for label in self._labels)]
        if len(_known(rows, name)) < 2:
            return
        labels = [label for label in self._labels if label != name][:6]
        groupings = [_groups(rows, by) for size in range(3) for by in combinations(labels, size)]
        groupings = [groups for groups in groupings if len(groups) < len(rows)]
        # A group's share may be repeated on each of its rows.
        once = [[list({(r[label], r[name]): r for r in rows}.values())] for label in labels]
        windowed = re.search(r"(?i)partition\s+by|transform\(", self._subject.code)
        for groups in (*groupings, *(once if windowed else ())):
            for whole in (1, 100):
                if all(_adds_up(v, whole) for group in groups if any(v := _known(group, name))):
                    yield None
                    return
        amounts = self._amounts_near(name)
        of_one_whole = [
            groups
            for groups in groupings
            if any(all(_in_proportion(group, name, a) for group in groups) for a in amounts)
        ]
        if not amounts and ONLY_SHARE.match(words(name)) and len(labels) == 1:
            of_one_whole = groupings[:1]
        for groups in of_one_whole[:1]:
            whole = 100 if max(_known(rows, name)) > 1 else 1
            added = max((fsum(_known(g, name)) for g in groups), key=lambda s: abs(s - whole))
            several = not amounts and isclose(added / whole, round(added / whole), abs_tol=1e-3)
            if not several and (added > whole or not self._shows_some_rows()):
                yield Fault(
                    "A column of shares does not add up to the whole.",
                    f"{name} adds up to {shown(round(added, 4))}, not {whole}.",
                )

    def _amounts_near(self, share: str) -> list[str]:
        """What the share could be a share of. In a very wide table, only the nearest columns."""
        at = bisect(self._amounts, self._places[share], key=self._places.__getitem__)
        return self._amounts[max(0, at - AMOUNTS_A_SIDE) : at + AMOUNTS_A_SIDE]

    def _shows_some_rows(self) -> bool:
        """Whether the code picks among the result's rows, as for the top five or two regions."""
        code = self._subject.code
        names = "|".join(map(re.escape, self._table.column_names))
        picks = rf"""(?i)\b({names})['"\]]*{PICKS}"""
        return bool(
            SOME_ROWS.search(f"{code} {self._subject.instruction}") or re.search(picks, code)
        )


def _known(rows: Sequence[Row], name: str) -> list[float]:
    return [row[name] for row in rows if row[name] is not None and isfinite(row[name])]


def _groups(rows: list[Row], by: Sequence[str]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in by)].append(row)
    return list(groups.values())


def _rounding(values: Sequence[float]) -> float:
    """How far each value may be from the truth, going by the decimals that they show."""
    if all(isinstance(value, int) for value in values):
        return 0
    return next((0.5 / 10**n for n in range(7) if all(round(v, n) == v for v in values)), 0)


def _adds_up(values: Sequence[float], total: float) -> bool:
    if not all(map(isfinite, values)):
        return False
    slack = (len(values) + 1) * _rounding(values)
    if total == 100 and not slack:
        slack = min(len(values) / 2, 2) if all(value == round(value) for value in values) else 0
    return isclose(fsum(values), total, rel_tol=1e-9, abs_tol=min(slack, abs(total) / 20) + 1e-9)


def _in_proportion(rows: list[Row], share: str, amount: str) -> bool:
    shares, amounts = _known(rows, share), _known(rows, amount)
    if len(shares) != len(amounts) or not fsum(amounts):
        return False
    ratio, slack = fsum(shares) / fsum(amounts), 2 * _rounding([*shares, 0.0])
    return all(
        isclose(given, ratio * value, rel_tol=1e-3, abs_tol=slack)
        for given, value in zip(shares, amounts, strict=True)
    )
