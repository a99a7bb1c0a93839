"""Describes pandas merges: what they did is in the trace, and what became of them in the code."""

import ast
import re
from typing import Any

from pydantic import TypeAdapter, ValidationError

from planexec.checks.joins import Join, Side
from planexec.checks.pandas_flow import IGNORE_REPEATS, Flow
from planexec.checks.subject import Subject, Unreadable
from planexec.checks.syntax import called, is_id, variables

SIDE = TypeAdapter(Side)
MISSING = {"fillna", "isna", "isnull", "notna", "notnull", "dropna", "combine_first"}
VERSION = re.compile(r"(?i)current|valid|latest|primary|当前|有效")


def pandas_joins(subject: Subject) -> list[Join]:
    try:
        return [
            _join(merge, Flow(subject, merge["line"]))
            for merge in subject.trace.get("merges", ())
            if merge["how"] != "anti"
        ]
    except (KeyError, TypeError, ValidationError):
        raise Unreadable("What a merge did to the rows could not be measured.") from None


def _join(merge: dict[str, Any], flow: Flow) -> Join:
    left, right = _side(merge, "left"), _side(merge, "right")
    sources = []
    for side, operand in zip((left, right), flow.operands(merge["keys"]), strict=False):
        side.name = _name(operand) or side.name
        side.filtered = flow.is_filtered(operand)
        sources.append(flow.sources(operand))

    def own(side: Side, names: set[str], numbers: bool = False) -> list[str]:
        """Which of these columns are the side's. One that both have is told by its suffix."""
        other, not_ours = (right, "_y") if side is left else (left, "_x")
        suffixed = [name for name in names if not name.endswith(not_ours)]
        return [
            column
            for column in (side.numbers if numbers else side.columns)
            if column in names
            or (column in other.columns and any(name.startswith(column) for name in suffixed))
        ]

    sums, conditions = list(flow.sums()), flow.conditions()
    narrowed = False
    for side, other in ((left, right), (right, left)):
        side.grouped_by = bool(own(side, flow.groups()))
        alone = [names for names in sums if not own(other, names, numbers=True)]
        side.summed = own(side, set().union(*alone), numbers=True)
        for names in conditions:
            if tested := own(side, names):
                side.filtered = True
                # Pairing every row and then picking the right pair is how pandas joins by range.
                picks = other.mostly_repeated or VERSION.search(" ".join(tested))
                narrowed |= bool(own(other, names) or (side is right and picks))
    methods = {called(node) for node in flow.later}
    products = [s for s in sums if own(left, s, numbers=True) and own(right, s, numbers=True)]
    return Join(
        left,
        right,
        merge["many_to_many"],
        on_equal_keys=merge["how"] != "cross",
        same_source=len(sources) == 2 and set() < sources[1] <= sources[0],
        repeats_matter=not narrowed and (bool(sums) or not methods & IGNORE_REPEATS),
        multiplied=bool(products) and not methods & MISSING,
    )


def _side(merge: dict[str, Any], which: str) -> Side:
    side = SIDE.validate_python({**merge[which], "name": f"the {which} table"})
    side.columns = [name for name in side.columns if name not in merge["keys"]]
    side.numbers = [n for n in side.numbers if n in side.columns and not is_id(n)]
    side.kept = merge["how"] in (which, "outer", "cross")
    return side


def _name(operand: ast.expr) -> str:
    return " with ".join(sorted(variables(operand) - {"pd", "np"}))
