"""Slips in model-written Python that have one meaning, mended without another call.

The mended code is what runs, and what is shown and recorded.
"""

import ast
import builtins
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import PurePath

READERS = ("read_csv", "read_excel", "read_parquet", "read_table")
USUAL_NAMES = ("df", "data")


def mend_python(code: str, needs: Sequence[str]) -> str:
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return code
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    assigned |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    mended = code
    for call in ast.walk(tree):
        if table := _table_read(call, needs):
            mended = mended.replace(ast.get_source_segment(code, call) or "", f"{table}.copy()")
    undefined = {name.id for name in names} - assigned - set(needs)
    for name in sorted(undefined):
        near = name in USUAL_NAMES or SequenceMatcher(None, name, "".join(needs)).ratio() > 0.85
        if near and len(needs) == 1 and name not in dir(builtins):
            mended = f"{name} = {needs[0]}\n{mended}"
    if "result" not in assigned and (printed := _printed(tree, assigned)):
        values = ", ".join(f'"{name}": {name}' for name in printed)
        mended += f"\nresult = {printed[0] if len(printed) == 1 else f'{{{values}}}'}"
    return mended


def _table_read(node: ast.AST, needs: Sequence[str]) -> str | None:
    """The need that a call such as `pd.read_csv("sales.csv")` stands for."""
    match node:
        case ast.Call(ast.Attribute(attr=reader), [ast.Constant(str(path))], []) if (
            reader in READERS
        ):
            stem = re.sub(r"\W+", "_", PurePath(path).stem).casefold()
            fitting = [need for need in needs if need.casefold() == stem] or needs
            return fitting[0] if len(fitting) == 1 else None
    return None


def _printed(tree: ast.Module, assigned: set[str]) -> list[str]:
    """The variables in the `print` calls that end the code, if nothing more is done to them."""
    found: list[str] = []
    for statement in reversed(tree.body):
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"), arguments)):
                parts = [p for a in arguments for p in getattr(a, "values", [a])]
                parts = [p for p in parts if not isinstance(p, ast.Constant)]
                values = [p.value if isinstance(p, ast.FormattedValue) else p for p in parts]
                if not all(isinstance(v, ast.Name) and v.id in assigned for v in values):
                    return []
                found = [v.id for v in values if isinstance(v, ast.Name)] + found
            case _:
                break
    return list(dict.fromkeys(found))
