"""A cell as a number, with a decimal point and with a decimal comma."""

import numbers
import re
from decimal import Decimal
from typing import Any

_UNITS = " \u00a0\u202f$€£¥₹%"
_SPACERS = " \u00a0\u202f'’"
_EXACT_DIGITS = 15  # a spreadsheet rounds longer numbers


def _pattern(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    mark = f"[{thousands_mark}{_SPACERS}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{mark}\d{{3}})+|[1-9]\d?(?:,\d\d)+{mark}\d{{3}}"
    return re.compile(
        rf"(?P<whole>{grouped}|\d+|(?=[{decimal_mark}]\d))"
        rf"(?:[{decimal_mark}](?P<fraction>\d+))?(?P<power>[eE][-+]?\d{{1,3}})?",
        re.ASCII,
    )


_WITH_POINT = _pattern(".", ",")
_WITH_COMMA = _pattern(",", ".")


def _parsed(pattern: re.Pattern[str], sign: str, digits: str) -> Decimal | None:
    found = pattern.fullmatch(digits)
    if found is None:
        return None
    whole = re.sub(r"\D", "", found["whole"])
    return Decimal(f"{sign}{whole}.{found['fraction'] or ''}{found['power'] or ''}")


def number_readings(cell: Any) -> tuple[Decimal | None, Decimal | None]:
    """Its value if the decimal mark is a point, and if it is a comma. None where it has none."""
    if isinstance(cell, numbers.Real | Decimal) and not isinstance(cell, bool):
        value = Decimal(str(cell))
        return value, value
    if not isinstance(cell, str):
        return None, None
    text = cell.strip(_UNITS).replace("−", "-")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    sign = text[0] if text.startswith(("-", "+")) else ""
    digits = text.removeprefix(sign).strip(_UNITS)
    return _parsed(_WITH_POINT, sign, digits), _parsed(_WITH_COMMA, sign, digits)


def is_code(text: str) -> bool:
    """Whether a number would lose part of it, as of 007, +4420, 12%, 1E5 or a card's number."""
    if re.match(r"-?0\d|\+", text) or re.search(r"[$€£¥₹%(]|^\d+[eE]\d", text):
        return True
    return text.lstrip("-").isdigit() and len(text.lstrip("-")) > _EXACT_DIGITS
