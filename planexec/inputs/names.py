"""Names for tables and columns."""

import keyword
import re
import unicodedata
from collections import Counter
from itertools import chain, count

# Listed here, not asked of DuckDB, so that a saved plan keeps its names when DuckDB changes.
_SQL_WORDS = """
all analyse analyze and anti any array as asc asof asymmetric at authorization between bigint
binary bit boolean both by case cast char character check coalesce collate collation column
columns concurrently constraint create cross dec decimal default deferrable desc describe distinct
do else end except exists extract false fetch float for foreign freeze from full generated glob
group grouping grouping_id having ilike in initially inner inout int integer intersect interval
into is isnull join lambda lateral leading left like limit map national natural nchar none not
notnull null nullif numeric offset on only or order out outer overlaps overlay pivot pivot_longer
pivot_wider placing position positional precision primary qualify real references returning right
row select semi setof show similar smallint some struct substring summarize symmetric table
tablesample then time timestamp to trailing treat trim true try_cast tuple union unique unpack
unpivot using values varchar variadic verbose when where window with xmlattributes xmlconcat
xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable
"""
_RESERVED = {
    "pd",
    "np",
    "result",
    "params",
    "ask",
    *_SQL_WORDS.split(),
    *map(str.lower, keyword.kwlist),
}


def table_name(text: str, taken: set[str]) -> str:
    """A name that works unquoted in SQL and in Python. It is added to `taken`."""
    # Python compares names in their NFKC form, so any other form would not find its variable.
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).lower())
    letters = "".join(c if c.isalnum() and f"a{c}".isidentifier() else "_" for c in text)
    name = re.sub("_+", "_", letters).strip("_")[:48].rstrip("_") or "data"
    if not name.isidentifier():
        name = f"t_{name}"
    return _unused(f"{name}_data" if name in _RESERVED else name, taken)


def column_names(given: list[str]) -> tuple[list[str], list[str]]:
    """Names that differ by more than case, and a note of any that had to be made up."""
    taken = {name.casefold() for name in given}
    names, changed, seen = [], [], Counter[str]()
    for position, name in enumerate(given, 1):
        seen[key := name.casefold()] += 1
        if not name or seen[key] > 1:
            name = _unused(name, taken, seen[key]) if name else _unused(f"column_{position}", taken)
            changed.append(name)
        names.append(name)
    note = f"Columns with no name, or the name of another, are called: {', '.join(changed[:20])}."
    return names, [note] if changed else []


def _unused(name: str, taken: set[str], least: int = 2) -> str:
    numbered = (f"{name}_{number}" for number in count(least))
    found = next(free for free in chain([name], numbered) if free.casefold() not in taken)
    taken.add(found.casefold())
    return found
