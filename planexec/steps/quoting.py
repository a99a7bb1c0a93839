"""Turning passages into facts. A model picks them out, and code finds each quote in its source."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial

import pyarrow as pa
from pydantic import BaseModel

from planexec.llm.prompt import prompt
from planexec.plan.facts import Fact, Passage
from planexec.sandbox import Outcome
from planexec.steps.work import Work

SCHEMA = pa.schema(
    {
        **dict.fromkeys(("fact", "quote", "source", "title"), pa.string()),
        "page": pa.int64(),
        "published": pa.date32(),
        "retrieved": pa.timestamp("us"),
    }
)
BYTES_A_CALL = 9000
"""Chinese takes three bytes a character, and a small model about as many tokens."""
FACTS_A_CALL = 8
MAX_TOKENS = 2000
SHORTEST_QUOTE = 4
_ITEM = r"[-*•] |\d+[.)、]|[（(][一二三四五六七八九十a-z\d]+[）)]"
_SHORT_FORMS = (
    "[A-Z]",
    r"e\.g",
    r"i\.e",
    "No",
    "Co",
    "Mr",
    "Ms",
    "Dr",
    "St",
    "vs",
    "Art",
    "Inc",
    "Ltd",
)
SENTENCE_END = re.compile(
    "".join(rf"(?<!\b{form})" for form in _SHORT_FORMS)
    + r"[.!?](?=\s+[^a-z\s])|[。！？]|\n\s*\n|\n(?=\s*(?:[-*|#•]|\d+[.)、]))"
)
LIST = re.compile(rf"(?<=[:：])\**(?:\n\s*(?:{_ITEM}).*(?:\n[ \t]+\S.*)*+)++")
LOOKALIKES = str.maketrans("‘’“”–—−", "''\"\"---", "*`|#")


class Quoted(BaseModel):
    passage: int = 0
    quote: str
    fact: str


class Extraction(BaseModel):
    facts: list[Quoted]


def facts_from(work: Work, passages: Sequence[Passage], failures: Sequence[str]) -> Outcome:
    """With no instruction or no model to follow it, the passages themselves are the facts."""
    now = datetime.now(UTC).replace(microsecond=0, tzinfo=None)
    failures = list(failures)
    found = [(passage, passage.text, passage.text) for passage in passages]
    if passages and work.step.instruction and work.may_read:
        with ThreadPoolExecutor() as pool:
            replies = list(pool.map(partial(_extract, work), _batches(passages)))
        located = [one for reply in replies for one in reply]
        if lost := located.count(None):
            failures.append(
                f"The model gave {lost} of {len(located)} quotes that are not in the source. "
                + ("They were left out." if any(located) else "The passages are given instead.")
            )
        if any(located) or not located:
            found = [one for one in located if one]
    facts = {
        (p.source, p.page, quote): Fact(fact, quote, p.source, p.title, p.page, p.published, now)
        for p, quote, fact in found
    }
    table = pa.Table.from_pylist([asdict(fact) for fact in facts.values()], SCHEMA)
    return Outcome(table, "", {"query": work.code, "passages": len(passages), "failures": failures})


def locate(quote: str, text: str) -> str | None:
    """The whole sentences of `text` that hold `quote`, so that a "not" cannot be cut off.

    An item of a list comes with the words that lead in to it. Spacing, case and look-alike marks
    may differ; no letter, digit or sign may.
    """
    wanted = "".join(map(_plain, quote)).strip("\"'.。…")
    places = [at for at, character in enumerate(text) for _ in _plain(character)]
    found = "".join(map(_plain, text)).find(wanted)
    if found < 0 or len(wanted) < SHORTEST_QUOTE:
        return None
    first, last = places[found], places[found + len(wanted) - 1]
    for listed in LIST.finditer(text):
        if listed.start() <= first < listed.end():
            first = listed.start() - 1
    ends = [end.end() for end in SENTENCE_END.finditer(text)]
    start = max((end for end in ends if end <= first), default=0)
    return text[start : min((end for end in ends if end > last), default=len(text))].strip()


def _plain(character: str) -> str:
    return "".join(
        unicodedata.normalize("NFKC", character).casefold().translate(LOOKALIKES).split()
    )


def _numbers(text: str) -> set[float]:
    written = re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", unicodedata.normalize("NFKC", text))
    return {float(number.replace(",", "")) for number in written}


def _extract(work: Work, passages: Sequence[Passage]) -> list[tuple[Passage, str, str] | None]:
    shown = [
        json.dumps(
            {"from": p.title or p.source}
            | ({"date": p.published.isoformat()} if p.published else {})
            | {"text": p.text},
            ensure_ascii=False,
        )
        for p in passages
    ]
    shape = Extraction.model_json_schema()
    shape["properties"]["facts"]["maxItems"] = FACTS_A_CALL
    shape["$defs"]["Quoted"]["required"] = list(Quoted.model_fields)
    messages = prompt(
        "facts", passages=shown, brief=work.brief(), query=work.code, most=FACTS_A_CALL
    )
    reply = work.model.structured("executor", messages, Extraction, MAX_TOKENS, json_schema=shape)

    def placed(said: Quoted) -> tuple[Passage, str, str] | None:
        for passage in (*passages[max(0, said.passage - 1) : said.passage], *passages):
            if quote := locate(said.quote, passage.text):
                # The paraphrase is a cell that steps and exports read, with no mark on its figures.
                faithful = _numbers(said.fact) <= _numbers(
                    f"{passage.text} {passage.title} {passage.published}"
                )
                return passage, quote, (faithful and said.fact.strip()) or quote
        return None

    return [placed(said) for said in reply.facts]


def _batches(passages: Sequence[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    for passage in passages:
        if batch and sum(len(p.text.encode()) for p in (*batch, passage)) > BYTES_A_CALL:
            yield batch
            batch = []
        batch.append(passage)
    yield batch
