"""How a cell reads in a report."""

import math
import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal

from planexec.errors import Refused

MISSING = "(blank)"
MAX_TEXT = 2000

_CODE_NAME = re.compile(
    r"(?:^|[\W_])(?:id|no|code|zip|postcode|sku|phone|key)$|^yyyy"
    r"|(?:编号|编码|代码|单号|序号|工号|学号|账号|邮编|电话)$",
    re.IGNORECASE,
)
_PERIOD_NAME = re.compile(r"year|yr|fy|month|date|period|cohort|vintage|年|月|日期", re.IGNORECASE)
_PERIOD = re.compile(r"(?:1[89]|20)\d\d(?:(?:0[1-9]|1[0-2])(?:[0-3]\d)?)?")
_WIDE = Context(prec=500, rounding=ROUND_HALF_UP)


def as_number(value: object) -> Decimal | None:
    """A finite number without the noise of binary fractions; otherwise None."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    if not math.isfinite(value):
        return None
    if isinstance(value, float):
        return Decimal(f"{value:.15g}" if abs(value) < 1e13 else repr(value))
    return Decimal(value)


def is_code(column: str, value: object) -> bool:
    """Whether a number names something (a year, an id) rather than measures it."""
    number = as_number(value)
    if number is None or number != number.to_integral_value():
        return False
    if _CODE_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column)):
        return True
    return bool(_PERIOD_NAME.search(column) and _PERIOD.fullmatch(f"{number:.0f}"))


def exact(value: object) -> str:
    """A value in full."""
    number = as_number(value)
    return show(value) if number is None else f"{number.normalize(_WIDE):f}"


def show(value: object, column: str = "", spec: str = "") -> str:
    """A value in a format, or else in the form that a reader expects."""
    if value is None or value != value:
        return MISSING
    number = as_number(value)
    if spec:
        return _formatted(value if number is None else number, spec)
    if number is not None:
        if is_code(column, value):
            return f"{number:.0f}"
        return _formatted(number, f",.{decimals(number)}f")
    if isinstance(value, datetime):
        midnight = value.time() == time() and value.tzinfo is None
        return value.date().isoformat() if midnight else value.isoformat(" ")
    text = " ".join(str(value).split())
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + "…"


def show_column(values: list[object], column: str) -> list[str]:
    """A column's values with the same number of decimals, so that their digits line up."""
    numbers = [number for value in values if (number := as_number(value)) is not None]
    if not numbers or all(is_code(column, number) for number in numbers):
        return [show(value, column) for value in values]
    shared = max((places for number in numbers if (places := decimals(number)) <= 4), default=4)
    return [
        show(value)
        if (number := as_number(value)) is None
        else _formatted(number, f",.{max(shared, decimals(number))}f")
        for value in values
    ]


def decimals(number: Decimal) -> int:
    """All the decimals of a short number; of a long one, cents or four significant digits."""
    number = Context(prec=max(13, number.adjusted() + 3)).plus(number)
    own = max(0, -int(number.normalize(_WIDE).as_tuple().exponent))
    if own <= 4:
        return own
    places = max(2, 3 - number.adjusted())
    # 0.99996 is not 1.
    while places < own and abs(number) < 1000 and round(number, places) % 1 == 0:
        places += 1
    return min(own, places)


def _formatted(value: object, spec: str) -> str:
    try:
        if re.search(r"%-?[A-Za-z]", spec):
            moment = datetime.fromisoformat(value) if isinstance(value, str) else value
            if isinstance(moment, date | time):
                return moment.strftime(spec)
            raise ValueError
        if not isinstance(value, Decimal):
            if isinstance(value, date | time):
                raise ValueError
            return format(value, spec).strip()
        if spec.endswith("d"):
            return format(int(value.to_integral_value(ROUND_HALF_UP)), spec).strip()
        # Halves round away from zero, as they do in a spreadsheet.
        if fixed := re.search(r"\.(\d+)([f%])$", spec):
            places = int(fixed[1]) + (2 if fixed[2] == "%" else 0)
            value = _WIDE.plus(value.quantize(Decimal(1).scaleb(-places), context=_WIDE))
        return format(float(value) if "_" in spec else value, spec).strip()
    except (ValueError, TypeError):
        kind = "a number" if isinstance(value, Decimal) else "not a number"
        raise Refused(f"The format {spec} does not fit this value, which is {kind}.") from None
