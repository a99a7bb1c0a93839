"""What a document says of itself: its title, category and effective date."""

import re
from contextlib import suppress
from datetime import date, datetime

_DAY = (
    r"(\d{4}\s*[-/年]\s*\d\d?\s*[-/月]\s*\d\d?|\d\d? [A-Z][a-z]+,? \d{4}|[A-Z][a-z]+ \d\d?, \d{4})"
)
_TAKES_EFFECT = re.compile(
    rf"(?:本(?:办法|规定|条例|细则|通知|公告|法|规则|指引|制度|政策)自"
    rf"(?=[^。]{{8,16}}起(?:施行|实施|执行|生效))"
    rf"|^[*\s]{{0,4}}(?:(?:生效|施行|实施)日期|[Ee]ffective(?: [Dd]ate| from)?)\**[:：]"
    rf"|\bTh(?:is|ese) (?:policy|rules|regulations?) (?:takes? effect|comes? into force) on)"
    rf"[*\s\"']*{_DAY}",
    re.MULTILINE,
)
_NAMES_ITSELF = re.compile(
    r"\s*([^\n，。：]{3,50}(?:办法|规定|条例|细则|规则|指引|制度|政策)(?:（.{1,12}）)?"
    r"|(?:[\w'’&-]+ ){1,6}(?i:policy|rules|regulations|handbook|guidelines)(?: \(?\d{4}\)?)?) *\n"
)
"""With no markup to go by, a first line is a title only if it says what kind of document it is."""


def front_matter(text: str, name: str) -> str:
    """A field of the block between two `---` lines that a Markdown file may start with."""
    block = re.match(r"---\n(.*?)\n---", text, re.DOTALL)
    field = block and re.search(rf"^{name}:(.*)", block[1], re.MULTILINE)
    return field[1].strip(" \"'") if field else ""


def stated_title(text: str) -> str:
    heading = re.match(r"(?s:---\n.*?\n---)?\s*# (.+)", text[:2000])
    heading = heading or _NAMES_ITSELF.match(text[:2000])
    return (front_matter(text, "title") or (heading[1] if heading else "")).strip()[:120]


def stated_date(text: str) -> date | None:
    """The day on which a document says that it takes effect, if it names just one."""
    days = set()
    for written in _TAKES_EFFECT.findall(text):
        for form in ("%Y %m %d", "%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y"):
            with suppress(ValueError):
                days.add(datetime.strptime(re.sub(r"[-/年月,\s]+", " ", written), form).date())
    return days.pop() if len(days) == 1 else None
