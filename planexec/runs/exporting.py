"""A run as a file for other people and programs."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from sqlalchemy.exc import NoResultFound

from planexec.engine.progress import Progress, measure
from planexec.errors import Refused
from planexec.exports.formats import FORMATS
from planexec.exports.handout import Handout
from planexec.exports.record import read_record
from planexec.exports.verifying import MISSHAPEN, UNREADABLE, stream_hash, verify
from planexec.runs.access import expect, reading
from planexec.runs.paths import expect_at_machine
from planexec.runs.reports import report
from planexec.runs.timeline import sentence
from planexec.runs.verifying import Stored
from planexec.runs.workspace import Person
from planexec.store import storage_errors
from planexec.store.access_rows import RunFile
from planexec.store.rows import Event

__all__ = ["FORMATS", "Exported", "download", "download_name", "export", "not_ready"]

WRITERS = {".html": "webpage", ".docx": "word", ".md": "markdown", ".xlsx": "workbook"}
WITH_INPUTS = (".zip", ".ipynb")


class Exported(NamedTuple):
    paths: list[Path]
    head: str
    raw_data: str
    problem: str
    """Why the record does not verify, if it does not. The export says so too."""


def not_ready(progress: Progress, ending: str) -> str:
    """Why the run cannot be exported this way yet; empty if it can."""
    needs = FORMATS[ending].needs
    if needs == "report" and not (progress.reported or progress.replied):
        return "This run has no up-to-date report. Finish it, or export the whole record."
    if needs == "results" and not progress.results:
        return "No step of this run has a result. Export the whole record instead."
    if needs == "finished plan" and not progress.reported:
        return "Only a plan that has run to its report can be a recipe."
    return ""


def export(who: Person, run_id: str, path: Path) -> Exported:
    """The file appears whole or not at all. A notebook gets a new folder of data beside it."""
    expect_at_machine(who)
    ending = path.suffix.lower().replace(".yml", ".yaml")
    if ending not in FORMATS:
        raise Refused(f"End the file's name in one of {', '.join(FORMATS)} to choose a format.")
    handout = _handout(who, run_id, ending)
    try:
        _spare_inputs(handout, path)
        with _appearing(path) as partial, partial.open("xb") as out:
            if ending == ".ipynb":
                paths = [path, _write_notebook(handout, path, out)]
            else:
                paths = [path]
                _write(who, handout, ending, out)
    except OSError as error:
        why = error.strerror or error
        raise Refused(f"{path} was not written: {why}. Choose another place.") from None
    return Exported(paths, handout.run.head, FORMATS[ending].raw_data, handout.problem)


def download(who: Person, run_id: str, ending: str) -> bytes:
    """For a browser, which takes one file: a notebook comes as a zip with its data."""
    handout, out = _handout(who, run_id, ending), BytesIO()
    with storage_errors():
        if ending == ".ipynb":
            from planexec.exports import bundle, notebook

            data = {f"data/{name}": member for name, member in notebook.data_files(handout)}
            bundle.pack({"analysis.ipynb": notebook.notebook(handout, "data"), **data}, out)
        else:
            _write(who, handout, ending, out)
    return out.getvalue()


def download_name(progress: Progress, ending: str) -> str:
    run = progress.run
    words = "-".join(re.findall(r"[^\W_]+", run.goal or run.task))[:50].strip("-")
    kind = {".ipynb": "-notebook.zip", ".zip": "-record.zip"}.get(ending, ending)
    return f"{words or 'run'}-{run.id}{kind}"


def _handout(who: Person, run_id: str, ending: str) -> Handout:
    """The one way by which an export reads a run. It adds no event, so the head stays current."""
    try:
        with reading(who, run_id) as ledger:
            progress = measure(ledger)
            if why := not_ready(progress, ending):
                raise Refused(why)
            record = read_record(ledger)
            has_library = bool(ledger.all(RunFile, in_library=True))
    except (*MISSHAPEN, NoResultFound):
        raise Refused(f"{UNREADABLE} Restore it from a backup.") from None
    if has_library and ending in WITH_INPUTS:
        expect(who, run_id, "library")
    artifacts, shown = who.store.artifacts, report(who, progress)
    reads_tables = FORMATS[ending].needs in ("results", "nothing")
    with storage_errors():
        problem = verify(record, Stored(artifacts) if reads_tables else None).problem
    if problem and FORMATS[ending].needs in ("results", "finished plan"):
        raise Refused(
            f"This run's record does not verify. {problem} Export the whole record instead."
        )
    return Handout(
        record=record,
        artifacts=artifacts,
        revision=progress.revision,
        sources=progress.sources,
        results=progress.results,
        document=shown.document if shown else None,
        by_model=bool(shown and shown.by_model),
        limits=shown.limits if shown else [],
        problem=problem,
    )


def _write(who: Person, handout: Handout, ending: str, out: IO[bytes]) -> None:
    if ending == ".yaml":
        from planexec.exports.composing import stamp
        from planexec.runs.recipes import recipe_text

        out.write((stamp(handout) + recipe_text(who, handout.run.id)).encode())
    elif ending == ".zip":
        from planexec.exports import bundle

        titles = {step.id: step.label for step in handout.steps}
        events = handout.record.all(Event)
        # An altered event may lack what its sentence is made from.
        told = [event.kind if handout.problem else sentence(event, titles) for event in events]
        bundle.write(handout, out, told)
    else:
        import_module(f"planexec.exports.{WRITERS[ending]}").write(handout, out)


def _write_notebook(handout: Handout, path: Path, out: IO[bytes]) -> Path:
    from planexec.exports import notebook

    names = (f"{path.stem}_data" + f"_{number}" * (number > 1) for number in count(1))
    folder = next(f for f in map(path.with_name, names) if not (f.exists() or f.is_symlink()))
    out.write(notebook.notebook(handout, folder.name))
    with _appearing(folder) as partial:
        partial.mkdir()
        for name, member in notebook.data_files(handout):
            (partial / name).parent.mkdir(exist_ok=True)
            if isinstance(member, bytes):
                (partial / name).write_bytes(member)
            else:
                shutil.copyfile(member, partial / name)
    return folder


def _spare_inputs(handout: Handout, path: Path) -> None:
    if path.is_file():
        with path.open("rb") as there:
            named = path.name in handout.record.files.values()
            if named or stream_hash(there) in handout.record.files:
                raise Refused(f"{path} is one of this run's input files. Choose another name.")
    elif path.exists():
        raise Refused(f"{path} is not a file. Choose another name.")


@contextmanager
def _appearing(path: Path) -> Iterator[Path]:
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        elif partial.exists():
            partial.unlink()
