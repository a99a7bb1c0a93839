import json
from datetime import date, datetime, timedelta, timezone

import altair
import pytest
from streamlit.testing.v1 import AppTest

from planexec.errors import Refused
from planexec.plan.chart import MAX_CHART_ROWS, chart_problem, parse_chart
from planexec.plan.drawing import vega_lite
from planexec.report.rendering import render

BAR = "{type: bar, x: k, y: v}"


def rows(keys, values):
    return [{"k": key, "v": value} for key, value in zip(keys, values, strict=True)]


def test_yaml_and_json_give_the_same_spec():
    spec = parse_chart("type: bar\nx: no\ny: [2023, 2024]\nstack: true")
    assert spec == parse_chart(
        '{"type":"bar","x":"no","y":["2023","2024"],"stack":true,"color":null}'
    )
    assert (spec.columns, spec.stack) == (["no", "2023", "2024"], True)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("a bar chart", "names a type"),
        ("{type: bar", "not valid"),
        ("{type: radar, x: k, y: v}", "bar, line, area"),
        ("{type: bar, x: k}", "'y'"),
        ("{type: bar, x: k, y: v, url: 'http://x.y'}", "no setting 'url'"),
        ("{type: bar, x: k, y: [v, w], color: c}", "not both"),
        ("[" * 3000, "not valid"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(code, said):
    with pytest.raises(Refused, match=said):
        parse_chart(code)


@pytest.mark.parametrize(
    ("code", "data", "said"),
    [
        (BAR, [], "no rows"),
        (BAR, [{"k": "secret"}], "no column 'v'"),
        (BAR, rows("a", ["secret"]), "must hold numbers"),
        (BAR, rows("ab", [None, float("nan")]), "nothing to draw"),
        (BAR, rows("ab", [1, float("inf")]), "infinity"),
        (BAR, rows(["secret"] * 2, [1, 2]), "over each other"),
        (BAR, rows([f"secret{n}" for n in range(61)], range(61)), "categories"),
        (BAR, rows("a", [1]) * (MAX_CHART_ROWS + 1), "at most"),
        ("{type: line, x: v, y: v, color: k}", rows(range(13), range(13)), "series"),
        ("{type: pie, x: k, y: v}", rows("ab", [3, -1]), "Negative"),
    ],
)
def test_a_misleading_chart_is_caught_without_quoting_data(code, data, said):
    problem = chart_problem(parse_chart(code), data)
    assert said in problem
    assert "secret" not in problem


@pytest.mark.parametrize("kind", ["bar", "line", "area", "scatter", "pie"])
def test_every_type_is_valid_vega_lite_whatever_the_column_names(kind):
    x, y = "a.b['c']", '收入 "净"'
    spec = parse_chart(json.dumps({"type": kind, "x": x, "y": y}))
    data = [{x: "华南", y: 2, "url": "http://x.y"}, {x: "华东", y: 1, "url": "http://x.y"}]
    assert chart_problem(spec, data) is None
    drawn = vega_lite(spec, data)
    altair.Chart.from_dict(drawn)
    assert [(point["x"], point["y"]) for point in drawn["data"]["values"]] == [
        ("华南", 2),
        ("华东", 1),
    ]
    assert drawn["encoding"]["color" if kind == "pie" else "x"]["sort"] is None
    assert "http" not in json.dumps(drawn)


@pytest.mark.parametrize(
    "day",
    [date(2024, 3, 2), "2024-03-02", datetime(2024, 3, 2, tzinfo=timezone(timedelta(hours=8)))],
)
def test_dates_keep_their_day_in_any_time_zone(day):
    drawn = vega_lite(parse_chart("{type: line, x: k, y: v}"), rows([day], [1]))
    assert drawn["encoding"]["x"]["scale"] == {"type": "utc"}
    assert drawn["data"]["values"][0]["x"] == 1_709_337_600_000


def test_a_report_with_a_chart_is_drawn_and_returns_the_selected_figure(source):
    def page(document):
        import streamlit as st

        from planexec.ui.document import show_document

        figure = show_document(document, "run__1")
        st.text(figure.label if figure else "nothing")

    chart = source({"k": ["a", "b"], "v": [1, 2]}, "chart", code=BAR)
    document = render("Before {{ c }} after", {"c": chart}, {}, "")
    assert "Chart: Result\n\n| k | v |" in document.text
    app = AppTest.from_function(page, args=(document,), default_timeout=30).run()
    assert (len(app.get("vega_lite_chart")), app.text[0].value) == (1, "nothing")
    app.session_state["run__1-figure"] = document.figures[-1].id
    assert app.run().text[0].value == "Result · b · v"
