"""The database and the stored files and tables."""

from importlib import import_module
from pathlib import Path

from planexec.store import run_index  # noqa: F401  (importing it keeps the index up to date)
from planexec.store.database import Store
from planexec.store.ledger import SYSTEM, Ledger, first_break
from planexec.store.opening import open_store
from planexec.store.outages import Outage, storage_errors

# Deleting a run and moving a home go through every table, so all must be defined by now.
for _rows in Path(__file__).parent.glob("*_rows.py"):
    import_module(f"{__name__}.{_rows.stem}")

__all__ = ["SYSTEM", "Ledger", "Outage", "Store", "first_break", "open_store", "storage_errors"]
