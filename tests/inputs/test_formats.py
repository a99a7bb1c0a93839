import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.errors import Refused
from planexec.inputs import MAX_FILE_BYTES, read_table, read_tables
from planexec.inputs.names import table_name
from planexec.plan.reading import Reading

WANTED = {"city": ["Oslo", "Rome"], "sold": [1.125, 20]}
PAGE = "<table><tr><th>city<th>sold<tr><td>Oslo<td>1.1250<tr><td>Rome<td>20</table>"
XML_ROW = (
    '<Row><Cell><Data ss:Type="String">{}</Data></Cell>'
    '<Cell><Data ss:Type="{}">{}</Data></Cell></Row>'
)


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, blocks in parts.items():
            with archive.open(name, "w") as part:
                for block in blocks:
                    part.write(block)
    return stream.getvalue()


def ods(rows):
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><office:body>'
        f'<office:spreadsheet><table:table table:name="S">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": [b"application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": [b"<manifest/>"],
            "content.xml": [content.encode()],
        }
    )


def ods_row(*values, extra=""):
    word = 'office:value-type="string"><text:p>{}</text:p>'
    number = 'office:value-type="float" office:value="{}">'
    cells = [(word if isinstance(v, str) else number).format(v) for v in values]
    inner = "".join(f"<table:table-cell {cell}</table:table-cell>" for cell in cells)
    return f"<table:table-row{extra}>{inner}</table:table-row>"


def parquet(columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'city, sold\n"Oslo", "1.125"\nRome, 20'),
        ("a.txt", "city  sold\nOslo  1.1250\nRome  20\n"),
        ("a.xls", "city\tsold\nOslo\t1,1250\nRome\t20\n".encode("utf-16")),
        ("a.xls", PAGE),
        ("a.html", f"<p>Intro<table><tr><td>{PAGE}</table>"),
        (
            "a.xls",
            '<?xml version="1.0"?><Workbook><Worksheet ss:Name="S"><Table>'
            + XML_ROW.format("city", "String", "sold")
            + XML_ROW.format("Oslo", "Number", 1.125)
            + XML_ROW.format("Rome", "Number", 20)
            + "</Table></Worksheet></Workbook>",
        ),
        ("a.json", '[{"city": "Oslo", "sold": 1.125}, {"sold": 20, "city": "Rome"}]'),
        (
            "a.json",
            '{"ok": true, "rows": [{"city": "Oslo", "sold": 1.125}, {"city": "Rome", "sold": 20}]}',
        ),
        ("a.json", '{"city": ["Oslo", "Rome"], "sold": [1.125, 20]}'),
        ("a.json", '{"city": {"0": "Oslo", "1": "Rome"}, "sold": {"0": 1.125, "1": 20}}'),
        ("a.json", '{"columns": ["city", "sold"], "data": [["Oslo", 1.125], ["Rome", 20]]}'),
        ("a.jsonl", '{"city": "Oslo", "sold": 1.125}\n\n{"city": "Rome", "sold": 20}\n'),
        ("a.parquet", parquet(WANTED)),
        ("a.ods", ods(ods_row("city", "sold") + ods_row("Oslo", 1.125) + ods_row("Rome", 20))),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_every_format_gives_the_same_table(read, name, content):
    assert read(content, name).data.to_pydict() == WANTED


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("gbk", "华北地区"),
        ("cp1252", "Café £5"),
        ("cp1252", "a § b"),
        ("utf-8-sig", "é"),
        ("utf-16", "华北"),
        ("utf-16-le", "é"),
    ],
)
@pytest.mark.parametrize("before", [1, 20_000])
def test_text_is_decoded_wherever_it_first_leaves_ascii(read, encoding, word, before):
    table = read(("name,units\n" + "plain,1\n" * before + f"{word},2\n").encode(encoding))
    assert (table.data.column_names, table.data["name"][-1].as_py()) == (["name", "units"], word)


def test_a_workbook_gives_each_sheet_with_its_dates_errors_and_merged_labels(saved, workbook):
    def change(book):
        book.worksheets()[0].merge_range("A3:A4", "North")
        book.worksheets()[0].write_formula("C4", "=1/0", value="#DIV/0!")

    rows = [
        ["Sales"],
        ["area", "day", "rate"],
        [None, date(2024, 1, 2), 1.234],
        [None, date(2024, 3, 4)],
    ]
    sheets = {"销售": rows, "Notes": [["Made by finance"]], "Order": [["code"], ["007"]]}
    file = saved(workbook(sheets, change), "book.xlsx")
    sales, codes = read_tables(file)
    assert sales.data.to_pydict() == {
        "area": ["North", "North"],
        "day": [date(2024, 1, 2), date(2024, 3, 4)],
        "rate": [1.234, None],
    }
    assert all(word in " ".join(sales.profile.notes) for word in ("#DIV/0!", "merged", "“Notes”"))
    assert (sales.profile.name, codes.profile.name) == ("销售", "order_data")
    assert read_table([file], "Order", None, Reading()).data["code"].to_pylist() == ["007"]
    with pytest.raises(Refused, match=r"no such sheet.*“销售”"):
        read_table([file], "Missing", None, Reading())


def test_formulas_with_no_saved_result_are_reported(read, workbook):
    def change(book):
        book.worksheets()[0].write_formula("B2", "=A2*2", value="")

    table = read(workbook({"S": [["a", "b"], [1]]}, change), "a.xlsx")
    assert any("no saved result" in note for note in table.profile.notes)


def test_a_page_is_read_as_it_is_shown(read):
    table = read(
        "<table><caption>Towns</caption><tr><th rowspan=2>name<th colspan=2>people"
        '<tr><th>then<th>now<tr><td>Oslo<sup class="reference">[1]</sup>'
        '<td><i style="display: none">9</i>5<td>6</table>',
        "a.html",
    )
    assert table.data.to_pydict() == {"name": ["Oslo"], "people then": [5], "people now": [6]}
    assert table.profile.title == "Towns"


def test_nested_records_become_columns(read):
    table = read(
        '[{"id": 12345678901234567890, "who": {"name": "A"}, "tags": ["x", 1, 2.5]}]', "a.json"
    )
    assert table.data.to_pylist() == [
        {"id": "12345678901234567890", "who.name": "A", "tags": '["x", 1, 2.5]'}
    ]


def test_parquet_keeps_its_types(read):
    columns = {
        "code": pa.array(["12"]).dictionary_encode(),
        "small": pa.array([3], pa.int8()),
        "price": [Decimal("0.10")],
        "at": pa.array([datetime(2024, 1, 2, 3)], pa.timestamp("ns")),
        "list": [[1]],
    }
    values = [column[0].as_py() for column in read(parquet(columns), "a.parquet").data.columns]
    assert values == ["12", 3, 0.1, datetime(2024, 1, 2, 3), "[1]"]


def test_table_names_work_unquoted_in_sql_and_python(saved):
    words = duckdb.sql(
        "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category <> 'unreserved'"
    )
    stems = [word for (word,) in words.fetchall()] + [
        "class",
        "PD",
        "2024 销售 (１)",
        "½ µ-ﬁle",
        "...",
    ]
    (table,) = read_tables(saved("a\n1\n", "select.csv"))
    assert table.profile.name == table_name("select", set())
    with duckdb.connect() as database:
        for stem in stems:
            name = table_name(stem, set())
            database.register(name, table.data)
            assert database.execute(f"SELECT {name}.a FROM {name}").fetchall() == [(1,)]
            assert compile(name, "", "eval").co_names == (name,) != ("pd",)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "empty"),
        ("a.csv", "\n,,\n", "no table"),
        ("a.csv", 'a,b\n1,"open\n2,x\n', "Row 2 opens a quotation mark"),
        ("a.csv", "a,b\n" + "1,x\n" * 40_000 + '2,"open\n3,y\n', "Row 40,002 opens"),
        ("a.csv", "%PDF-1.7", "PDF"),
        ("a.csv", bytes(range(256)) * 9, "Save it|save it"),
        ("a.csv", "," * 20_000, "limit"),
        ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut short", "damaged"),
        ("a.xlsx", zipped({"word/document.xml": [b"<x/>"]}), "not a workbook"),
        ("a.ods", ods(ods_row(1, extra=' table:number-rows-repeated="900000000"')), "limit"),
        ("a.parquet", parquet(WANTED)[:-9], "damaged"),
        ("a.json", '[{"a": 1},\n{"a": }]', "line 2"),
        ("a.json", '[{"a": 1, "a": 2}]', "twice"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.html", "<p>Nothing here", "no table"),
        ("a.html", "<table><tr><td colspan=999999999>x</table>", "limit"),
    ],
    ids=lambda value: value if len(value) < 12 and isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_with_the_cause(read, name, content, cause):
    with pytest.raises(Refused, match=f"^{name}: .*({cause})"):
        read(content, name)


def test_a_small_workbook_that_would_fill_memory_is_refused(read, workbook):
    far = workbook({"S": [["a"]]}, lambda book: book.worksheets()[0].write("XFD1048576", 1))
    copied = workbook({"S": [["x" * 32_000] * 100] * 200})
    packed = zipped({"xl/workbook.xml": [b" " * 2**20] * 513})
    for content in (far, copied, packed):
        with pytest.raises(Refused, match="limit"):
            read(content, "a.xlsx")


def test_a_file_past_the_limit_is_refused_unread(saved):
    file = saved("a,b\n")
    with file.path.open("r+b") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(Refused, match="limit"):
        read_tables(file)


@pytest.mark.parametrize(
    "correction", [{"encoding": "klingon"}, {"encoding": "hex"}, {"separator": "ab"}]
)
def test_an_impossible_correction_is_refused(read, correction):
    with pytest.raises(Refused, match=next(iter(correction))):
        read("a,b\n1,2\n", **correction)
