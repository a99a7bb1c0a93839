import ast
import json
import re
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import docx
import lxml.html
import openpyxl
import pytest
import yaml
from markdown_it import MarkdownIt

from planexec.errors import Refused
from planexec.exports import sheets, workbook
from planexec.exports.words import chinese
from tests.harness import SALES, step

SAFE_TAGS = {
    *("html", "head", "meta", "title", "style", "body", "header", "main", "div", "span", "aside"),
    *("h1", "h2", "h3", "p", "ul", "li", "hr", "blockquote", "strong", "em", "code", "small"),
    *("figure", "figcaption", "table", "thead", "tbody", "tr", "th", "td", "mark", "img", "a"),
}


def from_html(markup):
    page = lxml.html.fromstring(markup)
    assert {element.tag for element in page.iter()} <= SAFE_TAGS
    assert all(
        a.startswith(("data:image/png", "attachment:", "#")) for *_, a, _ in page.iterlinks()
    )
    return page.text_content(), len(page.findall(".//img"))


def from_markdown(text):
    return from_html(MarkdownIt("commonmark").enable("table").render(text))


def read(path):
    """What a reader sees, and the number of pictures. Nothing in it may be live."""
    if path.suffix == ".html":
        return from_html(path.read_text("utf-8"))
    if path.suffix == ".md":
        return from_markdown(path.read_text("utf-8"))
    if path.suffix == ".ipynb":
        cells = json.loads(path.read_bytes())["cells"]
        return from_markdown("\n\n".join(c["source"] for c in cells if c["cell_type"] != "code"))
    with zipfile.ZipFile(path) as archive:
        assert not any(b'"External"' in archive.read(name) for name in archive.namelist())
    if path.suffix == ".docx":
        file = docx.Document(path)
        lines = ("".join(p.xpath(".//w:t/text()")) for p in file.element.xpath("//w:p"))
        return "\n".join(lines), len(file.inline_shapes)
    book = openpyxl.load_workbook(path)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    return "\n".join(str(c.value) for c in cells if c.value), len(book.worksheets[0]._images)


@pytest.mark.parametrize("ending", [".html", ".docx", ".md", ".xlsx", ".ipynb"])
def test_an_export_carries_the_whole_report_and_text_stays_text(dana, export, hostile, ending):
    text, pictures = read(export(dana, f"report{ending}"))
    assert pictures == 1
    for words in (
        "North sold 225.00 of 360 in 2025",
        "73% [unverified]",
        "41% [unverified]",
        "Refunds cost 88% [unverified] [1]",
        "[1] “Policy” · policy.md",
        "A refund is given within 30 days of purchase <script>",
        "did not pass: Over a million. dana accepted it",
        "dana skipped it. Not needed",
        "Plan approved by dana",
        "Raw data in this export",
        dana.run,
        dana.view.run.head,
        *hostile,
    ):
        assert words in text


def test_a_recipe_says_which_run_it_is_from(analyst, export):
    analyst.execute([step("n", "SELECT 1")])
    text = export(analyst, "recipe.yaml").read_text()
    assert analyst.view.run.head in text and yaml.safe_load(text)["steps"][0]["code"] == "SELECT 1"


def test_a_chinese_export_has_no_english_but_what_people_wrote(analyst, export):
    (analyst.folder / "表.csv").write_text("名,数\n甲,1\n乙,2\n,4\n合计,7\n", "utf-8")
    (analyst.folder / "规.md").write_text("| 退款 | 天 |\n|---|---|\n| 现金 | 30 |\n", "utf-8")
    theirs, holds = "Every query failed.", {"title": "有数据", "sql": "SELECT true"}
    steps = [
        step("数", "SELECT range AS 序 FROM range(60)", checks=[holds]),
        step("空", "FROM 表 WHERE false", ["表"]),
        step("全", "FROM 表", ["表"]),
        step("错", "SELECT 1 AS 一", checks=[{"title": "很大", "sql": "SELECT false"}]),
        step("后", "FROM 错", ["错"]),
        step("查", "退款", ["规"], "lookup"),
    ]
    analyst.execute(
        steps,
        goal="销售情况",
        inputs={"表": "表.csv", "规": "规.md"},
        parameters={"率": 3},
        assumptions=[theirs],
        report="增长 73%，共 60 行，{{ 率 }}。{{ 数 }} {{ 空 }} {{ 全 }} {{ 后 }} {{ 查 }}",
    )
    analyst.answer("accept", theirs, kind="空")
    analyst.answer("skip", "不要了", kind="错")
    with zipfile.ZipFile(export(analyst, "记录.zip")) as bundle:
        texts = [from_html(bundle.read("index.html").decode())[0]]
    assert "批准了" in texts[0]
    for ending in (".html", ".docx", ".md", ".xlsx", ".ipynb"):
        texts.append(text := read(export(analyst, f"报告{ending}"))[0])
        for words in ("73% [未核实]", "已检查：有数据", f"假设：{theirs}", f"予以放行：{theirs}"):
            assert words in text
        assert "退款 · 天;" in text and "共 60 行，显示前 50 行" in text
    names = rf"{theirs}|(?s:@page.*\}})|planexec( verify)?|--head|[!-~]*[\d.]\w[!-~]*|analyst|UTC"
    programs = "zip|pandas|duckdb|pyarrow|pydantic|pyyaml|Python|_data"
    # A workbook has the columns of facts under their stored names.
    for text in texts[:4] + texts[5:]:
        assert re.findall("[A-Za-z]{2,}", re.sub(f"{names}|{programs}", "", text)) == []
    assert "<th>退款</th><th>天</th>" in (analyst.folder / "报告.html").read_text("utf-8")


def test_the_exports_own_words_are_all_translated_and_none_is_left_over():
    sources = (path.read_text("utf-8") for path in Path(sheets.__file__).parent.glob("*.py"))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    calls = (n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func).endswith("say"))
    said = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert said <= chinese().keys() <= {n.value for n in nodes if isinstance(n, ast.Constant)}


def test_a_workbook_holds_every_value_past_excels_limits(analyst, export, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 4)
    monkeypatch.setattr(sheets, "SAMPLE_ROWS", 1)
    monkeypatch.setattr(workbook, "MOST_CELLS", 100)
    odd = """SELECT 9007199254740993 AS big, 0.25 AS part, DATE '2025-03-01' AS day, true AS yes,
        DATE '1850-01-02' AS old, 'inf'::DOUBLE AS far, 'a' || chr(1) AS bell, '007' AS "=code",
        repeat('长', 40000) AS long"""
    steps = [
        step("odd", odd, title="History"),
        step("many", "FROM range(10)", title="a/b"),
        step("late", "FROM (VALUES (1200.0), (0.4))"),
        step("huge", "FROM range(200)"),
        step("none", "SELECT 1 AS n WHERE false", title="a:b"),
    ]
    analyst.execute(steps, report="Done.")
    if analyst.gates:
        assert "Unfinished" in read(export(analyst, "early.xlsx"))[0]
    while analyst.gates:
        analyst.answer("accept", "As meant", analyst.gates[0].question.step)
    path = export(analyst, "all.xlsx")
    book = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}
    *values, long = book["History (2)"][1]
    day = datetime(2025, 3, 1)
    assert values == ["9007199254740993", 0.25, day, True, "1850-01-02", "inf", "a_x0001_", "007"]
    assert long + "".join(row[2] for row in book["Long texts"]) == "长" * 40000
    parts = [book[name] for name in ("a b", "a b (2)", "a b (3)")]
    assert [n for part in parts for (n,) in part[1:]] == list(range(10))
    assert book["a b (4)"] == [("n",)]
    late = openpyxl.load_workbook(path)["late"]
    assert (late["A2"].number_format, late["A3"].number_format) == ("#,##0", "General")
    text = read(path)[0]
    assert "continues on “a b (2)”, “a b (3)”" in text and "huge: 200 rows. Left out" in text


def test_an_export_of_an_altered_record_says_so(dana, export):
    with closing(sqlite3.connect(dana.who.store.home / "planexec.db")) as database:
        database.executescript("UPDATE revisions SET approved_by = 'the director'")
    assert "The record does not verify: Plan revision 1" in read(export(dana, "a.md"))[0]
    with pytest.raises(Refused, match="does not verify"):
        export(dana, "a.xlsx")


def test_an_export_never_harms_what_is_there(dana, export, tmp_path, monkeypatch):
    (tmp_path / "copy.xlsx").write_text(SALES)
    with pytest.raises(Refused, match="input files"):
        export(dana, "copy.xlsx")
    with pytest.raises(Refused, match="was not written"):
        export(dana, "nowhere/a.md")
    (mine := tmp_path / "a_data" / "inputs" / "sales.parquet").parent.mkdir(parents=True)
    mine.write_text("mine")
    assert "a_data_2" in export(dana, "a.ipynb").read_text() and mine.read_text() == "mine"

    def full_disk(handout, out):
        out.write(b"half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.xlsx").write_text("last month's")
    before = set(tmp_path.iterdir())
    monkeypatch.setattr(workbook, "write", full_disk)
    with pytest.raises(Refused, match="No space"):
        export(dana, "a.xlsx")
    assert (tmp_path / "a.xlsx").read_text() == "last month's" and set(tmp_path.iterdir()) == before
