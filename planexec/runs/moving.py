"""Moving a laptop's home to the server."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from planexec.errors import Refused
from planexec.runs import people
from planexec.runs.access import require
from planexec.runs.paths import expect_at_machine
from planexec.runs.starting import typed
from planexec.runs.workspace import Person
from planexec.settings import DATABASE_URL

if TYPE_CHECKING:
    from planexec.store.moving import Moved


def move_home(who: Person, home: Path, owner: str = "") -> "Moved":
    """Copy all that the server does not have yet. Saved settings and keys stay behind."""
    require(who, "admin")
    expect_at_machine(who)
    if not who.store.shared:
        raise Refused(f"There is no server to move to. Set {DATABASE_URL} to its database.")
    from planexec.engine.driver import open_saver
    from planexec.engine.server_checkpoints import ServerSaver
    from planexec.store.moving import Move, snapshot
    from planexec.store.postgres import ServerStore

    assert isinstance(who.store, ServerStore)
    who.store.check_files()
    if owner and people.is_team(who.workspace):
        owner = people.named(who.workspace, owner).name
    with snapshot(home) as laptop, closing((source := open_saver(laptop)).conn):
        target, threads = ServerSaver(who.store), defaultdict(list)
        for (thread,) in source.conn.execute("SELECT DISTINCT thread_id FROM checkpoints"):
            threads[thread.partition("/")[0]].append(thread)

        def move_checkpoints(run_id: str) -> None:
            """A thread only ever goes on from its latest."""
            for thread in threads[run_id]:
                if latest := source.get_tuple({"configurable": {"thread_id": thread}}):
                    target.adopt(latest)

        return Move(home, laptop, who.store, who.name, typed(owner)).run(move_checkpoints)
