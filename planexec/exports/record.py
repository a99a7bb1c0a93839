"""A run's rows, whether they come from the database or from a bundle."""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, ConfigDict, FailFast, create_model
from sqlalchemy import select
from sqlalchemy.orm import undefer

from planexec.store import Ledger, rows
from planexec.store.rows import Event, OfRun, Report, Revision, Row, Run, Source

R = TypeVar("R", bound=Row)

OF_RUN: tuple[type[OfRun], ...] = (
    Event,
    Revision,
    rows.Gate,
    rows.Track,
    rows.Attempt,
    rows.Result,
    rows.Verdict,
    rows.Change,
    rows.Usage,
    Report,
)
TABLES: tuple[type[Row], ...] = (Run, Source, *OF_RUN)


@dataclass(frozen=True)
class Record:
    tables: dict[type[Row], list[Any]]

    def all(self, table: type[R]) -> list[R]:
        return self.tables[table]

    @property
    def run(self) -> Run:
        return self.all(Run)[0]

    @property
    def files(self) -> dict[str, str]:
        """Each input file's hash, and its name."""
        return {sha256: name for source in self.all(Source) for name, sha256 in source.files}

    @property
    def contents(self) -> dict[str, str]:
        """Each table's content hash, and what it is in words."""
        results = reversed(self.all(rows.Result))
        return {s.content: f"the table read from {s.profile.file}" for s in self.all(Source)} | {
            r.content: f"the result of step “{r.step}” (attempt {r.attempt})" for r in results
        }

    def as_json(self) -> bytes:
        whole = {
            table.__tablename__: [
                {name: getattr(row, name) for name in _columns(table)} for row in found
            ]
            for table, found in self.tables.items()
        }
        return _form().model_validate(whole).model_dump_json(indent=1).encode()


def read_record(ledger: Ledger) -> Record:
    session, run = ledger.session, ledger.run
    tables: dict[type[Row], list[Any]] = {t: ledger.all(t) for t in OF_RUN if t is not Report}
    reports = select(Report).filter_by(run=run.id).order_by(Report.at)
    tables[Report] = list(session.scalars(reports.options(undefer(Report.document))))
    ids = [given["source"] for given in run.inputs.values()]
    ids += [given.source for r in tables[Revision] for given in r.plan.inputs.values()]
    sources = [source for each in dict.fromkeys(ids) if (source := session.get(Source, each))]
    tables[Run], tables[Source] = [run], sources
    return Record(tables)


def parse_record(text: bytes) -> Record:
    """Raises `ValueError` unless every row has the columns and types of its table."""
    whole = _form().model_validate_json(text)
    record = Record(
        {t: [t(**dict(row)) for row in getattr(whole, t.__tablename__)] for t in TABLES}
    )
    if len(record.all(Run)) != 1:
        raise ValueError("it must hold exactly one run")
    record.all(Event).sort(key=lambda event: event.number)
    return record


@cache
def _columns(table: type[Row]) -> dict[str, Any]:
    """For each column, its type and the default that lets an older bundle lack it."""
    hints, columns = get_type_hints(table), {}
    for column in table.__table__.columns:
        fixed: Any = column.default
        if column.nullable:
            default = None
        elif column.server_default is not None and fixed is not None:
            default = fixed.arg(None) if fixed.is_callable else fixed.arg
        else:
            default = ...
        columns[column.name] = (get_args(hints[column.name])[0], default)
    return columns


@cache
def _form() -> type[BaseModel]:
    config = ConfigDict(ser_json_inf_nan="constants")
    lists: dict[str, Any] = {}
    for table in TABLES:
        row: Any = create_model(table.__name__, __config__=config, **_columns(table))
        lists[table.__tablename__] = (Annotated[list[row], FailFast()], ...)
    return create_model("Record", __config__=config, **lists)
