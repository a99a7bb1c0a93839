"""Which stored files and tables a person may have. Knowing a hash is never enough.

A file is theirs if they uploaded it, keep it, were lent it, or can see a run that has it. A
table read from files goes with those files, and a result with its run.
"""

from collections.abc import Iterable, Mapping

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from planexec.errors import Refused
from planexec.plan.model import LIBRARY, Input
from planexec.runs.access import TAKING_PART, changeable, roles_in, visible
from planexec.runs.workspace import Person
from planexec.store import Ledger
from planexec.store.access_rows import ItemShare, RunFile
from planexec.store.library_rows import LibraryDocument
from planexec.store.rows import Result, Run, Source

NOT_YOURS = "That file or table is not here, or is not shared with you. Add the file again."


def expect_files(who: Person, hashes: Iterable[str]) -> None:
    if not who.holds_home:
        with who.store.reading() as session:
            if not _has(session, who, set(hashes)):
                raise Refused(NOT_YOURS)


def expect_table(who: Person, content: str) -> None:
    if not has_table(who, content):
        raise Refused(NOT_YOURS)


def has_table(who: Person, content: str) -> bool:
    if who.holds_home:
        return True
    with who.store.reading() as session:
        made = exists().where(Result.content == content, Result.run == Run.id)
        if session.scalar(select(made.where(visible(session, who)))):
            return True
        read = session.scalars(select(Source.files).filter_by(content=content)).all()
        return any(_has(session, who, _hashes(files)) for files in read)


def source_for(session: Session, who: Person, given: Input) -> Source:
    source = session.get(Source, given.source)
    if not source or not (who.holds_home or _has(session, who, _hashes(source.files))):
        raise Refused(NOT_YOURS)
    return source


def bring_in(ledger: Ledger, who: Person, inputs: Mapping[str, Input]) -> None:
    """Make these inputs the run's, and so open them to whoever can see it."""
    rows = {row.file: row for row in ledger.all(RunFile)}
    for given in inputs.values():
        in_library = given.file == LIBRARY
        for sha256 in _hashes(source_for(ledger.session, who, given).files):
            if sha256 in rows:
                rows[sha256].in_library &= in_library
                continue
            if in_library and not who.holds_home and who.name != ledger.run.owner:
                raise Refused(
                    "That would put your whole library into someone else's run. Name the "
                    "documents that it needs under `inputs` instead."
                )
            rows[sha256] = RunFile(run=ledger.run.id, file=sha256, in_library=in_library)
            ledger.session.add(rows[sha256])


def _hashes(files: Iterable[list[str]]) -> set[str]:
    return {sha256 for _, sha256 in files}


def _has(session: Session, who: Person, wanted: set[str]) -> bool:
    if "auditor" in (held := roles_in(session, who)):
        return True
    if not wanted or held.isdisjoint(TAKING_PART):
        return False
    if not (wanted := {file for file in wanted if (who.name, file) not in who.workspace.uploads}):
        return True
    open_to = changeable(session, who) | (~RunFile.in_library & visible(session, who))
    in_runs = select(RunFile.file).join(Run).where(RunFile.file.in_(wanted), open_to)
    if not (wanted := wanted - set(session.scalars(in_runs.distinct()))):
        return True
    kept = select(Source.files).join(LibraryDocument)
    same = (ItemShare.owner == LibraryDocument.owner) & (ItemShare.name == LibraryDocument.name)
    lent = kept.join(ItemShare, same).filter_by(kind="document", person=who.name)
    documents = session.scalars(kept.filter_by(owner=who.name).union_all(lent))
    return wanted <= {sha256 for files in documents for _, sha256 in files}
