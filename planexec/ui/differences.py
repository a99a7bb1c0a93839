"""An edit, and what it would cost, for review."""

from collections.abc import Sequence

import streamlit as st

from planexec import runs
from planexec.plan.diff import Difference
from planexec.ui.retelling import diff_text
from planexec.ui.words import relayed


def show_differences(differences: Sequence[Difference]) -> None:
    for difference in differences:
        with st.container(gap="xxsmall"):
            st.caption(relayed(difference.heading))
            st.code(diff_text(difference.heading, difference.lines), "diff", wrap_lines=True)


def show_preview(preview: runs.Preview) -> None:
    show_differences(preview.differences)
    if preview.sentences:
        st.info("  \n".join(map(relayed, preview.sentences)), icon=":material/replay:")
