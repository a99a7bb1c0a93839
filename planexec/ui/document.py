"""A report on the page."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from typing import Any

import streamlit as st

from planexec.plan.document import Block, Citation, Document, Figure, walk
from planexec.report.appendix import claim_blocks, source_blocks
from planexec.report.phrases import one_line, where
from planexec.report.quotations import running_quote
from planexec.ui.chart import show_chart
from planexec.ui.text import plain
from planexec.ui.words import say, told

_ASSETS = files("planexec.ui")
_draw = st.components.v2.component(
    "planexec_document",
    html="<article></article>",
    css=(_ASSETS / "document.css").read_text("utf-8"),
    js=(_ASSETS / "document.js").read_text("utf-8"),
)


def show_document(document: Document, key: str) -> Figure | None:
    """Draw the report, and return the figure that the reader has selected. A citation is
    returned as a figure from its fact's quote.

    The selected figure's id is kept in `st.session_state[f"{key}-figure"]`.
    """
    selection = f"{key}-figure"
    figures = {figure.id: figure for figure in document.figures}
    cited = [_as_figure(citation, document) for citation in document.citations]
    figures |= {figure.id: figure for figure in cited}
    whole = [*document.blocks, *claim_blocks(document), *source_blocks(document)]
    # Component keys may not hold "__", which a step's name may.
    prefix = "document-" + hashlib.sha256(key.encode()).hexdigest()[:12]
    with st.container(gap="xsmall"):
        for number, (blocks, chart) in enumerate(_parts(whole)):
            part = f"{prefix}-{number}"
            if blocks:
                _draw(
                    key=part,
                    data={
                        "content": _content(blocks, figures),
                        "selected": st.session_state.get(selection),
                    },
                    on_picked_change=partial(_remember, part, selection),
                )
            if chart:
                show_chart(chart.spec, chart.data, f"{part}-chart")
    return figures.get(st.session_state.get(selection, ""))


def show_unlinked(document: Document, key: str) -> None:
    """Where the way back is not open, a selected figure only says what it is."""
    if figure := show_document(document, key):
        note = f"{figure.text}: {figure_note(figure) or figure_label(figure)}"
        st.info(plain(note), icon=":material/info:")


def figure_note(figure: Figure) -> str:
    """Any other note is a quotation."""
    return told(figure.note) if figure.source == "unverified" else figure.note


def figure_label(figure: Figure) -> str:
    """A cell's label is made of a step's title and the data."""
    ours = figure.source in ("task", "parameter", "row_count")
    return told(figure.label) if ours else figure.label


def _as_figure(citation: Citation, document: Document) -> Figure:
    quote = one_line(running_quote(citation.quote), 300)
    return Figure(
        id=f"citation/{citation.number}",
        text=f"[{citation.number}]",
        source="quote",
        step=citation.step,
        row=citation.row,
        note=f"{where(citation, document.language)}: “{quote}”",
    )


def _remember(part: str, selection: str) -> None:
    if picked := st.session_state[part].get("picked"):
        st.session_state[selection] = str(picked["id"] or "")


def _parts(blocks: list[Block]) -> Iterator[tuple[list[Block], Block | None]]:
    """Runs of text, each with the chart after it. A chart's data opens the next run."""
    run: list[Block] = []
    for block in blocks:
        if block.kind != "chart":
            run.append(block)
        for chart in (inner for inner in walk([block]) if inner.kind == "chart"):
            yield run, chart
            run = [chart]
    yield run, None


def _content(blocks: list[Block], figures: dict[str, Figure]) -> str:
    """One string, so that the browser can tell cheaply that there is nothing to redraw."""
    cited = [name for name in figures if name.startswith("citation/")]
    notes: dict[str, Any] = {
        figure.id: {
            "unverified": figure.source == "unverified",
            "hint": figure_note(figure) or f"{figure_label(figure)} = {figure.value[:200]}",
        }
        for figure_id in (*(name for block in blocks for name in block.figure_ids()), *cited)
        for figure in [figures[figure_id]]
    }
    shown = [block.model_dump(exclude={"data", "spec"}, exclude_defaults=True) for block in blocks]
    words = {"unverified": say("unverified"), "chartData": say("Data in this chart")}
    return json.dumps({"blocks": shown, "figures": notes, "words": words}, ensure_ascii=False)
