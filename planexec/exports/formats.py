"""The kinds of export, and what raw data each gives away."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Format:
    name: str
    raw_data: str
    needs: Literal["report", "results", "finished plan", "nothing"]


_SHOWN = "Only what the report shows: its values, tables, chart data and quotations."
FORMATS = {
    ".html": Format("Web page", _SHOWN, "report"),
    ".docx": Format("Word", _SHOWN, "report"),
    ".md": Format("Markdown", _SHOWN, "report"),
    ".xlsx": Format(
        "Excel", "Every row of every step's result, which can be rows of your files.", "results"
    ),
    ".ipynb": Format(
        "Notebook",
        "Every row of the input tables used, and stored results of model, search and tool steps.",
        "results",
    ),
    ".yaml": Format(
        "Recipe",
        "Column names, date ranges, and up to 300 result cells, which can be from your files.",
        "finished plan",
    ),
    ".zip": Format(
        "Whole record",
        "Everything: your files, every result, and every prompt and reply.",
        "nothing",
    ),
}
