"""Translating a finished English message by finding the templates that it was made from.

A translation's placeholder says what may stand in it: see docs/languages.md.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from planexec.language.catalogs import catalog

LONGEST = 6000
MOST_TRIES = 1500
DEEPEST = 24
KINDS = ("", "word", "label", "message", "part", "known")
_START = 3
_SHAPES = {"#": re.compile(r"-?\d[\d,.]{0,40}(e[+-]\d+)?%?"), "word": re.compile(r"\S{1,200}")}
_BREAKS = re.compile(r"[“”]|(?<=[.?]) |\n *")


class Reading(NamedTuple):
    text: str
    known: int = 0
    """How much of the English was recognised."""

    def merit(self) -> tuple[int, int]:
        return self.known, -self.text.count(". ")


@dataclass(frozen=True)
class Template:
    words: list[str]
    """The English before, between and after the placeholders."""
    kinds: list[str]
    translation: str
    is_part: bool
    weight: int
    clue: str

    @classmethod
    def of(cls, english: str, translation: str, is_part: bool) -> "Template":
        asked, form = {}, ""
        for text, number, kind, _ in Formatter().parse(translation):
            form += text.replace("{", "{{").replace("}", "}}")
            if number:
                asked[int(number)], form = kind or "", f"{form}{{{number}}}"
        words, kinds = [""], list[str]()
        for text, mark, _, _ in Formatter().parse(english):
            words[-1] += text
            if mark is not None:
                kinds.append(mark or asked.get(len(kinds), ""))
                words.append("")
        weight = len(re.findall("[A-Za-z]", "".join(words)))
        return cls(words, kinds, form, is_part, weight, max(words, key=len))


class Templates:
    def __init__(self, language: str) -> None:
        self.fixed: dict[str, Template] = {}
        self.by_start: dict[str, list[Template]] = defaultdict(list)
        for name in ("parts", "messages"):
            for english, translation in catalog(language, name).items():
                template = Template.of(english, translation, name == "parts")
                start = template.words[0]
                if not template.kinds:
                    self.fixed[start] = template
                else:
                    self.by_start[start[:_START] * (len(start) >= _START)].append(template)

    def like(self, text: str, parts: bool) -> list[Template]:
        """Those that could fit, the most particular first."""
        found = [
            template
            for template in (*self.by_start.get(text[:_START], ()), *self.by_start[""])
            if text.endswith(template.words[-1])
            and text.startswith(template.words[0])
            and template.clue in text
            and (parts or not template.is_part)
        ]
        return sorted(found, key=lambda t: (-t.weight, -sum(map(len, t.words))))


class Search:
    """One message's translation. Past `MOST_TRIES`, what is left stays in English."""

    def __init__(self, templates: Templates) -> None:
        self.templates, self.tries = templates, MOST_TRIES
        self.seen: dict[tuple[str, bool], Reading] = {}

    def read(self, text: str, parts: bool = False, depth: int = 0) -> Reading:
        """As one template, or as a sentence and then the rest, whichever recognises more."""
        if (text, parts) in self.seen or depth > DEEPEST or not text:
            return self.seen.get((text, parts), Reading(text))
        whole, ours = self._whole(text, parts, depth)
        best = Reading(text)
        for start, end in _breaks(text[:ours]):
            if self.tries <= 0:
                break
            head, _ = self._whole(text[:start], parts, depth)
            rest = self.read(text[end:], parts, depth + 1)
            gap = text[start:end]
            gap = "" if gap == " " and head.text.endswith(("。", "？")) else gap
            both = Reading(head.text + gap + rest.text, head.known + rest.known)
            best = max(best, both, key=Reading.merit)
        best = max(best, whole, key=Reading.merit)
        self.seen[text, parts] = best
        return best

    def _whole(self, text: str, parts: bool, depth: int) -> tuple[Reading, int]:
        """With the place from which the text is someone's own words, not to be divided."""
        fixed = self.templates.fixed.get(text)
        if fixed and (parts or not fixed.is_part):
            return Reading(fixed.translation.format(), fixed.weight), 0
        self.tries -= 1
        for template in self.templates.like(text, parts) if self.tries > 0 else ():
            for values in self._values(template, text, len(template.words[0]), 0, depth):
                if known := template.weight + sum(value.known for value in values):
                    made = template.translation.format(*(value.text for value in values))
                    quotes = template.weight and not template.words[-1] and not template.kinds[-1]
                    return Reading(made, known), len(text) - len(values[-1].text) * bool(quotes)
        return Reading(text), len(text)

    def _values(
        self, template: Template, text: str, at: int, number: int, depth: int
    ) -> Iterator[list[Reading]]:
        """Each way to fill the placeholders from `number` on with the text from `at` on."""
        kind, after = template.kinds[number], template.words[number + 1]
        if number == len(template.kinds) - 1:
            end = len(text) - len(after)
            if end >= at and (value := self._value(text[at:end], kind, depth)):
                yield [value]
            return
        end = at - 1
        # What opens a sentence cannot hold the sentences before it.
        last = len(text) if at or kind == "message" else next(_breaks(text), (len(text),))[0]
        while self.tries > 0 and 0 <= (end := text.find(after, end + 1)) <= last:
            self.tries -= 1
            if kind in ("#", "word", "known") and not self._value(text[at:end], kind, depth):
                continue
            for rest in self._values(template, text, end + len(after), number + 1, depth):
                if value := self._value(text[at:end], kind, depth):
                    yield [value, *rest]
                break

    def _value(self, text: str, kind: str, depth: int) -> Reading | None:
        if kind in _SHAPES:
            return Reading(text) if _SHAPES[kind].fullmatch(text) else None
        if 0 <= text.find("”") < (text + "“").find("“"):
            return None  # It would reach out of one quotation and into the next.
        if not kind or (kind == "label" and text not in self.templates.fixed):
            return Reading(text)
        if kind == "known" and any(_breaks(text)):
            return None
        found = self.read(text.strip(" "), kind != "message", depth + 1)
        return found if found.known else None if kind == "known" else Reading(text)


def _breaks(text: str) -> Iterator[tuple[int, int]]:
    """The gaps between sentences, outside quotation marks."""
    quoted = 0
    for found in _BREAKS.finditer(text):
        if found[0] in "“”":
            quoted = max(0, quoted + (1 if found[0] == "“" else -1))
        elif not quoted:
            yield found.span()


@cache
def _templates(language: str) -> Templates:
    return Templates(language)


@lru_cache(4096)
def _translated(language: str, text: str, parts: bool) -> str:
    return Search(_templates(language)).read(text, parts).text


def translate(language: str, text: str, parts: bool = False) -> str:
    """A message of ours in `language`; what is not recognised stays as it is.

    With `parts`, `text` may be a few words that otherwise stand inside a message.
    """
    if language == "en" or len(text) > LONGEST:
        return text
    return _translated(language, text, parts)
