"""Facts from the web. Its code is the queries."""

from dataclasses import replace

from planexec.errors import Refused
from planexec.inputs import pdf_text, split_passages
from planexec.sandbox import CodeError, Outcome
from planexec.sources.lookup import best_passages
from planexec.sources.web import read_queries, search_web
from planexec.steps.quoting import facts_from
from planexec.steps.work import StepKind, Work

PASSAGES_EACH = 6
"""For each query."""
MOST_PASSAGES = 24


def execute(work: Work) -> Outcome:
    lines = work.code.splitlines()
    queries, _ = read_queries(lines)
    if not queries:
        raise CodeError.plain("error", "There is nothing to search for. Give one query to a line.")
    sent: list[object] = []
    try:
        found = search_web(work.settings, lines, work.stop, pdf_text, sent.append)
    except Refused as error:
        raise CodeError.plain("refused", str(error)) from None
    finally:
        if sent:
            work.record("search_sent", requests=sent)
    pages = [[replace(page, text=t) for t in split_passages(page.text)] for page in found.pages]
    most = min(MOST_PASSAGES, PASSAGES_EACH * len(queries))
    best = best_passages([p for page in pages for p in page], "\n".join(queries), most)
    # A query such as "today's news" shares no word with what it finds, so leads count as well.
    passages = list(dict.fromkeys((*best, *(page[0] for page in pages if page))))
    outcome = facts_from(work, passages[:MOST_PASSAGES], found.failures)
    outcome.trace["unanswered"] = bool(found.failures) and not found.pages
    return outcome


KIND = StepKind(("text", "txt", "query"), execute)
