"""The process that lists or calls the functions of one file. A job comes in as JSON on standard
input, and the answer goes out on standard output."""

import importlib
import importlib.util
import inspect
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, is_dataclass
from decimal import Decimal
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic_core import to_jsonable_python

from planexec.sources.tool import Identity, Tool, ToolError

Function = Callable[..., Any]


def serve() -> None:
    job = json.load(sys.stdin)
    with os.fdopen(os.dup(1), "w") as output:
        # What a tool prints must not be taken for its answer.
        os.dup2(2, 1)
        output.write(_answer(job))
    # A thread that the tool left running would otherwise hold up a finished call.
    os._exit(0)


def _answer(job: dict[str, Any]) -> str:
    started = False
    try:
        functions = _functions(_load(job["origin"]))
        if "tool" not in job:
            return json.dumps(_listing(job["origin"], functions))
        function = functions[job["tool"]]
        model, hidden = _signature(function)
        given = model.model_validate_json(json.dumps(job["arguments"]))
        arguments = {str(model.model_fields[field].alias): value for field, value in given}
        started = True
        value = function(**arguments, **dict.fromkeys(hidden, Identity(**job["identity"])))
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        return json.dumps(_result(value))
    except (Exception, SystemExit) as error:
        return json.dumps({"error": _reason(error), "started": started})


def _reason(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        return "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
    text = str(error).strip()[:1000]
    return text if isinstance(error, ToolError) else f"{text} ({type(error).__name__})".strip()


def _load(origin: str) -> ModuleType:
    if all(part.isidentifier() for part in origin.split(".")) and not origin.endswith(".py"):
        return importlib.import_module(origin)
    path = Path(origin).expanduser().resolve()
    spec = importlib.util.spec_from_file_location("_planexec_tools", path)
    if not (path.is_file() and spec and spec.loader):
        raise ToolError(f"there is no Python file at {path}. Check the path.")
    sys.path.append(str(path.parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    # Not through the bytecode cache, which misses an edit made within the same second.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _functions(module: ModuleType) -> dict[str, Function]:
    """Those in `__all__`, or else the public ones that the module itself defines."""
    own = [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
    ]
    named = {name: getattr(module, name) for name in getattr(module, "__all__", own)}
    return {name: f for name, f in named.items() if inspect.isfunction(inspect.unwrap(f))}


def _listing(origin: str, functions: dict[str, Function]) -> dict[str, Any]:
    if not functions:
        raise ToolError("it defines no public functions.")
    tools, problems = [], []
    for name, function in functions.items():
        try:
            model, hidden = _signature(function)
            schema = model.model_json_schema()
            if "Identity" in schema.get("$defs", {}):
                raise ToolError("Identity must be a parameter of its own, not part of another.")
        except Exception as error:
            reason = _reason(error).splitlines()[0]
            problems.append(f"The function {name} in {origin} was left out: {reason}")
            continue
        for described in (schema, *schema["properties"].values()):
            described.pop("title", None)
        changes = getattr(function, "read_only", False) is not True
        description = inspect.getdoc(function) or ""
        tools.append(asdict(Tool(name, description, schema, changes, origin, hidden)))
    return {"tools": tools, "problems": problems}


def _signature(function: Function) -> tuple[type[BaseModel], tuple[str, ...]]:
    """A model of the arguments, and the names of those that take the identity."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    hidden = []
    for name, given in inspect.signature(function).parameters.items():
        if name not in hints or given.kind not in (given.POSITIONAL_OR_KEYWORD, given.KEYWORD_ONLY):
            raise ToolError(f"{name} must be a named parameter with a type.")
        bare = get_args(hints[name])[0] if get_origin(hints[name]) is Annotated else hints[name]
        if bare in (Identity, Identity | None):
            hidden.append(name)
        else:
            # Under an alias, a parameter may have a name that pydantic keeps for itself.
            default = ... if given.default is given.empty else given.default
            fields[f"field_{len(fields)}"] = Annotated[hints[name], Field(alias=name)], default
    return create_model("Arguments", __config__=ConfigDict(extra="forbid"), **fields), tuple(hidden)


def _result(value: Any) -> dict[str, Any]:
    if hasattr(value, "to_pydict"):
        return {"columns": _plain(value.to_pydict())}
    if hasattr(value, "to_frame"):
        value = value.to_frame(value.name or "value")
    if hasattr(value, "reset_index"):
        row_numbers = value.index.names == [None] and value.index.dtype.kind == "i"
        frame = value.reset_index(drop=row_numbers)
        if not frame.columns.is_unique:
            raise ToolError("it returned two columns of the same name.")
        return {"columns": _plain(frame.astype(object).where(frame.notna(), None).to_dict("list"))}
    return {"value": _plain(value)}


def _plain(value: Any) -> Any:
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, BaseModel):
        value = value.model_dump()
    elif is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(name): _plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple | Iterator):
        return [_plain(part) for part in value]
    return to_jsonable_python(value)


if __name__ == "__main__":
    serve()
