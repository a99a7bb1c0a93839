"""A chart on the page."""

from typing import Any

import streamlit as st

from planexec.errors import Refused
from planexec.plan.chart import chart_problem, parse_chart
from planexec.plan.drawing import vega_lite
from planexec.ui.words import say, told


def show_chart(code: str, rows: list[dict[str, Any]], key: str) -> None:
    """Draw the chart, or say why it cannot be drawn."""
    try:
        spec = parse_chart(code)
        if problem := chart_problem(spec, rows):
            raise Refused(problem)
    except Refused as error:
        # The message quotes column names, which must not be read as Markdown.
        st.text(say("This chart cannot be drawn. {why}", why=told(error)))
        return
    st.vega_lite_chart(spec=vega_lite(spec, rows), width="stretch", key=key)
