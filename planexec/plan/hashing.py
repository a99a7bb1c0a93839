"""Stable hashes of plain data."""

import hashlib
import json

canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode


def digest(*parts: object) -> str:
    return hashlib.sha256(canonical(parts).encode()).hexdigest()
