"""What a reader must know beside a report, and which of its words can be translated."""

from dataclasses import dataclass

from planexec.language import preferred, translate

UNANSWERED = "Nothing that was found answers the task."
UNCHECKED = " (said of last time's data, and not checked against this)"
QUOTING = {
    *("Assumed", "Checked", "Decided", "Decided earlier", "Met", "Not met", "Not assessed"),
    *("Missing evidence", "Thin evidence"),
}
"""Under these headings stand a person's or a model's words."""


@dataclass(frozen=True)
class Limit:
    heading: str
    text: str
    serious: bool = True
    leading: bool = False
    """It says what kind of answer this is, so it stands above the report."""

    def worded(self, language: str) -> tuple[str, str]:
        """Its heading and its text, for a report's language or a page's."""
        tag, quotes = preferred(language), self.heading in QUOTING and self.text != UNANSWERED
        theirs = self.text.removesuffix(UNCHECKED) if quotes else ""
        return translate(tag, self.heading), theirs + translate(tag, self.text[len(theirs) :])
