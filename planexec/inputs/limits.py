"""Size limits. Each is checked before the memory that it protects is taken."""

from planexec.errors import Refused

MB = 1024**2
MAX_FILE_BYTES = 2048 * MB
MAX_JSON_BYTES = 256 * MB
MAX_MARKUP_BYTES = 100 * MB
MAX_UNPACKED_BYTES = 512 * MB
MAX_COLUMNS = 16_384
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 20_000_000
MAX_TABLES = 1_000
MAX_DOCUMENT_BYTES = 256 * MB
MAX_PAGES = 5_000
MAX_CHARACTERS = 30_000_000


def check_bytes(
    size: int,
    limit: int,
    verb: str = "holds",
    advice: str = "Split it, or export only the rows and columns you need as CSV.",
) -> None:
    if size > limit:
        raise Refused(
            f"It {verb} {size / MB:,.0f} MB, and the limit for this kind of file is "
            f"{limit // MB:,} MB. {advice}"
        )


def check_text(length: int) -> None:
    if length > MAX_CHARACTERS:
        raise Refused(f"It holds more than the limit of {MAX_CHARACTERS:,} characters. Split it.")


def check_shape(rows: int, columns: int, limit: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS or rows * columns > limit:
        raise Refused(
            f"It spans {rows:,} rows by {columns:,} columns, and the limit for this kind of file "
            f"is {limit:,} cells and {MAX_COLUMNS:,} columns. Delete any stray cells far from the "
            "table, or export only the rows and columns you need as CSV."
        )
