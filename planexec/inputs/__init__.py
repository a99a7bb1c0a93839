"""Tables and documents from the analyst's files, with an account of how each was read."""

from planexec.inputs.convert import Table
from planexec.inputs.documents import join_documents, page_ranges, pdf_text, read_document
from planexec.inputs.formats import File
from planexec.inputs.limits import MAX_DOCUMENT_BYTES, MAX_FILE_BYTES
from planexec.inputs.passages import split_passages
from planexec.inputs.prose import is_document
from planexec.inputs.tables import read_table, read_tables

VERSION = 2
"""Raised whenever the same file and reading could give another table or profile."""
DOCUMENT_VERSION = 3
"""The same, for documents."""

__all__ = [
    "DOCUMENT_VERSION",
    "MAX_DOCUMENT_BYTES",
    "MAX_FILE_BYTES",
    "VERSION",
    "File",
    "Table",
    "is_document",
    "join_documents",
    "page_ranges",
    "pdf_text",
    "read_document",
    "read_table",
    "read_tables",
    "split_passages",
]
