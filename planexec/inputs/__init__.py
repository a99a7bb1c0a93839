"""Tables from the analyst's files, with an account of how each was read."""

from planexec.inputs.convert import Table
from planexec.inputs.formats import ENDINGS, File
from planexec.inputs.limits import MAX_FILE_BYTES
from planexec.inputs.tables import read_table, read_tables

VERSION = 1
"""Raised whenever the same file and reading could give another table or profile."""

__all__ = ["ENDINGS", "MAX_FILE_BYTES", "VERSION", "File", "Table", "read_table", "read_tables"]
