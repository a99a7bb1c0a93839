"""Which columns of an input a step's code may depend on."""

from collections.abc import Sequence


def columns_used(kind: str, code: str, table: str, columns: Sequence[str]) -> set[str]:
    return {column for column in columns if column in code or "*" in code}
