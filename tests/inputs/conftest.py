import io
import itertools

import pytest
import xlsxwriter

from planexec.inputs import File, read_table
from planexec.plan.reading import Reading


@pytest.fixture
def saved(tmp_path):
    """Store content as the store does, under a name with no ending."""
    numbers = itertools.count()

    def save(content, name="data.csv"):
        path = tmp_path / str(next(numbers))
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return File(name, path)

    return save


@pytest.fixture
def read(saved):
    def one(content, name="data.csv", reading=None, **corrections):
        return read_table([saved(content, name)], None, None, reading or Reading(**corrections))

    return one


@pytest.fixture
def workbook():
    def build(sheets, change=lambda book: None):
        stream = io.BytesIO()
        with xlsxwriter.Workbook(stream, {"default_date_format": "yyyy-mm-dd"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            change(book)
        return stream.getvalue()

    return build
