"""Which figures moved between two reports of one run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from planexec.plan.document import Document, Move, walk
from planexec.report.results import Result, Row, Source, open_results
from planexec.report.values import as_number, exact, show

MAX_MOVES = 50
COMPARED_ROWS = 5000
ABSENT = "—"

_Key = tuple[tuple[str, ...], int]


@dataclass
class _Shown:
    """What one report shows of one result."""

    cells: dict[tuple[int, str], str] = field(default_factory=dict)
    placed: bool = False
    counted: bool = False


def moved(
    old: Document,
    old_sources: Mapping[str, Source],
    new: Document,
    new_sources: Mapping[str, Source],
) -> list[Move]:
    """The cells that either report shows and whose values differ, however each is worded."""
    before, after = open_results(old_sources), open_results(new_sources)
    was, now = _shown(old), _shown(new)
    moves = list(_parameters(old, new))
    for step in dict.fromkeys([*now, *was]):
        a, b = before.get(step), after.get(step)
        if a and b and (a.holds_facts or b.holds_facts):
            if a.count != b.count:
                moves.append(Move(b.title, _summary(a), _summary(b)))
        elif a and b:
            if a.source.path != b.source.path and "think" not in (a.source.kind, b.source.kind):
                moves += _compare(a, was.get(step, _Shown()), b, now.get(step, _Shown()))
        elif a:
            moves.append(Move(a.title, _summary(a), ABSENT))
        elif b:
            moves.append(Move(b.title, ABSENT, _summary(b)))
    if len(moves) > MAX_MOVES:
        moves[MAX_MOVES - 1 :] = [Move(f"… and {len(moves) - MAX_MOVES + 1:,} more", "", "")]
    return moves


def _shown(document: Document) -> dict[str, _Shown]:
    shown: dict[str, _Shown] = {}
    for figure in document.figures:
        if figure.step:
            entry = shown.setdefault(figure.step, _Shown())
            entry.counted |= figure.source == "row_count"
            if figure.row is not None and figure.column is not None:
                as_filled = figure.text if figure.source == "reference" else ""
                entry.cells.setdefault((figure.row, figure.column), as_filled)
    for block in walk(document.blocks):
        if block.step and block.kind != "prose":
            entry = shown.setdefault(block.step, _Shown())
            entry.placed = True
            for position, row in enumerate(block.data):
                for column in row:
                    entry.cells.setdefault((position, column), "")
    return shown


def _parameters(old: Document, new: Document) -> Iterator[Move]:
    was, now = ({f.label: f for f in d.figures if f.source == "parameter"} for d in (old, new))
    for label, figure in now.items():
        if label in was and was[label].value != figure.value:
            yield Move(label, was[label].text, figure.text)


def _summary(result: Result) -> str:
    if result.holds_facts:
        return f"{result.count:,} fact{'s' * (result.count != 1)}"
    if result.count == 1 and result.source.kind != "think":
        return _row_text(result.first[0], [])
    return "text" if result.source.kind == "think" else f"{result.count:,} rows"


def _row_text(row: Row, keys: list[str]) -> str:
    texts = [f"{name} {show(value, name)[:40]}" for name, value in row.items() if name not in keys]
    return ", ".join(texts[:4]) + (", …" if len(texts) > 4 else "") or "listed"


def _compare(a: Result, was: _Shown, b: Result, now: _Shown) -> Iterator[Move]:
    old_rows, new_rows = _rows(a, was), _rows(b, now)
    keys = [] if a.count == b.count == 1 else _key_columns(a, old_rows, b, new_rows)
    old_at, new_at = _keyed(old_rows, keys), _keyed(new_rows, keys)
    if a.count != b.count and (was.placed or now.placed or was.counted or now.counted):
        yield Move(f"{b.title} · number of rows", f"{a.count:,}", f"{b.count:,}")
    for key in dict.fromkeys([*new_at, *old_at]):
        i, j = old_at.get(key, -1), new_at.get(key, -1)
        columns = [
            column
            for column in b.types | a.types
            if (i, column) in was.cells or (j, column) in now.cells
        ]
        if not columns:
            continue
        old_row = old_rows[i] if i >= 0 else _look_up(a, keys, key)
        new_row = new_rows[j] if j >= 0 else _look_up(b, keys, key)
        which = "" if keys or a.count == b.count == 1 else f" · row {max(i, j) + 1}"
        label = " · ".join([b.title + which, *([", ".join(key[0])] if keys else [])])
        if old_row is None and new_row is not None:
            yield Move(f"{label} (new row)", ABSENT, _row_text(new_row, keys))
        elif new_row is None and old_row is not None:
            yield Move(f"{label} (row gone)", _row_text(old_row, keys), ABSENT)
        elif old_row is not None and new_row is not None:
            for column in columns:
                texts = was.cells.get((i, column)), now.cells.get((j, column))
                if change := _change(old_row, new_row, column, *texts):
                    lone = column == "value" and len(b.types) == 1
                    yield Move(label if lone else f"{label} · {column}", *change)


def _change(
    old: Row, new: Row, column: str, old_text: str | None, new_text: str | None
) -> tuple[str, str] | None:
    if column not in old or column not in new:
        was, now = (show(row[column], column) if column in row else ABSENT for row in (old, new))
        return was, now
    a, b = old[column], new[column]
    x, y = as_number(a), as_number(b)
    if x is not None and y is not None and isinstance(a, float) and isinstance(b, float):
        # Adding floats in another order changes their last digits.
        if abs(x - y) * 10**13 <= abs(x):
            return None
    elif exact(a) == exact(b):
        return None
    if old_text and new_text and old_text != new_text and ("%" in old_text) == ("%" in new_text):
        return old_text, new_text
    was, now = show(a, column), show(b, column)
    return (was, now) if was != now else (exact(a), exact(b))


def _rows(result: Result, shown: _Shown) -> dict[int, Row]:
    beyond = {position for position, _ in shown.cells if position >= COMPARED_ROWS}
    return dict(enumerate(result.head(COMPARED_ROWS))) | result.rows(sorted(beyond))


def _key_columns(a: Result, old: dict[int, Row], b: Result, new: dict[int, Row]) -> list[str]:
    """The fewest leading label columns that tell the rows apart. Other labels can move."""
    shared = [name for name in b.labels if name in a.labels]
    for size in range(1, len(shared)):
        if not any(repeat for rows in (old, new) for _, repeat in _keyed(rows, shared[:size])):
            return shared[:size]
    return shared


def _keyed(rows: dict[int, Row], keys: list[str]) -> dict[_Key, int]:
    seen: Counter[tuple[str, ...]] = Counter()
    keyed = {}
    for position, row in rows.items():
        names = tuple(exact(row[name]) for name in keys)
        keyed[names, seen[names] if keys else position] = position
        seen[names] += 1
    return keyed


def _look_up(result: Result, keys: list[str], key: _Key) -> Row | None:
    """A row that was not among those read may lie further down a long result."""
    if result.count <= COMPARED_ROWS:
        return None
    if not keys:
        return result.rows([key[1]]).get(key[1])
    rows, _ = result.find(list(zip(keys, key[0], strict=True)), key[1] + 1)
    return next(iter(list(rows.values())[key[1] :]), None)
