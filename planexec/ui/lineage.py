"""The way back from a figure to the row, code and files that it came from."""

import streamlit as st

from planexec import runs
from planexec.engine.progress import Progress
from planexec.plan.document import Figure
from planexec.ui import labels
from planexec.ui.document import figure_label, figure_note
from planexec.ui.facts import show_fact
from planexec.ui.focus import Focus
from planexec.ui.input_card import where_from
from planexec.ui.session import me
from planexec.ui.text import plain
from planexec.ui.words import counted, say


def show_lineage(progress: Progress, focus: Focus, figure: Figure | None) -> None:
    last, focus.figure = focus.figure, figure.id if figure else ""
    if not figure:
        return
    if figure.id != last:
        focus.reveal("lineage")
    with st.container(border=True, key="lineage", gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.subheader(say("Where {figure} comes from", figure=plain(figure.text)), anchor=False)
            st.button(
                say("Close"),
                on_click=st.session_state.update,
                args=({f"report-{focus.run}-figure": ""},),
                type="tertiary",
                icon=":material/close:",
            )
        if figure.source != "quote":
            st.markdown(plain(figure_note(figure) or figure_label(figure)))
        if not (result := progress.results.get(figure.step or "")):
            return
        if figure.row is not None and figure.source != "unverified":
            row = runs.table_rows(me(), result.content, 1, figure.row).to_pylist()[0]
            if figure.source == "quote":
                show_fact(row, figure.value)
                step = plain(progress.plan.by_id[result.step].label)
                st.caption(say("Found by the step “{step}”.", step=step))
                return
            place = say("Row {row:,} of {count:,}: ", row=figure.row + 1, count=result.row_count)
            cells = (_cell(name, value, name == figure.column) for name, value in row.items())
            st.markdown(place + " · ".join(cells))
        for name in (result.step, *reversed(progress.plan.upstream(result.step))):
            _origin(progress, name, name == result.step)


def _cell(name: str, value: object, marked: bool) -> str:
    if isinstance(value, float):
        # Without the noise in its last digits.
        text = f"{value:,.2f}" if abs(value) >= 1e8 else f"{value:,.10g}"
    else:
        text = say("missing") if value is None else labels.shortened(str(value), 60)
    shown = f":primary-background[**{plain(text)}**]" if marked else plain(text)
    return f"{plain(name)} = {shown}"


def _origin(progress: Progress, name: str, unfolded: bool) -> None:
    if source := progress.sources.get(name):
        hashes = ", ".join(sha256[:12] for _, sha256 in source.files[:3])
        profile = source.profile
        size = counted(profile.row_count, "passage" if profile.document else "row")
        file = say("File **{file}**", file=plain(where_from(profile)))
        st.markdown(f":material/table: {file} :small[:gray[{size} · SHA-256 {hashes}]]")
        return
    step, made = progress.plan.by_id[name], progress.results[name]
    label = say("Step **{step}**", step=plain(step.label))
    with st.expander(label, unfolded, icon=":material/code:"):
        st.code(made.code or step.instruction, labels.LANGUAGES[step.kind], wrap_lines=True)
