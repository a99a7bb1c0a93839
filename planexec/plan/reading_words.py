"""The corrections to how a file is read, for a reviewer."""

from collections.abc import Iterator

from planexec.plan.reading import Reading

SETTLED = {
    ("header_row", 0): "There is no header",
    ("keep_totals", True): "Total rows are kept as data",
    ("repeats", "keep"): "Rows imported twice are kept",
    ("repeats", "drop"): "Rows imported twice are dropped",
    ("long_rows", "keep"): "Rows with too many values are kept",
    ("long_rows", "drop"): "Rows with too many values are dropped",
    ("unmatched_total", "keep"): "A total row that is not the sum is kept",
    ("unmatched_total", "drop"): "A total row that is not the sum is dropped",
    ("kind", "table"): "It is read as a table",
    ("kind", "document"): "It is read as a document",
    ("category", ""): "It has no category",
    ("effective", "undated"): "It has no effective date",
}
GIVEN = {
    "encoding": "Encoding: {}",
    "separator": "Separator: {}",
    "header_row": "Header starts in row: {}",
    "header_rows": "Rows in the header: {}",
    "last_row": "Last row of data: {}",
    "category": "Category: {}",
    "effective": "In effect from: {}",
}
COLUMNS = {
    "text": "The column “{}” holds text",
    "number": "The column “{}” holds numbers",
    "date": "The column “{}” holds dates",
    "day-first": "In “{}” the day comes first",
    "month-first": "In “{}” the month comes first",
    "year-first": "In “{}” the year comes first",
    "point": "In “{}” numbers are written like 1,234.5",
    "comma": "In “{}” numbers are written like 1.234,5",
}


def corrections_in_words(reading: Reading) -> Iterator[str]:
    given = reading.model_dump(exclude_defaults=True)
    for theirs, ours in given.pop("names", {}).items():
        yield f"The column “{theirs}” is used as “{ours}”"
    for column, how in given.pop("columns", {}).items():
        yield from (COLUMNS[choice].format(column) for choice in how.values())
    for name, value in given.items():
        yield SETTLED.get((name, value)) or GIVEN[name].format(value)
