"""The one way for outside text to reach an element that renders Markdown."""

import re

PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, icons, emoji and arrows after escapes are resolved, so these
# patterns are broken up with a character that has no width.
LATE_PATTERNS = re.compile(
    r"""(?<=:)(?=//|(?!\d\d:)[\w+/-]+:)     # https://, :smile:, but not 12:30:45
      | (?<=www)(?=\.)
      | (?<=[\w.+-])(?=@[\w-]+\.)
      | (?<=[-<>~])(?=[->=]+(?:\s|$))       # ->, >=, --""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
WORD_JOINER = "\u2060"


def plain(text: object) -> str:
    """Escape text so that it shows as typed: no image, link, HTML, maths or emphasis."""
    escaped = PUNCTUATION.sub(r"\\\g<0>", LATE_PATTERNS.sub(WORD_JOINER, str(text)))
    # A blank line would end the emphasis or the list item that the text stands in.
    return "  \n".join(line.strip() or "&nbsp;" for line in escaped.strip().splitlines())
