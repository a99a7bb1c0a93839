"""Two tools: one that only works something out, and one that changes a file.

Try them with PLANEXEC_TOOLS=examples/tools.py. docs/tools.md explains how to write your own.
"""

import json
import os
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import Field

from planexec.sources.tool import Identity, read_only


@read_only
def loan_schedule(
    principal: Annotated[float, Field(gt=0)],
    yearly_rate: Annotated[float, Field(ge=0, le=1, description="0.05 means 5% a year")],
    months: Annotated[int, Field(ge=1, le=600)] = 12,
) -> list[dict[str, float]]:
    """The interest, repayment and balance of each month of a loan repaid in equal payments."""
    rate = yearly_rate / 12
    payment = principal * rate / (1 - (1 + rate) ** -months) if rate else principal / months
    rows, balance = [], principal
    for month in range(1, months + 1):
        interest = round(balance * rate, 2)
        # The last payment takes up the cents left over by rounding.
        repaid = balance if month == months else min(balance, round(payment - interest, 2))
        balance = round(balance - repaid, 2)
        rows.append({"month": month, "interest": interest, "repaid": repaid, "balance": balance})
    return rows


def add_reminder(text: str, due: date, who: Identity) -> dict[str, str]:
    """Add a reminder to a file on this computer. Nobody is notified."""
    path = Path(os.environ.get("TOOL_REMINDERS", "reminders.jsonl")).resolve()
    reminder = {"text": text, "due": due.isoformat(), "user": who.user, "run": who.run}
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(reminder, ensure_ascii=False), file=file)
    return reminder | {"file": str(path)}
