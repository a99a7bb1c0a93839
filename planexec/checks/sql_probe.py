"""Measures one SQL join by counting each side's rows for each key."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from planexec.checks.joins import Join, Side
from planexec.checks.subject import Subject, Unreadable
from planexec.checks.syntax import sql_text
from planexec.sandbox import CodeError, Sandbox

COUNTS = """
    coalesce(sum({own}), 0), count({own}), coalesce(sum({own} * ({other} - 1)), 0),
    count({own}) FILTER ({other} > 1), min({key}, 3) FILTER ({other} > 1 AND {own} > 0),
    coalesce(sum({own}) FILTER ({other} IS NULL), 0), count({own}) FILTER ({other} IS NULL),
    min({key}, 3) FILTER ({other} IS NULL)
"""


def with_ctes(query: str, place: exp.Expr) -> str:
    """Make the query see every named table that is visible at `place`."""
    node: exp.Expr | None = place
    inside: exp.Expr | None = None
    while node:
        inside = node if isinstance(node, exp.CTE) else inside
        if ctes := node.args.get("with_"):
            visible = ctes.expressions
            if inside and inside.parent is ctes:
                visible = visible[: inside.index]
            if visible:
                opening = "WITH RECURSIVE" if ctes.args.get("recursive") else "WITH"
                query = f"{opening} {', '.join(map(sql_text, visible))} FROM ({query})"
        node = node.parent
    return query


class Pairing:
    """One join of a SELECT, with its conditions sorted by the sides that they speak of."""

    def __init__(self, select: exp.Select, position: int) -> None:
        self.select = select
        *self.earlier, self.join = select.args["joins"][: position + 1]
        self.sources = [select.args["from_"].this, *(join.this for join in self.earlier)]
        self.left = [source.alias_or_name for source in self.sources]
        self.right = [self.join.this.alias_or_name]
        self.keys: list[tuple[exp.Expr, exp.Expr]] = []
        self.equals: list[str] = []
        self.filters: dict[str, list[exp.Expr]] = {"left": [], "right": [], "both": []}
        self._known = {*self.left, *(join.this.alias_or_name for join in select.args["joins"])}
        where = select.args.get("where")
        for condition in [*_conjuncts(self.join.args.get("on")), *_conjuncts(where and where.this)]:
            if (side := self._side(condition)) == "both" and self._add_key(condition):
                continue
            if side:
                self.filters[side].append(condition)

    def _side(self, node: exp.Expr) -> str | None:
        # The table of `t.name.lower()` is not part of a column node.
        chained = {dot.this.name for dot in node.find_all(exp.Dot)}
        aliases = ({column.table for column in node.find_all(exp.Column)} | chained) & self._known
        if not aliases or not aliases <= {*self.left, *self.right}:
            return None
        return (
            "left" if aliases <= {*self.left} else "right" if aliases == {*self.right} else "both"
        )

    def _add_key(self, condition: exp.Expr) -> bool:
        if not isinstance(condition, exp.EQ | exp.NullSafeEQ):
            return False
        sides = {self._side(operand): operand for operand in (condition.left, condition.right)}
        if sides.keys() != {"left", "right"}:
            return False
        self.keys.append((sides["left"], sides["right"]))
        self.equals.append("=" if isinstance(condition, exp.EQ) else "IS NOT DISTINCT FROM")
        return True

    def rows(self, side: str) -> str:
        """The FROM and WHERE clauses that give one side's rows."""
        parts = [self.sources[0], *self.earlier] if side == "left" else [self.join.this]
        return f"FROM {' '.join(map(sql_text, parts))} WHERE {_all(self.filters[side])}"


@dataclass(frozen=True)
class Probe:
    subject: Subject
    sandbox: Sandbox
    stop: threading.Event

    def measure(self, pairing: Pairing) -> Join:
        *counts, many_to_many = self._row(_by_key(pairing), pairing)
        left, right = _side(counts[:8]), _side(counts[8:])
        ranged = bool(pairing.filters["both"])
        for side, name in ((left, "left"), (right, "right")):
            side.kept = not pairing.keys or pairing.join.side in (name.upper(), "FULL")
            side.filtered = bool(pairing.filters[name])
        if ranged and (left.extra or right.extra):
            left.extra, right.extra = self._row(_by_pair(pairing), pairing)
            left.repeated_examples = right.repeated_examples = []
        return Join(left, right, bool(many_to_many), bool(pairing.keys) and not ranged)

    def _row(self, query: str, pairing: Pairing) -> list[Any]:
        sql = with_ctes(query, pairing.select)
        try:
            table = self.sandbox.run_sql(
                sql, self.subject.tables, self.subject.parameters, self.stop
            ).table
        except CodeError as error:
            reason = error.safe_message.split("\n")[0]
            raise Unreadable(f"A join could not be measured. {reason}") from None
        return [column[0].as_py() for column in table.columns]


def _by_key(pairing: Pairing) -> str:
    tallies, counts = [], []
    for index, (side, other) in enumerate((("left", "right"), ("right", "left"))):
        keys = [f"{sql_text(pair[index])} AS _k{n}, " for n, pair in enumerate(pairing.keys)]
        tallies.append(
            f"(SELECT {''.join(keys)} count(*) AS n {pairing.rows(side)} GROUP BY ALL) _{side}"
        )
        parts = [f"coalesce(left(_{side}._k{n}::TEXT, 60), '(blank)')" for n in range(len(keys))]
        key = " || ', ' || ".join(parts) or "NULL::TEXT"
        counts.append(COUNTS.format(own=f"_{side}.n", other=f"_{other}.n", key=key))
    same = [f"_left._k{n} {equals} _right._k{n}" for n, equals in enumerate(pairing.equals)]
    return (
        f"SELECT {', '.join(counts)}, bool_or(_left.n > 1 AND _right.n > 1) "
        f"FROM {tallies[0]} FULL JOIN {tallies[1]} ON {' AND '.join(same) or 'true'}"
    )


def _by_pair(pairing: Pairing) -> str:
    """Where more than keys decides a match, count the pairs and the rows that take part."""
    equal = [exp.EQ(this=left.copy(), expression=right.copy()) for left, right in pairing.keys]
    match = _all([*equal, *pairing.filters["both"]])
    left, right = pairing.rows("left"), pairing.rows("right")
    pairs = f"(SELECT sum((SELECT count(*) {right} AND {match})) {left})"
    return "SELECT " + ", ".join(
        f"coalesce({pairs}, 0) - (SELECT count(*) {own} AND EXISTS ({other} AND {match}))"
        for own, other in ((left, right), (right, left))
    )


def _side(counts: list[Any]) -> Side:
    # The lists of example keys arrive as JSON text.
    values: list[Any] = [c if isinstance(c, int) else json.loads(c or "[]") for c in counts]
    return Side("", *values)


def _conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    if condition is None:
        return []
    condition = condition.unnest()
    if isinstance(condition, exp.And):
        return _conjuncts(condition.left) + _conjuncts(condition.right)
    return [condition]


def _all(conditions: Sequence[exp.Expr]) -> str:
    return " AND ".join(f"({sql_text(condition)})" for condition in conditions) or "true"
