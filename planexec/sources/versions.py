"""Which documents are versions of one another, and which are in force on a day."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import PurePath

from planexec.plan.reading import DocumentFile

_VERSION_MARKS = re.compile(
    r"""(?<!\d)(?:19|20)\d\d(?:[-.年 ]?[01]\d[-.月 ]?[0-3]\d日?|年\d\d?月(?:\d\d?日)?|年度?)?(?!\d)
      | \b(?:v|ver|version|rev|revision)[ .]?\d+(?:\.\d+)*\b
      | \b(?:old|new|final|revised|amended|updated|edition)\b
      | \(\d\d?\)$ | 第.版 | [新旧]版?\s*(?=\)|$) | (?:修订|修正|试行)[版稿本]? | 版""",
    re.VERBOSE,
)


def successors(documents: Sequence[DocumentFile]) -> dict[DocumentFile, DocumentFile]:
    """For each dated document that has one, its next version.

    Versions share a title or a file name, but for years and marks such as "v2".
    """
    series = defaultdict(list)
    for document in documents:
        for name in {_bare(document.title), _bare(PurePath(document.file).stem)} - {""}:
            if document.effective:
                series[name].append((document.effective, document))
    pairs = []
    for versions in series.values():
        versions.sort(key=lambda version: version[0])
        days = [day for day, _ in versions]
        for day, document in versions:
            after = map(versions.__getitem__, range(bisect_right(days, day), len(days)))
            later = (version for version in after if not _filed_apart(version[1], document))
            if version := next(later, None):
                pairs.append((*version, document))
    return {old: new for _, new, old in sorted(pairs, key=lambda pair: pair[0], reverse=True)}


def in_force(documents: Sequence[DocumentFile], day: date) -> list[DocumentFile]:
    """Those that had taken effect and had not been replaced. One with no date always counts."""
    begun = [document for document in documents if (document.effective or day) <= day]
    replaced = successors(begun)
    return [document for document in begun if document not in replaced]


def _filed_apart(one: DocumentFile, other: DocumentFile) -> bool:
    return len({one.category.casefold(), other.category.casefold()} - {""}) > 1


def _bare(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).casefold().replace("_", " ")
    return re.sub(r"\W", "", _VERSION_MARKS.sub("", name))
