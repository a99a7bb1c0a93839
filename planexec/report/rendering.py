"""From a template and results to a document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from planexec.errors import Refused
from planexec.plan.document import Block, Claim, Document, Finding, Language, Span, Weighing
from planexec.plan.references import quote_name
from planexec.report import draft
from planexec.report.apart import set_own_apart, set_uncited_apart
from planexec.report.appendix import source_blocks
from planexec.report.evidence import FROM_A_MODEL, Evidence
from planexec.report.facts import no_answer
from planexec.report.filling import Filler
from planexec.report.markdown import escape, marked, to_markdown
from planexec.report.marks import without_marks
from planexec.report.phrases import language_of, one_line
from planexec.report.results import Source, open_results
from planexec.report.tracing import Tracer, text_to_trace

MAX_TEMPLATE = 200_000
MAX_REFERENCES = 5000
CLAIM_LENGTH = 500


@dataclass(frozen=True)
class Framing:
    """What a research report needs to know besides its results."""

    language: Language
    by_model: bool = False
    weighing: Weighing | None = None


def render(
    template: str,
    sources: Mapping[str, Source],
    parameters: Mapping[str, object],
    task: str,
    partial: bool = False,
    framing: Framing | None = None,
) -> Document:
    """Fill in the references and trace every figure.

    A reference that cannot be resolved is listed in `broken`. Only a template past the size
    limits is refused.
    """
    if len(template) > MAX_TEMPLATE or template.count("{{") > MAX_REFERENCES:
        raise Refused(
            f"A report has at most {MAX_TEMPLATE:,} characters and {MAX_REFERENCES:,} references. "
            "Place whole tables with {{ step }} instead of listing their cells."
        )
    results = open_results(sources)
    research = bool(framing) or any(result.holds_facts for result in results.values())
    framing = framing or Framing(language_of(task))
    language, weighing = framing.language, framing.weighing or Weighing()
    filler = Filler(results, parameters, language, research)
    blocks = no_answer(results, language) if weighing.unanswered else filler.read(template, partial)
    if research:
        blocks = set_own_apart(blocks, language)
    strays = list(dict.fromkeys(filler.screen.strays)) if filler.screen else []
    stated = [_stated(finding, filler) for finding in weighing.findings]
    _trace(filler, task, blocks, stated)
    if framing.by_model and not partial:
        blocks = set_uncited_apart(blocks, filler.figures, language)
    filler.name_sources()
    figures = [filler.figures[name] for block in blocks for name in block.figure_ids()]
    unverified = {figure.id: figure.text for figure in figures if figure.source == "unverified"}
    document = Document(
        blocks=blocks,
        figures=figures,
        unverified=list(unverified.values()),
        broken=list(dict.fromkeys(filler.broken)),
        citations=filler.citer.citations,
        claims=[_claim(f, b, filler) for f, b in zip(weighing.findings, stated, strict=True)],
        missing=[marked(_words(text, filler), ()) for text in weighing.missing],
        weighing=framing.weighing,
        strays=strays,
        language=language,
    )
    document.text = to_markdown([*blocks, *source_blocks(document)], unverified)
    return document


def plain_template(names_and_titles: Sequence[tuple[str, str]]) -> str:
    """A report that shows these steps' results as they are."""
    return "\n\n".join(
        f"## {escape(' '.join((title or name).split()))}\n\n{{{{ {quote_name(name)} }}}}"
        for name, title in names_and_titles
    )


def _trace(filler: Filler, task: str, blocks: list[Block], claims: list[Block]) -> None:
    written = text_to_trace([*blocks, *claims])
    evidence = Evidence(filler.results, filler.parameters, task, written, filler.quotes)
    for figure_id, value in filler.values.items():
        figure = filler.figures[figure_id]
        if figure.step and evidence.is_from_prose(figure.step, figure.column or "", value):
            figure.source, figure.note = "unverified", FROM_A_MODEL
    tracer = Tracer(evidence, filler.enter, filler.citer.cited)
    for part in (blocks, *([claim] for claim in claims)):
        tracer.trace(part)
        filler.citer.number(part, filler.figures)


def _words(text: str, filler: Filler) -> list[Span]:
    return filler.words(one_line(without_marks(draft.clean(text)), CLAIM_LENGTH))


def _stated(finding: Finding, filler: Filler) -> Block:
    """A claim is a model's text like any other, so its figures are traced."""
    words = _words(finding.text, filler)
    return Block(kind="paragraph", spans=[*words, *map(filler.citer.mark, finding.facts)])


def _claim(finding: Finding, block: Block, filler: Filler) -> Claim:
    unverified = [
        name for name in block.figure_ids() if filler.figures[name].source == "unverified"
    ]
    words = [span for span in block.spans if not span.citation]
    return Claim(
        text=marked(words, unverified).strip(),
        status=finding.status,
        citations=[span.citation for span in block.spans if span.citation],
    )
