"""Decides whether a join did harm. SQL and pandas joins are both described in these terms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from planexec.checks.subject import Fault, Finding, counted, finding
from planexec.checks.syntax import words

# A price is looked up once a sale, so it is meant to repeat, and an unsold one is not missed.
PER_UNIT = re.compile(r"\b(price|rate|unit|per|weight|factor|fx)\b|^cost$|单价|价格|率|系数")
SELECTION = re.compile(
    r"\b(top|best|worst|bottom|largest|biggest|selected|chosen|vip|active|churned|flagged|latest"
    r"|peak|outliers?|shortlist|cohort|filtered|eligible|returns|refunds)(\b|\d)|重点|筛选|最|^前"
)
ASKS_FOR_MATCHES = re.compile(
    r"\b(inner join|in both|matching (rows|records)|only .{0,40}\b(match\w*|appear\w*|listed|have"
    r"|has|with|known)|(ignor|drop|exclud|leav)\w* .{0,40}\b(unmatched|without|unknown|no match))\b"
    r"|内连接|[只仅](保留|统计|看|包含)|(忽略|排除|去掉).{0,12}(匹配|没有|未)",
    re.IGNORECASE,
)


@dataclass
class Side:
    name: str
    rows: int
    keys: int
    """Distinct values of the join key."""
    extra: int
    """Copies of its rows beyond the first."""
    repeated_keys: int
    repeated_examples: list[str]
    unmatched: int
    unmatched_keys: int
    unmatched_examples: list[str]
    columns: list[str] = field(default_factory=list)
    """Without the keys; so is `numbers`."""
    numbers: list[str] = field(default_factory=list)
    kept: bool = False
    """Its unmatched rows stay in the result."""
    filtered: bool = False
    grouped_by: bool = False
    summed: list[str] = field(default_factory=list)
    """Its columns that are added up with no factor from the other side."""

    @property
    def mostly_repeated(self) -> bool:
        return self.keys > 2 and 2 * self.repeated_keys > self.keys - self.unmatched_keys


@dataclass
class Join:
    left: Side
    right: Side
    many_to_many: bool
    on_equal_keys: bool = True
    """False for a cross join, and for one that pairs rows by range or order."""
    same_source: bool = False
    repeats_matter: bool = True
    """False when the code goes on to remove repeats."""
    multiplied: bool = False
    """A sum multiplies the two sides, so that an unmatched row adds nothing to it."""


def check_joins(joins: Sequence[Join], instruction: str) -> list[Finding]:
    if not joins:
        return []
    repeats = [fault for join in joins for fault in _repeats(join)]
    losses = [fault for join in joins for fault in _losses(join)]
    if ASKS_FOR_MATCHES.search(instruction):
        losses = []
    sizes = " ".join(
        f"Of {counted(join.left.rows, 'row')} of {join.left.name}, "
        f"{join.left.rows - join.left.unmatched:,} have a match in {join.right.name}."
        for join in joins[:4]
    )
    return [
        finding("join_repeats", "No join counts a value twice", repeats, "No total is inflated."),
        finding("join_losses", "No join loses rows by accident", losses, sizes),
    ]


def _repeats(join: Join) -> Iterator[Fault]:
    if not join.repeats_matter:
        return
    sides = sorted(
        [(join.left, join.right), (join.right, join.left)], key=lambda s: not s[0].summed
    )
    for side, other in sides:
        # A lookup with a few doubled keys is an accident. Tags or scenarios, each reported
        # separately, are not.
        spread = not join.on_equal_keys or (join.many_to_many and side.mostly_repeated)
        if spread and other.grouped_by and side.summed:
            return
        summed = [name for name in side.summed if not PER_UNIT.search(words(name))]
        if side.extra and (summed or (join.many_to_many and join.on_equal_keys)):
            effect = f", so the sum of {', '.join(summed)} counts values twice" if summed else ""
            yield Fault(
                f"Joining {other.name} repeats rows of {side.name}, "
                f"adding {counted(side.extra, 'row')} to its {side.rows:,}{effect}. "
                f"Reduce {other.name} to one row for each key first, or join on more columns.",
                _examples("Repeated keys", side.repeated_examples),
            )
            return


def _losses(join: Join) -> Iterator[Fault]:
    for side, other in ((join.left, join.right), (join.right, join.left)):
        if not side.unmatched or join.same_source or other.filtered:
            continue
        nothing_matched = side.unmatched == side.rows and side is join.left and other.rows
        if not nothing_matched and (_selects(other, side) or not _is_missed(side, other, join)):
            continue
        effect = "have nothing joined to them" if side.kept else "are left out"
        yield Fault(
            f"Rows of {side.name} with no match in {other.name} {effect}: "
            f"{side.unmatched:,} of {side.rows:,}. Correct the keys, or keep these rows "
            "with a left join and say what they count as.",
            _examples("Keys with no match", side.unmatched_examples),
        )


def _selects(chosen: Side, side: Side) -> bool:
    """Whether `chosen` looks like a list of the keys that are wanted."""
    few = not chosen.unmatched and 2 * chosen.keys < side.keys
    return few or not chosen.columns or bool(SELECTION.search(words(chosen.name)))


def _is_missed(side: Side, other: Side, join: Join) -> bool:
    """Sales without a customer are missed. Customers without a sale are not."""
    amounts, other_amounts = (
        [name for name in each.numbers if not PER_UNIT.search(words(name))]
        for each in (side, other)
    )
    many, other_many = side.rows > side.keys, other.rows > other.keys
    if side.kept:
        return join.multiplied and not other.kept and bool(amounts) and not other_many
    if (many or not other_many) and any(name in amounts for name in side.summed):
        return True
    if other.kept:
        return False
    if many or other_many:
        return many and not other_many
    return bool(amounts) or (side is join.left and not other_amounts)


def _examples(what: str, keys: list[str]) -> str:
    return f"{what} include: {'; '.join(keys)}." if keys else ""
