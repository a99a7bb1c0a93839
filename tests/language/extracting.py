"""Reading from the source what needs a translation.

`python -m tests.language.extracting` prints what the catalogs lack, ready to paste into them.
"""

import ast
import json
import re
from itertools import product
from pathlib import Path

import yaml

from planexec.language import catalog

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "planexec"
PAGES = sorted([*(ROOT / "pages").glob("*.py"), *(PACKAGE / "ui").glob("*.py")])
NEVER_ON_A_PAGE = re.compile(
    r"(cli|ui|language|store/migrations)/|__main__"
    r"|exports/(composing|notebook|sheets|webpage|word|workbook|markdown|handout|charts)"
    r"|runs/(backup|moving|health|sign_in|logs)|store/moving|llm/(tables|serve|prompt)\."
    r"|engine/briefing|report/phrases|steps/tips|sources/words"
)
NO_PROSE = {"compile", "search", "match", "fullmatch", "sub", "findall", "finditer", "split"}
NO_PROSE |= {"execute", "exec_driver_sql", "sql", "strftime", "Field", "startswith", "endswith"}
NO_PROSE |= {"debug", "info", "warning", "exception", "removeprefix", "removesuffix", "partition"}
CODE = re.compile(
    r"\b(SELECT|FROM|WHERE|CREATE|INSERT|SET|PRAGMA|DELETE|UPDATE|AS|ON|DISTINCT|FILTER)\b"
    r"|\\[bdsw]|\S\|\S|\(\?|^import |\(allow |^[a-z0-9_\s]{150}"
)
PROSE = re.compile(r"[A-Za-z]{2}[,.:;]? [\w{“(]|[}”] \(?[a-z]{2}|^[A-Z][a-z]{2,}\.?$")
MOST_WORDINGS = 16


def wordings(node):
    """Each way in which an expression can read: `{#}` is a number, and `{}` any other value."""
    match node:
        case ast.Constant(str(text)):
            return [text.replace("{", "{{").replace("}", "}}")]
        case ast.JoinedStr(parts):
            return _joined(parts)
        case ast.BinOp(left, ast.Add(), right):
            return _joined([left, right])
        case ast.BinOp(ast.Constant(str()) | ast.JoinedStr() as text, ast.Mult(), _):
            return ["", *wordings(text)]
        case ast.IfExp(_, yes, no):
            return wordings(yes) + wordings(no)
        case ast.FormattedValue(_, _, ast.JoinedStr([ast.Constant(form)])) if form[-1] in ",fg%":
            return ["{#}"]
        case ast.FormattedValue(ast.IfExp() | ast.BinOp() | ast.Call() as value):
            return wordings(value)
        case ast.Call(ast.Name("len")):
            return ["{#}"]
    return ["{}"]


def _joined(parts):
    return ["".join(way) for way in product(*map(wordings, parts))][:MOST_WORDINGS]


def _called(node):
    return getattr(node.func, "attr", None) or getattr(node.func, "id", "")


def _texts(node, inside=False):
    match node:
        case ast.Expr(ast.Constant()) | ast.Assert() | ast.Compare():
            return
        case ast.Assign([ast.Name("__all__")]):
            return
        case ast.Call() if _called(node) in NO_PROSE:
            return
        case ast.Constant(str()) | ast.JoinedStr() | ast.BinOp(op=ast.Add()):
            if not inside:
                yield from wordings(node)
            inside = True
        case ast.FormattedValue() | ast.IfExp() | ast.BinOp(op=ast.Mult()):
            pass
        case _:
            inside = False
    for child in ast.iter_child_nodes(node):
        yield from _texts(child, inside)


def _template(text):
    text = re.sub(r"\{\{[\w\[\]]*(:,)?\}\}", lambda found: "{#}" if found[1] else "{}", text)
    return re.sub(r"(\{#?\}){2,}", "{}", text).strip()


def messages():
    """The templates of all prose below the pages, each with the first module that has it."""
    found = {}
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        if not NEVER_ON_A_PAGE.match(name):
            for text in map(_template, _texts(ast.parse(path.read_text("utf-8")))):
                if PROSE.search(text) and not CODE.search(text):
                    found.setdefault(text, name)
    return found


def page_strings():
    """What the pages give to `say` and `later`, and the plurals of what they give to `counted`."""
    found = {}
    for path in PAGES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            called, texts = isinstance(node, ast.Call) and _called(node), []
            if called in ("say", "later"):
                texts = _constants(node.args[0])
            elif called == "counted":
                texts = [f"{{count:,}} {noun}s" for noun in _constants(node.args[1])]
            for text in texts:
                found.setdefault(text, path.relative_to(ROOT).as_posix())
    return found


def _constants(node):
    if isinstance(node, ast.IfExp):
        return _constants(node.body) + _constants(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and node.value else []


def untranslated_messages():
    declared = yaml.safe_load((Path(__file__).parent / "not_translated.yaml").read_text("utf-8"))
    known = {*declared, *catalog("zh-CN", "messages"), *catalog("zh-CN", "parts")}
    return [text for text in messages() if text not in known]


if __name__ == "__main__":
    pages = [text for text in page_strings() if text not in catalog("zh-CN", "pages")]
    for name, texts in (("pages", pages), ("messages", untranslated_messages())):
        for text in texts:
            print(f'{json.dumps(text, ensure_ascii=False)}: ""  # {name}.yaml')
