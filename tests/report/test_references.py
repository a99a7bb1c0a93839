from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from planexec.errors import Refused
from planexec.plan.document import Document
from planexec.plan.references import quote_name, referenced_names
from planexec.report.moves import moved
from planexec.report.rendering import plain_template, render


def test_the_contracts_report_reads_as_plain_text(source, totals):
    sources = {"totals": totals, "best": source({"region": ["North"], "revenue": [1234.5]})}
    document = render(
        "{{ best.region }} sold most: {{ best.revenue:,.2f }}. {{ totals }}", sources, {}, ""
    )
    assert document.text.splitlines()[:5] == [
        "North sold most: 1,234.50.",
        "",
        "| region | revenue | orders | growth |",
        "| --- | ---: | ---: | ---: |",
        "| North | 1,234.50 | 42 | 0.1234 |",
    ]
    assert (document.unverified, document.broken) == ([], [])
    assert len({figure.id for figure in document.figures}) == 2 + 4 * 4
    assert Document.model_validate_json(document.model_dump_json()) == document


@pytest.mark.parametrize(
    ("reference", "text"),
    [
        ('销售[地区="华东", year=2024].收入', "2"),
        ("销售[地区=“华东” and year == '2023'][ok=true].收入", "1"),
        ('"销售"[day="2024-02-01"]."net }} sales":.0%', "25%"),
        ('销售[at="2024-01-01 09:00"]["net }} sales"]', "0.125"),
        ("销售[price=2.50].day:%Y年%m月", "2024年02月"),
        ("销售[收入=1].price:.0f", "2"),
        ("rate:+.1%", "+7.5%"),
    ],
)
def test_a_reference_picks_its_cell(source, reference, text):
    columns = {
        "地区": ["华东", "华东"],
        "year": [2023, 2024],
        "ok": [True, False],
        "day": [date(2024, 1, 1), date(2024, 2, 1)],
        "at": [datetime(2024, 1, 1, 9, tzinfo=UTC), None],
        "price": [Decimal("1.50"), Decimal("2.50")],
        "收入": [1, 2],
        "net }} sales": [0.125, 0.25],
    }
    assert (
        render("{{" + reference + "}}", {"销售": source(columns)}, {"rate": 0.075}, "").text == text
    )


@pytest.mark.parametrize(
    ("column", "value", "text"),
    [
        ("value", 0.1 + 0.2, "0.3"),
        ("value", 1234567.891234, "1,234,567.89"),
        ("value", 0.000012345678, "0.00001235"),
        ("value", 0.999996, "0.999996"),
        ("value", 2**62 + 1, "4,611,686,018,427,387,905"),
        ("value", float("nan"), "(blank)"),
        ("value", datetime(2024, 3, 1), "2024-03-01"),
        ("year", 2024.0, "2024"),
        ("customerId", 1234567, "1234567"),
        ("sales_last_year", 1234567, "1,234,567"),
    ],
)
def test_a_value_without_a_format_reads_sensibly(source, column, value, text):
    assert render("{{ one }}", {"one": source({column: [value]})}, {}, "").text == text


@pytest.mark.parametrize(
    "template",
    [
        "{{ a.b + 1 }}",
        "{{ a.b | round }}",
        "{{ a.b.__class__ }}",
        "{{ a[0] }}",
        "{{ a.b",
        "{{ }}",
        "{{ a.b:999999999d }}",
        "{{ a.b:.999999999f }}",
        "{{ a.b:%999999999Y }}",
    ],
)
def test_a_malformed_reference_is_refused_and_never_evaluated(template):
    with pytest.raises(Refused, match=r"cannot be read|not closed|not known"):
        referenced_names(template)
    document = render(template, {}, {}, "")
    assert (document.text, len(document.broken)) == ("[not available]", 1)


@settings(derandomize=True, max_examples=60)
@given(st.text(st.sampled_from("a销 .\"'\\{}[]:=-"), min_size=1))
def test_any_name_can_be_quoted(name):
    assert referenced_names(f"See {{{{ {quote_name(name)}.x }}}} and {{{{ b }}}}") == {name, "b"}


@pytest.mark.parametrize(
    ("reference", "advice"),
    [
        ("total", "Available: totals, rate."),
        ("totals.profit", "It has: region, revenue, orders, growth."),
        ("totals.revenue", 'as in totals[region="…"]'),
        ('totals[region="West"].revenue', "No row"),
        ("totals[orders=many].revenue", "No row"),
        ("totals[orders=42].region:.2f", "not a number"),
        ("rate.value", "is a parameter"),
    ],
)
def test_a_broken_reference_says_what_is_available_but_no_data(totals, reference, advice):
    document = render("It is {{ " + reference + " }}.", {"totals": totals}, {"rate": 1}, "")
    assert document.text == "It is [not available]."
    assert advice in document.broken[0]
    assert "North" not in document.broken[0]


def test_a_streaming_draft_never_shows_half_a_reference(totals):
    template = 'North: {{ totals[region="North"].revenue:,.2f }} today'
    for end in range(len(template)):
        document = render(template[:end], {"totals": totals}, {}, "", partial=True)
        assert "North: 1,234.50 today".startswith(document.text)


def test_a_long_result_is_cut_short_and_says_so(source):
    template = plain_template([("long", "All *rows* {{ long }}")])
    document = render(template, {"long": source({"n": range(70_000)})}, {}, "")
    assert [block.kind for block in document.blocks] == ["heading", "table"]
    assert "".join(span.text for span in document.blocks[0].spans) == "All *rows* {{ long }}"
    assert len(document.figures) == 50
    assert "The first 50 of 70,000 rows." in document.text


PIECES = [
    *"[]()<>!`*_~\\|#:&;-=\n {}",
    "a",
    "1. ",
    "<b>",
    "http://x.y",
    "a@b.c",
    "&lt;",
    "\U000f0000",
]


def test_cells_never_become_markup(source):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    cell = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)

    @settings(derandomize=True, max_examples=200, deadline=None)
    @given(cell, cell)
    def holds(a, b):
        sources = {"t": source({"a": [a], "b": [b]})}
        text = render("{{ t.a }}{{ t.b }}\n\n{{ t }}", sources, {}, "").text
        tokens = reader.parse(text)
        inner = [child for token in tokens for child in token.children or []]
        blocks = {token.tag for token in tokens if token.type != "inline"}
        assert blocks <= {"p", "table", "thead", "tbody", "tr", "th", "td"}
        assert {token.type for token in inner} <= {"text", "code_inline"}
        assert sum(token.type == "td_open" for token in tokens) == 2

    holds()


def test_links_and_images_in_a_template_are_reduced_to_words():
    document = render(
        "[see](http://x.y) ![logo](http://x.y/a) <b>R&D</b> at http://x.y", {}, {}, ""
    )
    assert document.text == r"see logo \<b>R&D\</b> at `http://x.y`"


@pytest.mark.parametrize("size", [0, 1, 2, 6000])
def test_any_column_type_can_be_placed_traced_and_compared(source, size):
    values = [
        b"\xff",
        [1, 2],
        {"a": 1},
        None,
        True,
        timedelta(days=1),
        time(9),
        datetime(2024, 1, 1, tzinfo=UTC),
        Decimal("1e30"),
        float("-inf"),
        float("nan"),
        1e308,
        5e-324,
        "",
    ]
    columns = {f"c{at}": pa.array([value] * size) for at, value in enumerate(values)}
    columns["name"] = pa.array([f"n{at}" for at in range(size)], pa.string()).dictionary_encode()
    old, new = {"t": source(columns)}, {"t": source(columns)}
    picks = " ".join(f"{{{{ t[{name}=1].name }}}}" for name in columns)
    document = render("n0 has 77%. {{ t }}" + picks, old, {}, "")
    assert document.unverified == ["77%"]
    assert moved(document, old, document, new) == []
