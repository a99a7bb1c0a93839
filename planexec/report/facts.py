"""The facts of a run's lookups and searches, as a report reads them."""

import re
from collections.abc import Mapping

from planexec.plan.document import Block, Citation, Language, Span
from planexec.report.draft import clean
from planexec.report.phrases import one_line, say
from planexec.report.results import Result, Row

MAX_FACTS = 2000
QUERY_LENGTH = 200

Place = tuple[str, int]
"""A fact's step and row."""
Facts = Mapping[Place, Citation]


def read_facts(results: Mapping[str, Result]) -> Facts:
    """Each as the citation that it would be, as yet without a number."""
    return {
        (result.step, position): _citation(result.step, position, row)
        for result in results.values()
        if result.holds_facts
        for position, row in enumerate(result.head(MAX_FACTS))
    }


def _citation(step: str, position: int, row: Row) -> Citation:
    texts = {name: clean(row[name] or "") for name in ("fact", "quote", "source", "title")}
    dates = {name: row[name].isoformat() for name in ("published", "retrieved") if row[name]}
    return Citation(number=0, step=step, row=position, page=row["page"], **texts, **dates)


def nothing_found(result: Result, language: Language) -> Block:
    """What was searched, and for what."""
    source, comma = result.source, say(language, "and")
    lines = [one_line(line, QUERY_LENGTH) for line in source.code.splitlines() if line.strip()]
    filters = [line for line in lines if re.match(r"[a-z_]+:", line) and len(lines) > 1]
    queries = [line for line in lines if line not in filters] or [result.title]
    scope = comma.join(source.searched) or say(
        language, "documents" if source.kind == "lookup" else "web"
    )
    asked = comma.join(f"“{query}”" for query in queries)
    asked += f" ({comma.join(filters)})" if filters else ""
    text = say(language, "off_topic" if result.count else "nothing", scope, asked)
    return Block(kind="paragraph", step=result.step, spans=[Span(text=clean(text))])


def no_answer(results: Mapping[str, Result], language: Language) -> list[Block]:
    """The whole report of a run that found nothing."""
    searches = [result for result in results.values() if result.holds_facts]
    kinds = dict.fromkeys(result.source.kind for result in searches)
    verdict = Span(text=" ".join(say(language, kind) for kind in kinds), styles=("strong",))
    return [
        Block(kind="paragraph", spans=[verdict]),
        *(nothing_found(result, language) for result in searches),
    ]
