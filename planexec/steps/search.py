"""Facts from the web. Its code is the queries."""

from dataclasses import replace

from planexec.errors import Refused
from planexec.inputs import split_passages
from planexec.sandbox import CodeError, Outcome
from planexec.sources.lookup import best_passages
from planexec.sources.web import search_web
from planexec.steps.quoting import facts_from
from planexec.steps.work import StepKind, Work

PASSAGES_EACH = 6
"""For each query."""
MOST_PASSAGES = 24


def execute(work: Work) -> Outcome:
    lines = [line for line in map(str.strip, work.code.splitlines()) if line]
    try:
        found = search_web(work.settings, lines, work.stop)
    except Refused as error:
        raise CodeError.plain("refused", str(error)) from None
    work.record("search_sent", requests=found.requests, failures=found.failures)
    queries = [line for line in lines if not line.startswith("recent:")]
    pages = [[replace(page, text=t) for t in split_passages(page.text)] for page in found.pages]
    best = best_passages([p for page in pages for p in page], "\n".join(queries), PASSAGES_EACH)
    # A query such as "today's news" shares no word with what it finds, so leads count as well.
    passages = list(dict.fromkeys((*best, *(page[0] for page in pages if page))))
    outcome = facts_from(work, passages[:MOST_PASSAGES], found.failures)
    outcome.trace["unanswered"] = bool(found.failures) and not found.pages
    return outcome


KIND = StepKind(("text", "txt", "query"), execute)
