"""Names for tables and columns."""

import keyword
import re
import unicodedata
from functools import cache

import duckdb

_TAKEN = {"pd", "np", "result", "params", "ask"}


@cache
def _reserved() -> frozenset[str]:
    with duckdb.connect(config={"threads": 1}) as database:
        query = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
        words = {word for (word,) in database.execute(query).fetchall()}
    return frozenset(words | _TAKEN | {word.lower() for word in keyword.kwlist})


def table_name(text: str, taken: set[str]) -> str:
    """A name that works unquoted in SQL and in Python. It is added to `taken`."""
    # Python compares names in their NFKC form, so any other form would not find its variable.
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).lower())
    letters = "".join(c if c.isalnum() and f"a{c}".isidentifier() else "_" for c in text)
    name = re.sub("_+", "_", letters).strip("_")[:48].rstrip("_") or "data"
    if not name.isidentifier():
        name = f"t_{name}"
    return _unused(f"{name}_data" if name in _reserved() else name, taken)


def column_names(given: list[str]) -> tuple[list[str], list[str]]:
    """Names that differ by more than case, and a note of any that had to be made up."""
    taken = {name.casefold() for name in given}
    names, changed, seen = [], [], set()
    for position, name in enumerate(given, 1):
        if not name or name.casefold() in seen:
            name = _unused(name or f"column_{position}", taken)
            changed.append(name)
        seen.add(name.casefold())
        names.append(name)
    note = f"Columns with no name, or the name of another, are called: {', '.join(changed[:20])}."
    return names, [note] if changed else []


def _unused(name: str, taken: set[str]) -> str:
    found, number = name, 1
    while found.casefold() in taken:
        number += 1
        found = f"{name}_{number}"
    taken.add(found.casefold())
    return found
