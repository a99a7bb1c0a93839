"""A report with everything that must travel with it, as blocks that each format then draws."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from planexec.exports.blocks import MARK, WARNING, code, heading, paragraph, printable, table
from planexec.exports.handout import Handout
from planexec.plan.document import Block, Document, Span, bullets, walk
from planexec.report.appendix import claim_blocks, describe
from planexec.report.limits import Limit
from planexec.report.markdown import UNVERIFIED
from planexec.report.quotations import quote_blocks
from planexec.report.values import MISSING
from planexec.store import SYSTEM
from planexec.store.rows import Event, Verdict

KINDS = {
    "sql": "Query",
    "python": "Python",
    "chart": "Chart",
    "think": "Model's own knowledge",
    "lookup": "Look up in documents",
    "search": "Web search",
    "tool": "Tool",
}
REPORT_DATA = "The values, tables, chart data and quotations that the report shows. No input files."


def byline(handout: Handout) -> str:
    say = handout.say
    return f"{say('Run {}', handout.run.id)} · {approval(handout)}"


def approval(handout: Handout) -> str:
    say, revision = handout.say, handout.revision
    if not revision or revision.approved_by == SYSTEM:
        return say("Not reviewed: nobody approved a plan")
    if not revision.approved_by:
        return say("Not approved yet")
    approvals = [e.at for e in handout.record.all(Event) if e.kind == "plan_approved"]
    when = moment(approvals[-1] if approvals else revision.at)
    return say("Plan approved by {} on {}", revision.approved_by, when)


def moment(seconds: float) -> str:
    local = datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "minutes")
    return f"{local[:16]} UTC{local[16:].removeprefix('+00:00')}"


def whole_report(handout: Handout) -> list[Block]:
    return [*report(handout), *workings(handout), *provenance(handout, REPORT_DATA)]


def report(handout: Handout) -> list[Block]:
    """Warnings first, then the report, what it cites, and its lesser limits."""
    say, document = handout.say, handout.document or Document()
    blocks = warnings(handout)
    unverified = _unverified(document)
    for block in document.blocks:
        drawn = _marked(handout, block, unverified)
        blocks += [drawn, *_take_charts(drawn)]
    # A chart's numbers are listed after the report, unless one of them carries a mark.
    for chart in (block for block in blocks if block.kind == "chart"):
        if MARK not in chart.figure_ids():
            chart.cells, chart.note = [], ""
    blocks += _evidence(handout, document)
    if lesser := [limit for limit in handout.limits if not (limit.serious or limit.leading)]:
        blocks += [heading(say.told("Limits")), bullets(_limit(handout, x) for x in lesser)]
    return blocks


def warnings(handout: Handout) -> list[Block]:
    found = [_fact(handout, *warning) for warning in _warnings(handout)]
    found += [_limit(handout, limit) for limit in handout.limits if limit.serious or limit.leading]
    return [Block(kind="quote", title=WARNING, children=found)] if found else []


def workings(handout: Handout) -> Iterator[Block]:
    say, document = handout.say, handout.document or Document()
    placed = {name for b in walk(document.blocks) if b.step and b.cells for name in b.figure_ids()}
    figures = dict.fromkeys((f.text, say.source(f)) for f in document.figures if f.id not in placed)
    yield Block(kind="rule")
    if figures:
        yield heading(say("Where the figures come from"))
        yield table((say("Figure"), say("Source")), figures)
    for chart in (block for block in walk(document.blocks) if block.kind == "chart"):
        yield heading(say("Data in the chart “{}”", chart.title))
        yield _marked(handout, chart, _unverified(document)).model_copy(update={"kind": "table"})
    if handout.steps:
        yield heading(say("How it was worked out"))
        header = say("Step"), say("Kind"), say("Rows"), say("Checks")
        yield table(header, _steps(handout), numeric=(2,))


def provenance(handout: Handout, raw_data: str) -> list[Block]:
    say, run = handout.say, handout.run
    starter = next((event.actor for event in handout.record.all(Event)), run.owner)
    facts: list[tuple[str, str | Span]] = [
        (say("Run"), run.id),
        (say("Started by"), f"{starter}{say(', ')}{moment(run.created_at)}"),
        (say("Approval"), approval(handout)),
    ]
    if handout.by_model:
        facts.append((say("Wording"), say("The report's words are a model's.")))
    for name, sha256 in dict.fromkeys(tuple(f) for s in handout.sources.values() for f in s.files):
        facts.append((say("Input file"), f"{name} (SHA-256 {sha256[:16]})"))
    facts += [
        (say("Raw data in this export"), say(raw_data)),
        (say("Head of the record"), code(run.head)),
        (say("To check the record"), code(f"planexec verify {run.id} --head {run.head[:16]}")),
    ]
    return [heading(say("Record")), bullets(_fact(handout, *fact) for fact in facts)]


def _fact(handout: Handout, label: str, value: str | Span) -> Block:
    if isinstance(value, str):
        value = " ".join(value.split())
    return paragraph(Span(text=printable(label), styles=("strong",)), handout.say(": "), value)


def _unverified(document: Document) -> set[str]:
    return {figure.id for figure in document.figures if figure.source == "unverified"}


def _warnings(handout: Handout) -> Iterator[tuple[str, str]]:
    say, document = handout.say, handout.document
    if handout.problem:
        yield say("The record does not verify"), say.told(handout.problem)
    if not document:
        missing = [f"“{step.label}”" for step in handout.steps if step.id not in handout.results]
        text = say("There is no result yet for {}.", say(", ").join(missing)) if missing else ""
        yield say("Unfinished"), f"{say('This run has no up-to-date report.')} {text}"
    elif document.unverified:
        text = say("The figures marked as unverified could not be traced to a result.")
        yield say("Unverified"), text


def _limit(handout: Handout, limit: Limit) -> Block:
    return _fact(handout, *limit.worded(handout.say.language))


def _marked(handout: Handout, block: Block, unverified: set[str]) -> Block:
    say = handout.say

    def marked(spans: Sequence[Span]) -> Iterator[Span]:
        for span in spans:
            text = say.told(span.text) if span.broken else span.text
            text = say("(blank)") if span.figure and text == MISSING else printable(text)
            yield span.model_copy(update={"text": text})
            if span.figure in unverified:
                yield Span(text=f" [{say('unverified')}]", styles=span.styles, figure=MARK)

    return block.model_copy(
        update={
            "spans": list(marked(block.spans)),
            "cells": [[list(marked(cell)) for cell in row] for row in block.cells],
            "children": [_marked(handout, child, unverified) for child in block.children],
            "level": block.level and max(block.level, 2),
            "title": printable(block.title) if block.kind == "chart" else "",
            "note": printable(say.told(block.note)),
        }
    )


def _take_charts(block: Block) -> list[Block]:
    """A chart inside a list or a quote is drawn after it, at the page's full width."""
    charts = [inner for inner in walk(block.children) if inner.kind == "chart"]
    for inner in walk([block]):
        inner.children = [child for child in inner.children if child.kind != "chart"]
    return charts


def _evidence(handout: Handout, document: Document) -> Iterator[Block]:
    say = handout.say
    for block in claim_blocks(document.model_copy(update={"language": say.language})):
        for span in (span for inner in walk([block]) for span in inner.spans):
            span.text = printable(span.text).replace(UNVERIFIED, f" [{say('unverified')}]")
        yield block
    if document.citations:
        yield heading(say("Sources"))
    for cited in document.citations:
        number = Span(text=f"[{cited.number}]", styles=("strong",), citation=-cited.number)
        yield paragraph(number, f" {describe(cited, say.language)}")
        yield Block(kind="quote", children=list(quote_blocks(printable(cited.quote))))


def _steps(handout: Handout) -> Iterator[tuple[str, ...]]:
    say, verdicts = handout.say, handout.record.all(Verdict)
    passed = Counter(v.result for v in verdicts if v.passed)
    overridden = Counter(v.result for v in verdicts if v.overridden_by)
    for step in handout.steps:
        rows, checks = "", say("no result")
        if result := handout.results.get(step.id):
            counts = ("{} passed", passed[result.id]), ("{} overridden", overridden[result.id])
            rows = f"{result.row_count:,}"
            checks = say(", ").join(say(words, count) for words, count in counts if count)
        yield step.label, say(KINDS[step.kind]), rows, checks


def stamp(handout: Handout) -> str:
    """As comment lines for a recipe, which says itself what data it holds."""
    lines = (byline(handout), f"{handout.say('Head of the record')} {handout.run.head}")
    return "".join(f"# {' '.join(printable(line).split())}\n" for line in lines)
