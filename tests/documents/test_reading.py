import random
from datetime import date

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from planexec import runs
from planexec.errors import Refused
from planexec.inputs import documents, passages, split_passages
from planexec.inputs import pdf as pdf_reader
from planexec.plan.reading import Reading
from tests.documents.making import PICTURE, RULES, pdf, word

W = nsdecls("w")


def test_passages_are_verbatim_in_order_and_small_and_lose_nothing():
    chance = random.Random(1)
    pieces = ["Fees rose. ", "word ", "净资产", "。", "\n", "\n\n", "\n# Head\n", "\n第3条 ", "\f"]
    pieces += ["| a | 1 |\n" * 40, "x" * 900, "字" * 700, " " * 300, "```\n", "\r\n"]
    for _ in range(300):
        text = "".join(chance.choices(pieces, [chance.random() ** 3 for _ in pieces], k=60))
        rest = text
        for passage in split_passages(text):
            rest = rest.lstrip()
            assert rest.startswith(passage)
            assert "\f" not in passage
            assert 0 < len(passage.encode()) <= 2 * passages.SIZE + passages.SCRAP
            rest = rest[len(passage) :]
        assert not rest.strip()


def test_an_article_and_a_table_with_its_caption_stay_whole():
    articles = [f"第{n}条 " + "投资者应当如实申报。\n" * 55 for n in range(1, 4)]
    assert split_passages("".join(articles)) == [article.strip() for article in articles]
    table = "Rates by band:\n\n" + "\n".join(f"| band {n} of the scale | {n}% |" for n in range(60))
    prose = "This sentence only fills the page. " * 30
    assert any(table in passage for passage in split_passages(f"{prose}\n\n{table}\n\n{prose}"))


def test_a_pdf_gives_passages_by_page_with_broken_words_mended(read):
    first = ["The term is long. A long-", "term loan pays inter-", "est yearly."]
    second = [
        "第一条 合格投资者是指具备相应风险识别能力并且净资",
        "产不低于一千万元的单位。",
        "第二条 略。",
    ]
    profile, rows = read("export", pdf(first, [], second))
    assert [(row["page"], row["text"]) for row in rows] == [
        (1, "The term is long. A long-term loan pays interest yearly."),
        (3, f"{second[0]}{second[1]}\n{second[2]}"),
    ]
    assert (profile.document.pages, profile.notes) == (3, ())


@pytest.mark.parametrize(
    ("first", "title"), [("私募基金管理办法", "私募基金管理办法"), ("CONFIDENTIAL", "a")]
)
def test_a_first_line_is_a_title_only_if_it_names_the_document(read, first, title):
    profile, rows = read("a.pdf", pdf([first, "第一章 总则", "第一条 略。"]))
    assert (profile.title, len(rows)) == (title, 1)


def test_scanned_pages_are_named(read):
    profile, _ = read("mixed.pdf", pdf(["A cover letter."], PICTURE, PICTURE, ["End."], PICTURE))
    assert profile.document.files[0].unread_pages == (2, 3, 5)
    assert "2–3, 5" in profile.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(PICTURE, PICTURE), "scanned PDF"),
        ("a.pdf", pdf(["Secret"], locked=True), "password"),
        ("a.pdf", pdf(["Cut short"])[:60], "damaged PDF"),
        ("a.pdf", pdf([]), "no text"),
        ("a.pdf", b"", "empty"),
        ("a.docx", b"PK\x03\x04 cut short", "damaged Word"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "password"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(600), "older Word"),
        ("a.md", " \n\n", "no text"),
        ("a.md", bytes(range(1, 30)) * 9, "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_document_that_cannot_be_read_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(Refused, match=f"^{name}: .*{cause}"):
        read(name, content)


def test_a_document_past_a_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(pdf_reader, "MAX_PAGES", 2)
    with pytest.raises(Refused, match="3 pages, and the limit is 2"):
        read("long.pdf", pdf(["a"], ["b"], ["c"]))
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(Refused, match="limit"):
        read("long.md", RULES)


def test_word_keeps_headings_tables_and_article_numbers_and_accepts_changes(read):
    def write(document):
        numbering = document.part.numbering_part.element
        numbering.append(
            parse_xml(
                f'<w:abstractNum {W} w:abstractNumId="77"><w:lvl w:ilvl="0"><w:start w:val="10"/>'
                '<w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1条"/></w:lvl>'
                "</w:abstractNum>"
            )
        )
        numbered = f'<w:pPr><w:numPr><w:numId w:val="{numbering.add_num(77).numId}"/></w:numPr>'
        document.add_heading("Fee schedule", 0)
        document.add_heading("Rates", 1)
        table = document.add_table(3, 2)
        for at, text in {(0, 0): "Class", (0, 1): "Fee", (1, 1): "1%", (2, 1): "2%"}.items():
            table.cell(*at).text = text
        table.cell(1, 0).merge(table.cell(2, 0)).text = "Retail"
        document.add_heading("Terms", 1)
        changed = "<w:del><w:r><w:delText>旧</w:delText></w:r></w:del><w:ins>{}</w:ins>"
        hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>隐</w:t></w:r>{}"
        for runs_of_text in (changed, hidden):
            inside = runs_of_text.format("<w:r><w:t>新规</w:t></w:r>")
            document.element.body.append(parse_xml(f"<w:p {W}>{numbered}</w:pPr>{inside}</w:p>"))

    profile, (rates, terms) = read("fees.docx", word(write))
    assert (profile.title, rates["heading"], terms["heading"]) == ("Fee schedule", "Rates", "Terms")
    assert rates["text"].endswith("| Class | Fee |\n| Retail | 1% |\n| Retail | 2% |")
    assert terms["text"].endswith("第十条 新规\n\n第十一条 新规")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_text_is_read_in_its_encoding_with_its_title_and_date(read, encoding):
    profile, rows = read("rules.txt", RULES.replace("\n", "\r\n").encode(encoding))
    assert (profile.title, rows[1]["heading"]) == ("青松基金投资者规则", "第二章 申购与赎回")
    assert all(row["text"] in RULES and row["published"] == date(2023, 7, 1) for row in rows)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("---\neffective: 2024-03-01\n---\nText.", date(2024, 3, 1)),
        ("**Effective date:** 1 March 2024\n\nText.", date(2024, 3, 1)),
        ("The merger is effective March 1, 2024.", None),
        ("原办法自2019年1月1日起施行。", None),
        ("Effective: 2024-03-01\n\nEffective: 2025-03-01", None),
        ("Effective: 2024-13-45", None),
    ],
)
def test_a_date_is_taken_only_where_the_document_states_its_own(read, text, day):
    assert read("a.md", text)[0].document.files[0].effective == day


@pytest.mark.parametrize(
    ("text", "is_document"),
    [
        ("city\tsold\nOslo\t1\nRome\t2\n", False),
        ("Sales export\n\ncity;sold\nOslo;1\nRome;2\nBern;3\n", False),
        ('id,comment\n1,"It came late, and broken. I want a refund."\n2,Fine. I like it.\n', False),
        ("城市，销量\n北京，12\n上海，15\n", False),
        ("city  sold\nOslo  1.5\nRome  20\n", False),
        ("name\nAda\nGrace\n", False),
        ("Fees are due monthly, in advance.\nLate fees, if any, are 2%.\n", True),
        ("If you travel, keep receipts.\nIf you drive, log miles.\nIf in doubt, ask.\n", True),
        ("Travel policy\n\nHotels are capped at 150\n\nMeals are paid on receipt only.\n", True),
        ("第一条 为规范运作，制定本办法。\n第二条 净资产不足的，不得认购。\n", True),
        ("The limit is 500.", True),
        ("Refund policy\nRefund window: 30 days\nRestocking fee: 5%\n", True),
        ("问：合格投资者的门槛是多少\n答：净资产不低于1000万元\n", True),
        ("合格投资者，是指净资产不低于1000万元的单位\n赎回费率，按0.5%收取\n", True),
    ],
)
def test_a_text_file_is_a_table_unless_it_is_prose(read, text, is_document):
    assert bool(read("a.txt", text)[0].document) == is_document


def test_the_analyst_can_say_which_a_text_file_is(analyst, store):
    (given,) = runs.tables_in(analyst.who, [store("a.txt", "name\nAda\nGrace\n")]).values()
    corrected = runs.reread(analyst.who, given, Reading(kind="document"))
    assert runs.source_of(analyst.who, corrected).profile.document


def test_word_gives_no_figure_that_a_reader_would_not_see(read):
    def write(document):
        fee = document.add_paragraph("The fee is ")
        fee.add_run("900 ").font.strike = True
        fee.add_run("1,200")
        fee.add_run("3").font.superscript = True
        lines = "".join(f"<w:p><w:r><w:t>{n}</w:t></w:r></w:p>" for n in (10, 20))
        box = f"<w:r {W}><w:pict><w:txbxContent>{lines}</w:txbxContent></w:pict></w:r>"
        document.add_paragraph("Bands:")._p.append(parse_xml(box))

    _, (row,) = read("fees.docx", word(write))
    assert row["text"] == "The fee is 1,200^3\n\nBands:\n10\n20"


def test_front_matter_may_put_its_date_in_quotes(read):
    profile, _ = read("a.md", '---\r\neffective: "2024-01-01"\r\n---\r\nFees are 2%.')
    assert str(profile.document.files[0].effective) == "2024-01-01"
