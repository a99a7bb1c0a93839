"""The facts as a model sees them, numbered, and the way from its numbers to references."""

import json
import re
from collections.abc import Iterable, Mapping

from planexec.plan.document import Citation
from planexec.plan.references import Reference, quote_name, split_template
from planexec.report.facts import Place, read_facts
from planexec.report.marks import MARK, MARKS, numbers_in_mark, without_marks
from planexec.report.phrases import one_line
from planexec.report.results import Source, open_results

LEAST_QUOTE_BYTES = 800
ORIGIN_BYTES = 400
"""A quote is cut only if it and its origin would take more than its step's share."""
FACT_LENGTH = 200
NAME_LENGTH = 60
# A Chinese character is three bytes and about one token; English is cheaper.
BYTES_A_TOKEN = 3

_IN_BRACES = re.compile(rf"\{{\{{ *({MARK}) *\}}\}}", re.IGNORECASE)
_AS_LINK = re.compile(rf"({MARK})\((https?://[^\s)]*)\)", re.IGNORECASE)


class Numbered:
    """As many facts as fit in `tokens`, with each step's first facts before any step's last."""

    def __init__(self, sources: Mapping[str, Source], tokens: float) -> None:
        facts = read_facts(open_results(sources))
        distinct: dict[tuple[str, str], Citation] = {}
        for fact in sorted(facts.values(), key=lambda fact: fact.row):
            distinct.setdefault((fact.source, fact.quote), fact)
        room = tokens * BYTES_A_TOKEN
        share = room / max(1, len({fact.step for fact in distinct.values()}))
        most = max(LEAST_QUOTE_BYTES, int(share) - ORIGIN_BYTES)
        lines = {fact.place: _line(fact, most, gist=True) for fact in distinct.values()}
        if sum(len(line.encode()) for line in lines.values()) > room:
            lines = {fact.place: _line(fact, most, gist=False) for fact in distinct.values()}
        fitting = set()
        for place, line in lines.items():
            if (room := room - len(line.encode())) >= 0:
                fitting.add(place)
        self.places = dict(enumerate((place for place in facts if place in fitting), 1))
        self.lines = [f"[{number}] {lines[place]}" for number, place in self.places.items()]
        self.unread = len(lines) - len(fitting)
        self._numbers = {place: number for number, place in self.places.items()}

    def marks(self, places: Iterable[Place]) -> str:
        return "".join(f"[{self._numbers[place]}]" for place in places if place in self._numbers)

    def to_references(self, text: str) -> str:
        """[3] as {{ rules[2] }}, which holds however facts are numbered later."""
        text = _AS_LINK.sub(r"\1 \2", _IN_BRACES.sub(r"\1", text))
        return "".join(
            MARKS.sub(self._references, part) if isinstance(part, str) else part.written
            for part in split_template(text)
        )

    def to_marks(self, template: str) -> str:
        """The other way, to show a writer its last draft."""

        def mark(part: object) -> str:
            if isinstance(part, Reference) and part.fact and not part.column:
                return self.marks([(part.name, part.fact - 1)])
            return ""

        parts = split_template(template)
        return "".join(p if isinstance(p, str) else mark(p) or p.written for p in parts)

    def _references(self, match: re.Match[str]) -> str:
        if not match["mark"]:
            return match[0]
        numbers = numbers_in_mark(match[0])
        places = [self.places[number] for number in numbers if number in self.places]
        unknown = [f"[{number}]" for number in numbers if number not in self.places]
        cited = [f"{{{{ {quote_name(step)}[{row + 1}] }}}}" for step, row in places]
        return "".join([*cited, *unknown[:1]])


def _line(fact: Citation, most_bytes: int, gist: bool) -> str:
    """Quoted and on one line, so that a source cannot pass for part of the prompt."""

    def quoted(text: str, length: int) -> str:
        return json.dumps(one_line(without_marks(text), length), ensure_ascii=False)

    site = re.match(r"https?://([^/]+)", fact.source)
    origin = (site[1] if site else fact.source, fact.title)
    about = [quoted(name, NAME_LENGTH) for name in dict.fromkeys(origin) if name]
    about += [fact.published] * bool(fact.published)
    fits = len(fact.quote.encode()[:most_bytes].decode(errors="ignore"))
    line = f"{quoted(fact.quote, fits)} ({', '.join(about)})"
    if gist and fact.fact not in fact.quote:
        line += f" In short: {quoted(fact.fact, FACT_LENGTH)}"
    return line
