"""Searching tables of passages."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice, zip_longest
from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.plan.reading import DocumentFile
from planexec.sources.index import Index
from planexec.sources.ranking import Collection
from planexec.sources.versions import in_force

INDEXES = "indexes"
"""The folder of a home that indexes are kept in. Each is named after its table."""
MAX_QUERIES = 20
_DOCUMENT = ["source", "title", "category", "published"]
_COLUMNS = {"text", "heading", "page", *_DOCUMENT}
_FILTER = re.compile(r"(?i)(category|effective)\s*[:：](.*)")


@dataclass
class _Request:
    queries: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    day: date | None = None


def holds_passages(path: Path) -> bool:
    return set(pq.read_schema(path).names) >= _COLUMNS


def look_up(
    tables: Sequence[Path], query: str, cache: Path, limit: int = 5, whole_up_to: int = 0
) -> list[Passage]:
    """The `limit` best passages for each line of `query`, in turn and without repeats.

    `category: NAME` and `effective: YYYY-MM-DD` lines choose the documents. Raises `Refused` if
    one is wrong, or if there is nothing to look for. If their text is within `whole_up_to` bytes,
    all of it is given, in order.
    """
    request, tables = _parse(query), list(dict.fromkeys(tables))
    if not tables:
        raise Refused("There are no documents to look in. Add one to the run or to the library.")
    parts = [pq.ParquetFile(path).read(sorted(_COLUMNS), use_threads=False) for path in tables]
    data = pa.concat_tables(parts)
    chosen = _choose(data, request)

    def passage(row: int) -> Passage:
        (at,) = data.slice(row, 1).to_pylist()
        title = at["heading"] or at["title"]
        return Passage(at["text"], at["source"], title, at["page"], at["published"])

    if (
        whole_up_to
        and (pc.sum(pc.binary_length(data["text"]).take(chosen)).as_py() or 0) <= whole_up_to
    ):
        return [passage(row) for row in chosen]
    with ExitStack() as stack:
        indexes = [
            stack.enter_context(closing(Index.kept(cache, path.stem, _searched(part))))
            for path, part in zip(tables, parts, strict=True)
        ]
        return _merged(Collection(indexes, chosen).ranked(request.queries), passage, limit)


def best_passages(passages: Sequence[Passage], query: str, limit: int) -> list[Passage]:
    """As `look_up` ranks them, but in memory, with no filters, and `limit` in all."""
    with closing(Index.of(f"{passage.title} . {passage.text}" for passage in passages)) as index:
        rankings = Collection([index], np.arange(len(passages))).ranked(query.splitlines())
        return _merged(rankings, passages.__getitem__, limit)[:limit]


def _searched(data: pa.Table) -> Iterator[str]:
    """A passage is also found by its document's name and title, and by its heading."""
    stems = {source: PurePath(source).stem for source in data["source"].unique().to_pylist()}
    columns = (data[name].to_pylist() for name in ("source", "title", "heading", "text"))
    for source, title, heading, text in zip(*columns, strict=True):
        yield " . ".join([*filter(None, dict.fromkeys((stems[source], title, heading))), text])


def _merged(
    rankings: Iterable[Iterable[int]], passage: Callable[[int], Passage], limit: int
) -> list[Passage]:
    """Each ranking's best, then each one's second best, and so on. A text is given once."""

    def distinct(passages: Iterable[Passage]) -> Iterator[Passage]:
        seen = set()
        for found in passages:
            if found.text not in seen:
                seen.add(found.text)
                yield found

    best = [islice(distinct(map(passage, rows)), limit) for rows in rankings]
    return list(distinct(filter(None, chain(*zip_longest(*best)))))


def _parse(query: str) -> _Request:
    request = _Request()
    for line in filter(None, map(str.strip, query.splitlines())):
        if not (found := _FILTER.fullmatch(line)):
            request.queries.append(line)
            continue
        value = " ".join(found[2].split()).strip("\"'“”")
        if found[1].lower() == "category":
            request.categories.append(value)
            continue
        try:
            day = date.fromisoformat(value)
        except ValueError:
            raise Refused(f"“{line}” does not give a date. Write it as YYYY-MM-DD.") from None
        if request.day not in (None, day):
            raise Refused("A lookup takes one effective date. Use a step for each date.")
        request.day = day
    if not request.queries:
        raise Refused("There is nothing to look for. Give some words, one query to a line.")
    if len(request.queries) > MAX_QUERIES:
        raise Refused(f"A lookup takes up to {MAX_QUERIES} queries, one to a line. Split it.")
    return request


def _choose(data: pa.Table, request: _Request) -> NDArray[np.int64]:
    """The rows of the documents that pass the filters, the latest document's first."""
    numbered = data.select(_DOCUMENT).append_column("row", pa.array(np.arange(len(data))))
    grouped = numbered.group_by(_DOCUMENT, use_threads=False).aggregate([("row", "list")])
    rows = {
        DocumentFile(
            file=at["source"],
            title=at["title"],
            category=at["category"] or "",
            effective=at["published"],
        ): numbers.values.to_numpy()
        for at, numbers in zip(
            grouped.select(_DOCUMENT).to_pylist(), grouped["row_list"], strict=True
        )
    }
    documents = in_force(list(rows), request.day) if request.day else list(rows)
    known = {document.category.casefold(): document.category for document in rows}
    known.pop("", None)
    for category in request.categories:
        if category.casefold() not in known:
            advice = f"Choose from: {', '.join(sorted(known.values()))}."
            advice = advice if known else "None of them has one, so leave that line out."
            raise Refused(f"No document is in the category “{category}”. {advice}")
    if wanted := {category.casefold() for category in request.categories}:
        documents = [document for document in documents if document.category.casefold() in wanted]
    documents.sort(key=lambda d: (-(d.effective or date.min).toordinal(), rows[d][0]))
    return np.concatenate([np.array([], np.int64), *(rows[document] for document in documents)])
