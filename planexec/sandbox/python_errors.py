"""Words a Python failure twice: in full, and with nothing that came from the data."""

import ast
import builtins
import re
from typing import Any

from planexec.sandbox.outcome import CodeError

LONGEST = 500
PATH = re.compile(r"(?<![\w/])/(?:[\w.@+-]+/){2,}")
LIBRARY_ERRORS = {
    "ChainedAssignmentError",
    "DateParseError",
    "IndexingError",
    "IntCastingNaNError",
    "InvalidIndexError",
    "LinAlgError",
    "MergeError",
    "OutOfBoundsDatetime",
    "UFuncTypeError",
    "UndefinedVariableError",
}
HINTS = {
    r"ChainedAssignment": "This changes a copy, not the table. Assign the column instead: "
    "df['a'] = df['a'].fillna(0), or df.loc[rows, 'a'] = value.",
    r"Invalid frequency|no longer supported for offsets": "Frequencies are now 'ME', 'QE', 'YE', "
    "'h', 'min' and 's'; to_period still takes 'M', 'Q' and 'Y'.",
    r"attribute 'applymap'": "applymap was removed; use DataFrame.map.",
    r"fillna\(\) got an unexpected|fillna\(\) missing": "Use .ffill() or .bfill(), "
    "or give fillna a value.",
    r"(DataFrame|Series)' object has no attribute 'append'": "append was removed; use pd.concat.",
    r"attribute 'iteritems'": "iteritems was removed; use .items().",
    r"attribute 'ix'": "ix was removed; use .loc or .iloc.",
    r"attribute 'mad'": "mad was removed; use (x - x.mean()).abs().mean().",
    r"attribute 'week(ofyear)?'": "Use .dt.isocalendar().week.",
    r"infer_datetime_format": "infer_datetime_format was removed; leave it out.",
    r"argument 'squared'": "Use sklearn.metrics.root_mean_squared_error.",
    r"np\.(NaN|Inf|float_)|'numpy' has no attribute '(float|int|object|NaN)'": "Use np.nan, "
    "np.inf and the built-in float, int and object.",
    r"^KeyError: -?\d+$": "series[0] looks up a label; use .iloc[0] for a position.",
    r"could not convert string|Unable to parse string": "A column holds text that is not a number.",
    r"with (string |str )?dtype|dtype '?str'? does not support": "A column holds text. Choose the "
    "numeric columns, or pass numeric_only=True.",
    r"Can only use \.dt": "The column does not hold dates; convert it with pd.to_datetime.",
    r"Can only use \.str": "The column does not hold text; convert it with .astype(str).",
    r"truth value of an? \w+ .*ambiguous": "Combine conditions with & and |, each in brackets.",
    r"corrcoef": "For a correlation, write df['a'].corr(df['b']).",
    r"name 'result' is not defined": "Set it in one go: result = {'name': value}.",
    r"contains NaN|inf or nans|non-finite values": "Drop or fill the missing values first.",
    r"^(FileNotFound|Permission)Error|^URLError|^gaierror": "A step cannot use outside files, the "
    "network or other programs. Each table it needs is already a DataFrame of that name.",
    r"^ModuleNotFoundError": "Steps can use pandas, numpy, scipy, statsmodels and scikit-learn. "
    "For a picture, use a chart step.",
    r"^NoResult": "The code must set `result` to a table, a dict or a single value.",
    r"^Unstorable": "Set `result` to a table, a dict or a single value, such as a model's "
    "coefficients instead of the model.",
}


def check_syntax(code: str) -> None:
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise CodeError.plain(
            "error", f"{_place(code, error.lineno)}SyntaxError: {error.msg}"
        ) from None
    except (ValueError, RecursionError, MemoryError):
        raise CodeError.plain("error", "The code cannot be read as Python.") from None


def explain(failure: dict[str, Any], code: str) -> CodeError:
    """The safe wording is made only of the code itself and of fixed text that the child picks."""
    kind, text, name = (str(failure.get(part) or "") for part in ("type", "text", "name"))
    place = _place(code, failure.get("line"))
    written = bool(name) and name in code
    called = failure.get("attribute") and f".{name}(" in code
    said = f"{kind}: {PATH.sub('', text[:LONGEST])}".strip(": ")
    hint = next((f"\n{hint}" for sign, hint in HINTS.items() if re.search(sign, said)), "")
    if isinstance(columns := failure.get("columns"), list) and not called and not hint:
        known = ", ".join(map(str, columns))[:LONGEST]
        return CodeError(
            "missing_column",
            f"{place}There is no column named {name[:LONGEST]!r}. The columns are: {known}.",
            place + (f"There is no column named {name!r}." if written else "A column is missing."),
            name,
        )
    if kind == "ChainedAssignmentError":
        said = kind
    if kind in ("NoResult", "Unstorable"):
        return CodeError("error", f"{text[:LONGEST]}{hint}".strip(), hint.strip())
    safe = kind if kind in LIBRARY_ERRORS or hasattr(builtins, kind) else "Error"
    safe += f" about {name!r}" if written else ""
    return CodeError("error", f"{place}{said}{hint}", f"{place}{safe}{hint}")


def _place(code: str, line: object) -> str:
    lines = code.split("\n")
    if isinstance(line, int) and 0 < line <= len(lines):
        return f"Line {line}: {lines[line - 1].strip()[:200]}\n"
    return ""
