"""A notebook that works the report's figures out again, and the folder that it reads."""

import json
import re
from collections.abc import Iterator
from datetime import date
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from planexec.exports import composing
from planexec.exports.blocks import heading, paragraph
from planexec.exports.handout import Handout
from planexec.exports.markdown import as_markdown, opening
from planexec.exports.words import Words
from planexec.plan.document import Block
from planexec.plan.model import Step, with_dates
from planexec.report.values import exact

RAW_DATA = (
    "Every row of the input tables that steps compute on, and the stored results of steps that "
    "called a model, a search or a tool. They are in the folder beside the notebook."
)
COMPUTED = ("sql", "python", "chart")
PACKAGE = "step_rules"
OWN_IMPORT = re.compile(r"^from planexec\.([\w.]+) import", re.MULTILINE)
STAND_INS = {
    # The real module reads the product's settings.
    "sandbox.outcome": '''"""The error of a step that gives no result."""

Tables = Parameters = dict


class CodeError(Exception):
    @classmethod
    def plain(cls, kind, message):
        return cls(message)
'''
}
Cell = dict[str, Any]


def notebook(handout: Handout, folder: str) -> bytes:
    """`folder` is the name of the one beside it that holds `data_files`."""
    say = handout.say
    how = (
        "Run all cells to work the figures out again. Keep the folder “{}” beside this notebook. "
        "It needs pandas, duckdb, pyarrow, pydantic and pyyaml. Python steps run here with your "
        "own rights and no sandbox, so read them first."
    )
    cells = [
        _text(say, *opening(handout), *composing.report(handout)),
        _text(say, heading(say("How it was worked out")), paragraph(say(how, folder))),
        _code(_set_up(handout, folder)),
    ]
    for name, file in _stored(handout).items():
        if source := handout.sources.get(name):
            told = say("The table as it was read from {}.", source.profile.file)
            cells += [_text(say, heading(name, 3), paragraph(told)), _code(_load(name, file))]
    for step in handout.plan.order:
        cells += _step(handout, step)
    header = [say(name) for name in ("Source", "In the report", "Worked out here", "Same")]
    cells += [
        _text(say, heading(say("The report's figures, worked out again"))),
        _code(
            f"figures = steps.figures('figures.parquet', {header!r})\n"
            f"print({say('{} of {} figures are the same.', '{}', '{}')!r}"
            f".format(figures[{header[-1]!r}].sum(), len(figures)))\nfigures"
        ),
        _text(say, *composing.provenance(handout, RAW_DATA)),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}},
        "cells": [cell | {"id": f"cell-{at}", "metadata": {}} for at, cell in enumerate(cells)],
    }
    return json.dumps(whole, ensure_ascii=False, indent=1).encode()


def data_files(handout: Handout) -> Iterator[tuple[str, Path | bytes]]:
    contents = {name: source.content for name, source in handout.sources.items()}
    contents |= {name: result.content for name, result in handout.results.items()}
    for name, file in _stored(handout).items():
        yield file, handout.artifacts.table(contents[name])
    yield "figures.parquet", _figures(handout)
    yield from _rules()


def _stored(handout: Handout) -> dict[str, str]:
    """The tables that are loaded rather than worked out, and their files."""
    done = [step for step in handout.steps if step.id in handout.results]
    needed = {need for step in done if step.kind in COMPUTED for need in step.needs}
    inputs = {name: f"inputs/{name}.parquet" for name in handout.sources if name in needed}
    return inputs | {s.id: f"stored/{s.id}.parquet" for s in done if s.kind not in COMPUTED}


def _set_up(handout: Handout, folder: str) -> str:
    values = with_dates(handout.plan.values)
    dated = any(isinstance(value, date) for value in values.values())
    lines = "".join(f"    {name!r}: {value!r},\n" for name, value in values.items())
    return (
        "import datetime\n" * dated
        + f"import sys\n\nDATA = {folder!r}\nsys.path.insert(0, DATA)\n"
        + f"from {PACKAGE} import Steps\n\n"
        + (f"parameters = {{\n{lines}}}\n" if lines else "parameters = {}\n")
        + "steps = Steps(DATA, parameters)"
    )


def _step(handout: Handout, step: Step) -> Iterator[Cell]:
    say, result = handout.say, handout.results.get(step.id)
    told = [heading(step.label, 3), paragraph(" ".join(step.instruction.split()))]
    if not result:
        yield _text(say, *told, paragraph(say("This step has no result, so it is not run.")))
    elif step.kind not in COMPUTED:
        note = say("Loaded as it was stored. Nothing is called again.")
        if step.kind == "think":
            note += " " + say("Written by a model. Its figures are unverified.")
        yield _text(say, *told, paragraph(note))
        yield _code(_load(step.id, f"stored/{step.id}.parquet"))
    else:
        arguments = [repr(step.id), f"needs={list(step.needs)!r}"]
        named = [name for name in handout.plan.parameters_of(step) if name in handout.plan.values]
        if step.kind == "python":
            arguments += [f"parameters={named!r}"] * bool(named)
            arguments += [f"answers={step.answers!r}"] * bool(step.answers)
        yield _text(say, *told)
        yield _code(f"steps.{step.kind}({', '.join(arguments)}, code={_literal(result.code)})")


def _load(name: str, file: str) -> str:
    return f"steps.load({name!r}, {file!r})"


def _literal(code: str) -> str:
    """As it was written, where neither Python nor IPython could read that another way."""
    prompts = re.search(r"(?m)^\s*(>>>|\.\.\.|In \[)|^ +$", code)
    if not prompts and code.replace("\n", "").isprintable():
        for quotes in ("'''", '"""'):
            if quotes not in code:
                return f"r{quotes}\n{code}\n{quotes}"
    return "(\n" + "".join(f"    {line!r}\n" for line in code.splitlines(keepends=True)) + ")"


def _figures(handout: Handout) -> bytes:
    rows = {}
    for figure in handout.document.figures if handout.document else ():
        result = handout.results.get(figure.step or "")
        if result and figure.source == "row_count":
            place: dict[str, object] = {"row": None, "value": exact(result.row_count)}
        elif result and figure.source in ("reference", "match") and figure.row is not None:
            place = {"row": figure.row, "value": figure.value}
        else:
            continue
        said = figure.model_dump(include={"text", "step", "column"})
        said["label"] = handout.say.source(figure)
        rows[figure.step, figure.row, figure.column, figure.text] = said | place
    pq.write_table(pa.Table.from_pylist(list(rows.values())), out := BytesIO())
    return out.getvalue()


def _rules() -> Iterator[tuple[str, bytes]]:
    """The product's own modules for binding parameters and shaping results, as a package."""
    modules = ["exports.notebook_steps"]
    for module in modules:
        source = STAND_INS.get(module) or (
            files("planexec").joinpath(*f"{module.replace('.', '/')}.py".split("/"))
        ).read_text("utf-8")
        modules += [name for name in OWN_IMPORT.findall(source) if name not in modules]
        name = "__init__" if module == modules[0] else module.rpartition(".")[2]
        moved = OWN_IMPORT.sub(lambda found: f"from .{found[1].rpartition('.')[2]} import", source)
        yield f"{PACKAGE}/{name}.py", moved.encode()


def _text(say: Words, *blocks: Block) -> Cell:
    text, pictures = as_markdown(blocks, "(attachment:{})", say)
    attached = {name: {"image/png": png} for name, png in pictures.items()}
    return {"cell_type": "markdown", "source": text} | (
        {"attachments": attached} if attached else {}
    )


def _code(source: str) -> Cell:
    return {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}
