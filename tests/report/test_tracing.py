import random
from datetime import date

import pytest

from planexec.report.rendering import render

TASK = "Where did growth come from in the last 18 months?"


@pytest.fixture
def check(source, totals):
    months = [date(2023, 12, 1), date(2024, 3, 1), date(2024, 4, 1)]
    sources = {
        "totals": totals,
        "best": source({"region": ["North"], "profit": [777.0]}),
        "overall": source({"revenue": [125_804_688.75], "customers": [5120]}),
        "monthly": source({"month": months, "sales": [640, 810, 891], "change": [None, 0.27, 0.1]}),
        "stores": source({"store_id": [7, 8], "visits": [301, 655]}),
        "split": source(
            {"channel": ["Web", "Web", "Shop"], "year": [2023, 2024, 2024], "units": [51, 62, 73]}
        ),
    }
    return lambda text: render(text, sources, {"tax_rate": 0.19}, TASK)


@pytest.mark.parametrize(
    "text",
    [
        "North sold 1,234.50, or $1,235, about 1,200 or 1.2k.",
        "North East sold 2.35M, that is 2.3 million, over 2.3 million and nearly 2.4 million.",
        "North sold no more than 1,300, and not less than 1,200.",
        "North sold not much more than 1,200, and not far below 1,300.",
        "North East sold 2.35 millions, $0.0023b or 23.5 lakh.",
        "North grew 12.3%, while South fell 12%.",
        "South saw a 12% decline, so growth was -12.0%.",
        "South fell twelve percent on seventeen orders.",
        "North and South sold 1,234.5 and 987.25 respectively.",
        "Revenue was 1,234.5 in North and 987.25 in South.",
        "North (1,234.5) beat South (987.25).",
        "North outsold South with 1,234.5.",
        "North sold 1,234.5, ahead of South with 987.25.",
        "North led. It had 42 orders.",
        "## North\n\nRevenue was 1,234.5.",
        "South lags. Revenue was 987.25.",
        "North had 42 orders, far more than the 17 of South.",
        "- South\n  - 17 orders",
        "North East had 2019 orders.",
        "Sales in April 2024 were 891, up 10% from March.",
        "Sales rose from 810 in March to 891 in April.",
        "2024年4月销售额为891，较3月的810增长10%。",
        "华东收入1.23亿元，约12346万，下降５．６％，共三百五十单。",
        "华东收入1亿2346万元，下降百分之五点六。",
        "Store 7 had 301 visits and store 8 had 655.",
        "Web sold 51 units in 2023 and 62 in 2024.",
        "North sold 1,234.5 of the 125.8 million total, across 4 regions and 5,120 customers.",
        "Over the last 18 months, tax was 19%.",
        "Region | Revenue (k) | Growth (%)\n-|-|-\nNorth | 1.2 | 12.3\nSouth | 1.0 | -12",
        "| Channel | 2023 | 2024 |\n|-|-|-|\n| Web | 51 | 62 |",
    ],
)
def test_right_figures_are_traced(check, text):
    document = check(text)
    assert document.unverified == []
    assert document.figures


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("North sold 1,234.6.", ["1,234.6"]),
        ("North sold 1,230.", ["1,230"]),
        ("North sold over 1,300.", ["1,300"]),
        ("North sold no more than 1,200, and not less than 1,300.", ["1,200", "1,300"]),
        ("North sold not far above 1,300, and not nearly 1,200.", ["1,300", "1,200"]),
        ("华东收入不超过1.2亿元。", ["1.2亿"]),
        (
            "North sold 42 millions, $42b, $42T or 42 crore.",
            ["42 millions", "$42b", "$42T", "42 crore"],
        ),
        ("华东有350万亿单，350百万亿元，350十亿元。", ["350万亿", "350百万亿", "350十亿"]),
        ("North sold 987.25.", ["987.25"]),
        ("North sold 2,345,678.", ["2,345,678"]),
        ("Somebody sold 987.25.", ["987.25"]),
        ("North sold 987.25 and South 1,234.5.", ["987.25", "1,234.5"]),
        ("North and South sold 987.25 and 1,234.5.", ["987.25", "1,234.5"]),
        ("It was 987.25 in North and 1,234.5 in South.", ["987.25", "1,234.5"]),
        ("South grew 12%. North fell 12%.", ["12%", "12%"]),
        ("North grew 0.12%, or 42%.", ["0.12%", "42%"]),
        ("North's revenue was 42.", ["42"]),
        ("South made a profit of 777.", ["777"]),
        ("North sold 125.8 million.", ["125.8 million"]),
        ("North sold 18. South sold 4. North grew 19%.", ["18", "4", "19%"]),
        ("North sold 2018 units.", ["2018"]),
        ("Sales were 810 in March 2023.", ["810"]),
        ("South lags. The total was 987.25.", ["987.25"]),
        ("South has 5,120 customers.", ["5,120"]),
        ("Web sold 62 units.", ["62"]),
        ("Store 7 had 655 visits.", ["655"]),
        ("华东收入1.23万元，增长５．６％。", ["1.23万", "５．６％"]),
        (
            "Costs rose forty percent to two million, a third of sales.",
            ["forty percent", "two million", "a third"],
        ),
        ("成本上升三成，达到一百二十万元。", ["三成", "一百二十万"]),
        ("| Region | Orders |\n|-|-|\n| North | 17 |\n| South | 2019 |", ["17", "2019"]),
        ("```\nmargin 55%\n```\n\n`66%` and **7**7%", ["55%", "66%", "77%"]),
        ("{{ best.profit }}000", ["000"]),
    ],
)
def test_wrong_figures_are_marked(check, text, marked):
    document = check(text)
    assert document.unverified == marked
    assert document.text.count("[unverified]") == len(marked)


@pytest.mark.parametrize(
    "text",
    [
        "In Q3 2024, FY25 and H1, from 2021 to 2022, on 2024-03-05, 5 March 2024 and 3/5/2024.",
        "# 1. Summary\n\n## 2.1 Detail\n\n1. One thing\n2. Two things stand out, at 10:30.",
        "The top 5 include SKU-1234, B2B, 5G and COVID-19; see step 2, the 3rd table.",
        "一、2024年3月5日，第3季度，前10名十分重要，万一有一些问题，千万不要忽视。",
        "In the second half of the year, one of them moved on March 5, 2024.",
    ],
)
def test_dates_list_numbers_and_names_are_not_figures(check, text):
    assert check(text).figures == []


def test_a_traced_figure_leads_to_its_source(check):
    figures = check("South sold 987. There are 4 regions. Tax is 19%. It covers 18 months.").figures
    assert [(f.source, f.step, f.row, f.column, f.value) for f in figures] == [
        ("match", "totals", 1, "revenue", "987.25"),
        ("row_count", "totals", None, None, "4"),
        ("parameter", None, None, "tax_rate", "0.19"),
        ("task", None, None, None, "18"),
    ]


def test_a_models_numbers_stay_unverified_wherever_they_go(source):
    said = "**Churn** is near 12%. {{ copied }}"
    sources = {
        "idea": source({"text": [said]}, kind="think"),
        "copied": source({"churn": [0.12], "customers": [80]}, prose=(said,)),
    }
    template = "{{ idea.text }} So {{ copied.churn:.0%}} of {{ copied.customers }}, or 12.0%."
    document = render(template, sources, {}, "")
    assert document.unverified == ["12%", "12%", "12.0%"]
    assert "Written by a model" in document.text
    assert "**Churn** is near 12% [unverified]. {\\{ copied }}" in document.text


def test_a_computed_number_stays_evidence_when_a_model_quotes_it(source, totals):
    passed_on = source({"revenue": [987.25]}, prose=("South sold 987.25.",))
    assert render("{{ later }}", {"totals": totals, "later": passed_on}, {}, "").unverified == []


def test_a_row_deep_in_a_long_result_is_found(source):
    size = 150_000
    columns = {"customer": [f"C{n}" for n in range(size)], "spend": [n * 3 for n in range(size)]}
    long = source(columns | {"tier": ["Gold"] * size})
    text = (
        'Gold member C140000 spent 420,000, C9 spent 30, C7 {{ long[customer="C149999"].spend }}.'
    )
    document = render(text, {"long": long}, {}, "")
    assert [figure.row for figure in document.figures] == [140_000, None, 149_999]


def test_any_text_can_be_traced_without_losing_a_character(check):
    pieces = "0|12|2024|,|.|%|万|亿|千|点|三|十|两|百分之|e9|North|South|"
    pieces += "March|月| | and |half a |million|one |$|９|成|٣|²|İ"
    rng = random.Random(1)
    text = "\n\n".join(
        "x " + "".join(rng.choices(pieces.split("|"), k=9)) + "x" for _ in range(600)
    )
    shown = ["".join(span.text for span in block.spans) for block in check(text).blocks]
    assert shown == text.split("\n\n")


def test_a_column_called_by_its_own_spelling_vouches_only_for_its_own_value(source):
    sources = {"stats": source({"score_mean": [0.25], "score_std": [0.5]})}
    text = "score_mean[0.25] score_std[0.25], and score_std = 0.5, score_mean = 0.5"
    assert render(text, sources, {}, "").unverified == ["0.25", "0.5"]


def test_a_month_is_not_its_first_day(source):
    days = [date(2024, 3, 1), date(2024, 3, 2), date(2024, 4, 30)]
    sources = {"daily": source({"day": days, "sales": [5, 6, 7]})}
    document = render(
        '{{ daily[day="2024-03"].sales }} {{ daily[day="2024-04"].sales }}', sources, {}, ""
    )
    assert document.text == "[not available] 7" and "several rows" in document.broken[0]


@pytest.mark.parametrize(
    ("quote", "text", "traced"),
    [
        ("Exports fell 5.2% in May.", "Exports rose 5.2%", False),
        ("Export growth was -5.2%.", "Exports grew by 5.2%", False),
        ("出口增长5.2%。", "出口下降5.2%", False),
        ("Export growth was -5.2%.", "Exports fell 5.2%", True),
        ("Exports rose 5.2%, and imports fell 5.2%.", "Exports grew 5.2%", True),
        ("Exports fell 5.2% in May.", "Exports moved by 5.2%", True),
        ("Exports fell 5.2% in May.", "Exports saw negative growth of 5.2%", True),
        ("出口须增长5.2%以上。", "出口须增长至少5.2%", True),
        ("出口下降5.2%。", "出口增长至少5.2%", False),
        ("The ratio must not fall below 5.2%.", "The ratio must stay above 5.2%", True),
        ("The ratio fell below 5.2%.", "The ratio is above 5.2%", False),
    ],
)
def test_a_quoted_fall_is_no_source_for_a_rise(facts, quote, text, traced):
    document = render(text + " {{ news[1] }}.", {"news": facts(quote)}, {}, "")
    assert document.unverified == ([] if traced else ["5.2%"])
