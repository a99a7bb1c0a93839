"""The database and the stored files and tables."""

from planexec.store.database import Store, storage_errors
from planexec.store.ledger import SYSTEM, Ledger, first_break

__all__ = ["SYSTEM", "Ledger", "Store", "first_break", "storage_errors"]
