"""Spotting the labels of rows, and dates, in a sentence."""

from collections import defaultdict
from collections.abc import Sequence

from planexec.report.binding import Mention
from planexec.report.dates import find_dates
from planexec.report.numerals import blank
from planexec.report.rows import RowIndex, label_key, phrases


class Names:
    """The labels of all results."""

    def __init__(self, indexes: Sequence[RowIndex]) -> None:
        self._spellings: dict[str, set[str]] = defaultdict(set)
        self._numbered: dict[str, set[str]] = defaultdict(set)
        for index in indexes:
            for mine, theirs in (
                (self._spellings, index.spellings),
                (self._numbered, index.numbered),
            ):
                for key, values in theirs.items():
                    mine[key] |= values
        self._openings = {key[:2] for key in self._spellings} | {k[0] for k in self._spellings}

    def find(self, text: str, header: str = "") -> tuple[list[Mention], str]:
        """The labels and dates in a folded text, and the text with them blanked."""
        dates = list(find_dates(text))
        mentions: list[Mention] = []
        for start, ends in phrases(text):
            taken = mentions and start < mentions[-1].end
            if taken or text[start].casefold()[0] not in self._openings:
                continue
            for end in ends:
                inside = any(
                    d.start <= start and end <= d.end and d.end - d.start > end - start
                    for d in dates
                )
                if not inside and (mention := self._label(text, start, end, header)):
                    mentions.append(mention)
                    break
        labels = list(mentions)
        for dated in dates:
            size = dated.end - dated.start
            if not any(m.start <= dated.start < m.end and m.end - m.start > size for m in labels):
                mentions += [Mention(dated.start, dated.end, n, p) for p, n in dated.parts.items()]
                text = blank(text, dated.start, dated.end)
        for mention in labels:
            text = blank(text, mention.start, mention.end)
        return sorted(mentions, key=lambda mention: mention.start), text

    def _label(self, text: str, start: int, end: int, header: str) -> Mention | None:
        written = text[start:end]
        key = label_key(written)
        if key not in self._spellings:
            return None
        exact = written in self._spellings[key]
        if not exact and len(key) <= 2:
            return None
        if key in self._numbered and len(key) < 5 and not key.startswith("0"):
            before = (text[max(0, start - 20) : start] or header).lower().rstrip(" #:")
            words = (*self._numbered[key], "no.", "编号")
            marked = text[start - 1 : start] == "#" or text[end : end + 1] == "号"
            if not (marked or before.endswith(words)):
                return None
        return Mention(start, end, key, exact=exact)
