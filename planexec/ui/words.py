"""The pages' words, in the language of this browser."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import streamlit as st

from planexec.language import LANGUAGES, catalog, preferred, translate
from planexec.ui.text import plain

COOKIE = "planexec_language"
KEEP = f'document.cookie = "{COOKIE}=%s; path=/; max-age=34560000; samesite=lax";'
SWITCH = "language-switch"
Key = TypeVar("Key")


def language() -> str:
    return str(st.session_state.get("language", "en"))


def settle_language() -> None:
    if "language" not in st.session_state:
        st.session_state["language"] = preferred(st.context.cookies.get(COOKIE), st.context.locale)


def show_language_switch() -> None:
    """Only a choice is kept, so that until then the browser's own setting is followed."""
    tags, state = list(LANGUAGES), st.session_state
    other = tags[tags.index(language()) - 1]
    script = f'document.documentElement.lang = "{language()}";'
    script += KEEP % language() if "language-chosen" in state else ""
    with st.container(key="language-tag"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    st.button(
        LANGUAGES[other],
        SWITCH,
        on_click=state.update,
        args=({"language": other, "language-chosen": True},),
        type="tertiary",
        icon=":material/translate:",
    )


def say(english: str, /, **values: object) -> str:
    """A page's own words. The values are put in as they are, so escape them first."""
    words = catalog(language(), "pages").get(english, english)
    return words.format(**values) if values else words


def later(english: str) -> str:
    """Marks a constant for the catalog. It goes through `say` when it is drawn."""
    return english


def counted(count: int, noun: str) -> str:
    plural = f"{{count:,}} {noun}s"
    singular = count == 1 and plural not in catalog(language(), "pages")
    return f"1 {noun}" if singular else say(plural, count=count)


def told(message: object, parts: bool = False) -> str:
    """A message that planexec made below the pages. Never a person's or a model's own words."""
    return translate(language(), str(message), parts)


def relayed(message: object) -> str:
    """`told`, for an element that renders Markdown."""
    return plain(told(message))


def named(names: Mapping[Key, str], by: Callable[[str], str] = say) -> Callable[[Key], str]:
    """A widget's `format_func`, so that its value is the same in every language."""
    return {key: by(name) for key, name in names.items()}.__getitem__


def relabelled(key: str) -> str:
    """The key of a widget whose options are translated. The browser sends back an option's words,
    so after a switch it has to be given the chosen one anew."""
    if st.session_state.get(SWITCH) and key in st.session_state:
        st.session_state[key] = st.session_state[key]
    return key
