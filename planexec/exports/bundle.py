"""The whole record as a zip that another installation can verify."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from planexec.exports import composing, webpage
from planexec.exports.blocks import code, heading, paragraph, table
from planexec.exports.handout import Handout
from planexec.exports.unpacking import FORMAT, MANIFEST, RECORD, inflates, table_name
from planexec.exports.verifying import HASH
from planexec.plan.document import Block, bullets
from planexec.store.rows import Event

RAW_DATA = (
    "Everything: the input files, every table and result, and all that was sent to a model or "
    "a search engine, with the replies."
)


def write(handout: Handout, out: IO[bytes], sentences: Sequence[str]) -> None:
    """`sentences` tell the record's events, one each."""
    record, data = handout.record, dict(_data(handout))
    pages = {"index.html": webpage.page(handout, _index(handout, data, sentences)).encode()}
    if handout.document:
        pages["report.html"] = webpage.page(handout, composing.whole_report(handout)).encode()
    hashes = {name: hashlib.sha256(page).hexdigest() for name, page in pages.items()}
    manifest = {"format": FORMAT, "run": record.run.id, "head": record.run.head, "pages": hashes}
    members: dict[str, Path | bytes] = {MANIFEST: json.dumps(manifest, indent=1).encode()}
    members |= pages | {RECORD: record.as_json()} | {n: path for n, (path, _) in data.items()}
    # Very repetitive data would pack so well that the bundle looked like a zip bomb.
    if inflates(pack(members, out, ZIP_DEFLATED), out.tell()):
        out.seek(0)
        out.truncate()
        pack(members, out, ZIP_STORED)


def pack(members: Mapping[str, Path | bytes], out: IO[bytes], method: int = ZIP_DEFLATED) -> int:
    """Returns the size unpacked."""
    with ZipFile(out, "w", method, compresslevel=1, strict_timestamps=False) as archive:
        for name, member in members.items():
            if isinstance(member, bytes):
                archive.writestr(name, member)
            else:
                archive.write(member, name, ZIP_STORED if name.endswith(".parquet") else method)
        return sum(member.file_size for member in archive.infolist())


def _data(handout: Handout) -> Iterator[tuple[str, tuple[Path, str]]]:
    """Each member's name, where it lies, and what it is. What is gone, verifying will name."""
    record, artifacts = handout.record, handout.artifacts
    for sha256, name in record.files.items():
        ending = "".join(re.findall(r"\.[A-Za-z0-9]{1,8}\Z", name))
        if HASH.fullmatch(sha256) and artifacts.file(sha256).is_file():
            yield f"files/{sha256}{ending}", (artifacts.file(sha256), name)
    for content, name in record.contents.items():
        if HASH.fullmatch(content) and artifacts.table(content).is_file():
            what = handout.say.told(name, parts=True)
            yield table_name(content), (artifacts.table(content), what)


def _index(
    handout: Handout, data: Mapping[str, tuple[Path, str]], sentences: Sequence[str]
) -> Iterator[Block]:
    say = handout.say
    yield paragraph(
        say(
            "This is the whole record of one run. To check it, give the zip file to planexec "
            "verify, with a head that reached you another way. This page and the report are copies "
            "for reading; the record itself is record.json."
        )
    )
    yield from composing.warnings(handout)
    yield from composing.provenance(handout, RAW_DATA)
    yield heading(say("Contents"))
    listed = [(say("The report"), "report.html")] * bool(handout.document)
    listed.append((say("Every event, plan revision, question, attempt and check"), RECORD))
    listed += [(what, name) for name, (_, what) in data.items()]
    yield bullets(paragraph(what, say(": "), code(name)) for what, name in listed)
    yield heading(say("Events"))
    events = zip(handout.record.all(Event), sentences, strict=True)
    rows = ((str(e.number), composing.moment(e.at), e.actor, say.told(text)) for e, text in events)
    yield table(("#", say("When"), say("Who"), say("What")), rows, numeric=(0,))
