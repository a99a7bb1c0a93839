"""Lets PostgreSQL give back exactly what it was given, which the record's hashes rely on.

Its text cannot hold NUL or half a surrogate pair, so those are stored as U+FFFF and four hex
digits. Its JSON has no NaN or infinity, but keeps a number's spelling, so those are stored as
spellings that Python never writes for anything else.
"""

import json
import re
from typing import Any

from psycopg import Connection
from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown, TextLoader

from planexec.plan.hashing import canonical

MARK = "\uffff"
NOT_FINITE = {"NaN": "0e999", "Infinity": "1e999"}
_UNFIT = re.compile("[\0\ud800-\udfff\uffff]")
_ESCAPED = re.compile(f"{MARK}([0-9a-f]{{4}})")
_WORD_OR_STRING = re.compile(r'NaN|Infinity|"(?:[^"\\]+|\\.)*+"')


def adapt(connection: Connection[Any]) -> None:
    connection.adapters.register_dumper(str, _Dumper)
    for kind in ("text", "varchar"):
        connection.adapters.register_loader(kind, _Loader)


def dump_json(value: object) -> str:
    text = _escape(canonical(value))
    if "\\u0000" in text:
        # The column would take it, but every query that looks inside the value would then fail.
        text = re.sub(r"(\\\\)|\\u0000", lambda found: found[1] or _escape("\0"), text)
    if any(word in text for word in NOT_FINITE):
        text = _WORD_OR_STRING.sub(lambda found: NOT_FINITE.get(found[0], found[0]), text)
    return text


def load_json(data: str | bytes) -> Any:
    text = _unescape(data if isinstance(data, str) else data.decode())
    return json.loads(text, strict=False, parse_float=_float)


def _float(text: str) -> float:
    return float("nan" if text == NOT_FINITE["NaN"] else text)


def _escape(text: str) -> str:
    return _UNFIT.sub(lambda found: f"{MARK}{ord(found[0]):04x}", text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text) if MARK in text else text


class _Dumper(StrDumperUnknown):
    def dump(self, obj: str) -> bytes:
        return _escape(obj).encode()


class _Loader(TextLoader):
    def load(self, data: Buffer) -> str:
        return _unescape(str(data, "utf-8"))
