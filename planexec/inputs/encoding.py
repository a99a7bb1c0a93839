"""Bytes to text."""

import re
from pathlib import Path

import chardet

# Given other one-byte encodings to choose from, chardet often prefers them for Western text.
_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "big5", "cp932", "cp949"),
)
_BLOCK = 1 << 16


def find_encoding(path: Path) -> str:
    """Judged from the first words that are not ASCII, which may be far into the file.

    chardet scores only the first 16 KB of what it is given, whatever `max_bytes` says.
    """
    with path.open("rb") as stream:
        sample = stream.read(_BLOCK)
        # UTF-16 cannot be cut into words by its bytes.
        if sample.count(0) <= len(sample) // 50 and not sample.startswith(
            (b"\xff\xfe", b"\xfe\xff")
        ):
            while sample.isascii():
                if not (sample := stream.read(_BLOCK)):
                    return "utf-8"
            words = re.findall(rb"[0-9@-\xff]+", sample + stream.readline(_BLOCK))
            # Each word once: a column's repeats, and its digits, drown what tells encodings apart.
            sample = b" ".join(dict.fromkeys(w for w in words if not w.isascii())) + b" "
    found = chardet.detect(sample, include_encodings=_CANDIDATES)
    return (found["encoding"] or "utf-8").lower().removesuffix("-sig")


def read_text(path: Path, encoding: str, size: int = -1) -> str:
    with path.open(encoding=encoding, newline="") as stream:
        return stream.read(size).removeprefix("\ufeff")
