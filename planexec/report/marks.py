"""What a writer types to name a source: numbers in brackets, addresses and lists of sources."""

import re
from collections.abc import Iterator

from planexec.report.facts import Facts

_WORD = r"(?:(?:facts?|sources?|refs?\.?|事实|来源|资料) ?|[#^])"
_ONE = rf"{_WORD}?[1-9]\d{{0,2}}"
_SEVERAL = rf"{_ONE}(?: ?(?:[-–,，、;；]|and) ?{_ONE}){{0,20}}"
MARK = (
    rf"(?:\[\[{_SEVERAL}\]\]|\\?[\[［【〔] ?{_SEVERAL}(?:†\w*)? ?\\?[\]］】〕]"
    rf"|[(（](?=fact|source|事实|来源){_SEVERAL}[)）])"
)
# Answer formats such as @answer[3], and code, are matched only to be passed over.
_NO_MARK = r"[@#][^\W\d]\w{0,80}(?:\[[^\]\n]*\])+|(?a:\b[a-z\d]+_\w*)\[\d+\]|`+[^`]*`+"
MARKS = re.compile(rf"{_NO_MARK}|(?P<mark>{MARK})", re.IGNORECASE)
_ADDRESS = (
    r"(?a:(?:\b(?:https?|ftp)://|\bwww\.|\bdoi: ?10\."
    r"|(?<![\w.@-])(?:[\w-]++\.){1,5}(?:com|org|net|gov|edu|cn|io)/)[!#-;=?-Z^-z~]*[\w/])"
)
_ADDRESSES = re.compile(_ADDRESS, re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\(<?((?:[^\s()>]|\([^\s()]*\)){1,2000}+)[^)\n]*\)")
_TITLE = (
    r"(?:(?:data )?sources?(?: cited| used)?|references?|bibliography|citations?|works cited"
    r"|(?:资料|数据|信息|参考|引用)?来源|参考(?:资料|文献|链接)?|引用|出处)"
)
_OPENS_LIST = re.compile(
    rf"[#>*_ -]*+(?:[\d一二三四五六七八九十]{{1,2}}[.、] ?)?{_TITLE}[*_ ]*+(?:[:：][*_ ]*+(.*))?",
    re.IGNORECASE,
)
_ASIDE = re.compile(rf"[(（]{_TITLE}[:：]([^()（）\n]{{1,300}})[)）]", re.IGNORECASE)
_BULLET = r" *(?:[-*+]|\d{1,3}[.)、]) *"
_ENTRY = re.compile(rf"{_BULLET}|{MARK}|\{{\{{|{_ADDRESS}", re.IGNORECASE)
_CITATION = r"\{\{[^{}]{1,200}\[\d+\] ?\}\}"
_CITES = re.compile(rf"{_CITATION}|{MARK}", re.IGNORECASE)
_FOOTNOTE = re.compile(rf"(?:{_BULLET})?({_CITES.pattern})[:： ]", re.IGNORECASE)


def numbers_in_mark(mark: str) -> list[int]:
    return [
        number
        for low, high in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", mark)
        for number in range(int(low), max(int(low), int(high or low)) + 1)
    ]


def without_marks(text: str) -> str:
    """A source's own footnote numbers would pass for the report's."""
    return MARKS.sub(lambda match: "" if match["mark"] else match[0], text)


class Screen:
    """Keeps whatever is not among the facts from passing for a source."""

    def __init__(self, facts: Facts) -> None:
        self.strays: list[str] = []
        self._addresses = {_bare(fact.source) for fact in facts.values()}
        names = {name for fact in facts.values() for name in (_bare(fact.source), fact.title)}
        self._names = {name.casefold() for name in names if len(name) > 2}

    def cut(self, text: str, code: bool = False) -> Iterator[str | None]:
        """The text in pieces, with None for each stray mark or address."""
        marks = [] if code else [match for match in MARKS.finditer(text) if match["mark"]]
        addresses = [m for m in _ADDRESSES.finditer(text) if _bare(m[0]) not in self._addresses]
        end = 0
        for match in sorted([*marks, *addresses], key=lambda match: match.start()):
            self.strays.append(match[0])
            yield from (text[end : match.start()], None)
            end = match.end()
        yield text[end:]

    def without_lists(self, markdown: str) -> str:
        """Without lists of sources, since code writes the real one. A link's address is laid
        bare, for `cut` to judge."""
        markdown = _ASIDE.sub(lambda m: self._drop(m[1]), _LINK.sub(self._unlink, markdown))
        kept: list[str] = []
        cited: set[str] = set()
        title, listing, gap = "", False, False
        for line in markdown.split("\n"):
            opening, footnote = _OPENS_LIST.fullmatch(line.rstrip()), _FOOTNOTE.match(line)
            places_result = "{{" in re.sub(_CITATION, "", line)
            if not line.strip():
                kept.append(line)
            elif opening and not places_result:
                title, listing = "" if opening[1] else line, not opening[1]
                _attach(kept, self._drop(opening[1] or ""))
            elif places_result or line.startswith("#"):
                kept += [title, line] if title and places_result else [line]
                title, listing = "", False
            elif (listing and (title or not gap or _ENTRY.match(line))) or (
                footnote and footnote[1] in cited and not re.search("[。.!！]$", line.rstrip())
            ):
                self._drop(line)
                title = ""
            else:
                kept.append(line)
                cited.update(_CITES.findall(line))
                listing = False
            gap = not line.strip()
        return "\n".join(kept)

    def _unlink(self, link: re.Match[str]) -> str:
        words, address = link.groups()
        if not _ADDRESSES.match(address):
            return link[0]
        if _bare(address) in self._addresses:
            return words
        return address if _ADDRESSES.match(words) else f"{words} {address}"

    def _drop(self, entry: str) -> str:
        """Note an entry that names an unknown source. Returns the citations in it."""
        words = re.sub(rf"^{_BULLET}", "", _CITES.sub("", entry)).strip()
        known = any(name in words.casefold() for name in self._names)
        noted = None in list(self.cut(re.sub(_CITATION, "", entry)))
        if re.search(r"\w", words) and not known and not noted:
            self.strays.append(words)
        return "".join(re.findall(_CITATION, entry))


def _attach(lines: list[str], citations: str) -> None:
    """A line such as `Source: [1]` cites for the text above it."""
    for at in reversed(range(len(lines) if citations else 0)):
        if lines[at].strip():
            lines[at] += f"\n\n{citations}" if lines[at].startswith("|") else f" {citations}"
            return


def _bare(address: str) -> str:
    return re.sub(r"(?i)^(?:https?://)?(?:www\.)?|/?(?:#.*)?$", "", address)
