"""Bytes to text."""

import re
from pathlib import Path

import chardet


# Given every encoding it knows, chardet reads a short Western file as Central European.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "gb18030", "big5", "cp932", "cp949"),
)
_BLOCK = 1 << 16


def find_encoding(path: Path) -> str:
    """Judged from where the file first leaves ASCII, which may be far from its start."""
    with path.open("rb") as stream:
        sample = stream.read(_BLOCK)
        is_wide = sample.count(0) > len(sample) // 8
        while sample.isascii() and not is_wide:
            if not (sample := stream.read(_BLOCK)):
                return "utf-8"
        sample += stream.read(_BLOCK)
    found = chardet.detect(sample, include_encodings=_CANDIDATES, no_match_encoding=None)
    return re.sub("-sig$", "", (found["encoding"] or "utf-8").lower())


def read_text(path: Path, encoding: str, size: int = -1) -> str:
    with path.open(encoding=encoding, newline="") as stream:
        return stream.read(size).removeprefix("\ufeff")
