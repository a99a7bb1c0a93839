"""A gate that a page was showing, or that a link names, whatever has become of it."""

from planexec.runs.workspace import Person
from planexec.store.rows import Gate


def find_gate(who: Person, run_id: str, gate_id: str) -> Gate | None:
    with who.store.read(run_id) as ledger:
        return ledger.get(Gate, id=gate_id)
