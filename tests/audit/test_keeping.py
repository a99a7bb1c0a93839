import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import event, select

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.plan.file import parse_plan
from planexec.runs import deleting, finding, forking, library, recipes
from planexec.runs.backup import back_up
from planexec.runs.verifying import verify
from planexec.store import erasing
from planexec.store.artifacts import Artifacts
from planexec.store.erasing import finish_deletions
from planexec.store.holds import release_holds
from planexec.store.rows import Row
from tests.harness import Analyst, environment, step, until

SECRET = "zanzibarqux"
COPY = step("copy", "SELECT name, amount * 2 AS amount FROM people", ["people"])


def secret_run(analyst, steps=(COPY,)):
    (analyst.folder / f"{SECRET}.csv").write_text(f"name,amount\n{SECRET},1\nother,2\n")
    analyst.execute(list(steps), goal=f"About {SECRET}", inputs={"people": f"{SECRET}.csv"})
    return analyst.run


def stored(who):
    home = who.store.home
    return {path for folder in ("files", "tables", "indexes") for path in home.glob(f"{folder}/*")}


def test_deleting_leaves_a_note_and_no_trace_of_the_content(analyst, total):
    who = analyst.who
    analyst.execute([total])
    other, before = analyst.run, stored(who)
    run_id = secret_run(analyst, [COPY | {"checks": [f"SELECT '{SECRET}' = ''"]}])
    analyst.answer("accept", f"{SECRET} agrees")
    head = analyst.view.run.head

    note = deleting.delete(who, run_id, "Wrong file")

    assert (note.deleted_by, note.head, note.cleared) == ("analyst", head, True)
    assert stored(who) == before
    for path in filter(lambda path: path.is_file(), who.store.home.rglob("*")):
        assert SECRET[3:].encode() not in path.read_bytes(), path
    with who.store.reading() as session:
        tables = Row.metadata.sorted_tables
        naming = {t.name for t in tables if run_id in str(session.execute(select(t)).all())}
    assert naming == {"deletions"}
    saver = who.workspace.worker.services().saver
    threads = {c.config["configurable"]["thread_id"].split("/")[0] for c in saver.list(None)}
    assert threads == {other}
    listed = finding.search(who, finding.Filter(), notes=True)
    assert [(entry.id, entry.status) for entry in listed] == [(run_id, "deleted"), (other, "done")]
    assert verify(who, other).ok
    with pytest.raises(Refused, match="no run"):
        deleting.delete(who, "unheard-of")


def test_what_a_twin_or_a_fork_uses_stays_until_the_last_one_goes(analyst):
    who = analyst.who
    first, twin = secret_run(analyst), secret_run(analyst)
    fork = forking.fork(who, first)
    analyst.run, everything = fork, stored(who)
    analyst.settle()
    for run_id in (first, twin):
        deleting.delete(who, run_id)
        assert stored(who) == everything
    assert verify(who, fork).ok
    deleting.delete(who, fork)
    assert stored(who) == set()


def test_a_library_document_outlives_a_run_that_used_it(analyst):
    who = analyst.who
    for name in ("kept", "own"):
        (analyst.folder / f"{name}.md").write_text(f"Refunds are {name} for 30 days.")
    library.add(who, runs.add_path(who, analyst.folder / "kept.md"))
    kept = stored(who)
    lookups = [step(f"in_{name}", "refunds", [name], "lookup") for name in ("kept", "own")]
    assert analyst.execute(lookups, inputs={"kept": "kept.md", "own": "own.md"}) == "done"
    deleting.delete(who, analyst.run)
    assert kept <= stored(who)
    assert not any(b"are own" in path.read_bytes() for path in stored(who))
    assert {path for path in stored(who) if path.parent.name != "indexes"} == kept


def test_a_removed_document_leaves_no_trace(analyst):
    who, path = analyst.who, analyst.folder / "rules.md"
    path.write_text(f"# {SECRET}\n\nRefunds take 30 days.")
    (name,) = library.add(who, runs.add_path(who, path))
    assert library.search(who, SECRET)
    library.remove(who, name)
    for path in filter(lambda path: path.is_file(), who.store.home.rglob("*")):
        assert SECRET.encode() not in path.read_bytes(), path


def test_an_upload_in_progress_keeps_its_file_for_as_long_as_it_lasts(analyst):
    who, run_id = analyst.who, secret_run(analyst)
    (given,) = runs.tables_in(who, [runs.add_path(who, analyst.folder / f"{SECRET}.csv")]).values()
    assert not deleting.delete(who, run_id).cleared
    assert runs.table_rows(who, runs.source_of(who, given).content, 5).num_rows == 2
    assert len(stored(who)) == 2
    release_holds(who.store)
    finish_deletions(who.store)
    assert stored(who) == set() and finding.deletion_of(who, run_id).cleared


def test_a_deletion_that_is_cut_short_harms_nothing_and_is_finished_later(analyst, monkeypatch):
    who, run_id = analyst.who, secret_run(analyst)
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(Artifacts, "remove_table", lambda *_: (analyst.folder / "absent").unlink())
        deleting.delete(who, run_id)
    again = secret_run(analyst)
    assert deleting.delete(who, run_id).cleared
    assert verify(who, again).ok
    deleting.delete(who, again)
    assert stored(who) == set()


def test_deleting_reads_no_table_that_grows_with_the_history(analyst):
    who, run_id, asked = analyst.who, secret_run(analyst), []
    if who.store.shared:
        return
    with who.store.reading() as session:
        engine = session.get_bind()

    @event.listens_for(engine, "before_cursor_execute")
    def note(connection, cursor, query, values, context, many):
        asked.append((query, values[0] if many else values))

    deleting.delete(who, run_id)
    with closing(sqlite3.connect(who.store.home / "planexec.db")) as database:
        plans = [database.execute(f"EXPLAIN QUERY PLAN {q}", v).fetchall() for q, v in asked]
    scanned = {row[-1].split()[1] for plan in plans for row in plan if row[-1].startswith("SCAN")}
    assert len(asked) > 20 and scanned <= {"holds", "CONSTANT"}


def test_a_large_database_is_rebuilt_after_a_deletion_has_returned(analyst, monkeypatch):
    who, run_id = analyst.who, secret_run(analyst)
    if who.store.shared:
        return

    def free_pages():
        with closing(sqlite3.connect(who.store.home / "planexec.db")) as database:
            return database.execute("PRAGMA freelist_count").fetchone()[0]

    monkeypatch.setattr(erasing, "QUICK_REBUILD_BYTES", 0)
    analyst.edit(analyst.plan.replace(goal="Long enough to fill pages. " * 500))
    assert deleting.delete(who, run_id).cleared and free_pages()
    finish_deletions(who.store)
    assert not free_pages() and not list(who.store.home.glob("*-rebuild"))


def test_the_command_leaves_no_rebuilding_to_a_server_that_may_never_run(analyst, cli, monkeypatch):
    cli.set(analyst.variables)
    monkeypatch.setattr(erasing, "QUICK_REBUILD_BYTES", 0)
    assert cli("delete", secret_run(analyst))[0] == 0
    assert not list(analyst.who.store.home.glob("*-rebuild"))


def test_a_running_run_is_stopped_before_it_is_deleted(analyst):
    endless = step("slow", "SELECT sum(hash(range)) AS n FROM range(100000000000)")
    analyst.start([endless])
    analyst.serve()
    analyst.answer("approve", wait=False)
    until(lambda: analyst.statuses == {"slow": "running"})
    assert deleting.delete(analyst.who, analyst.run).cleared
    assert runs.history(analyst.who) == []


def test_a_backup_of_a_busy_home_opens_and_its_runs_go_on(analyst, tmp_path, total, failing):
    who, home = analyst.who, analyst.who.store.home
    if who.store.shared:
        with pytest.raises(Refused, match="pg_dump"):
            back_up(who, tmp_path / "backup")
        return
    who.workspace.settings.save({"OPENAI_API_KEY": "sk-private", "BUDGET_TOKENS": "5000"})
    (home / "models").mkdir()
    analyst.execute([failing])
    waiting = analyst.run
    chain = [step(f"s{n}", "SELECT net + 1 AS net FROM " + need, [need]) for n, need in
             enumerate(["total", "s0", "s1", "s2", "s3"])]  # fmt: skip
    analyst.start([total, *chain])
    busy = threading.Thread(target=analyst.answer, args=("approve",))
    busy.start()
    copies = []
    for started in (2, 4):
        until(lambda started=started: len(analyst.executions) >= started)
        copies.append(back_up(who, tmp_path / f"backup-{started}").path)
    busy.join()

    for copy in copies:
        assert not {"models", "scratch", "locks"} & {path.name for path in copy.iterdir()}
        with closing(Analyst(tmp_path, environment(copy))) as restored:
            assert restored.who.workspace.settings.saved == {"BUDGET_TOKENS": "5000"}
            restored.run = analyst.run
            assert restored.settle() == "done" and restored.value("s4") == 245
            assert verify(restored.who, analyst.run).ok
            restored.run = waiting
            assert restored.answer("accept", "It will do") == "done"
    for to, why in ((copies[0], "exists already"), (home / "inner", "inside the data folder")):
        with pytest.raises(Refused, match=why):
            back_up(who, to)
    with_keys = back_up(who, tmp_path / "all", with_keys=True).path
    assert "sk-private" in (with_keys / "settings.env").read_text()


def test_the_commands_filter_look_back_and_delete(analyst, cli, total, failing):
    cli.set(analyst.variables)
    analyst.execute([total], goal="Something else")
    analyst.execute([failing], goal="华东销售额")
    at_the_gate, run_id = analyst.view.run.events, analyst.run
    analyst.answer("accept", "It will do")
    (listed,) = cli.json("list", "销售", "--overridden", "--since", "2020-01-01")[1]
    assert (listed["run"], listed["status"]) == (run_id, "done")
    then = cli.json("show", run_id, "--at", at_the_gate)[1]
    assert (then["status"], then["report"]) == ("waiting", None)
    record = cli("show", run_id, "--record", "--full")[1]
    assert "overrode a check on “Net total”" in record and total["code"] in record
    assert cli.json("delete", run_id)[1]["status"] == "deleted"
    status, _, message = cli("show", run_id)
    assert status == 2 and "deleted this run" in message


def test_neither_a_recipe_nor_its_runs_keep_a_deleted_runs_file(analyst):
    who, first = analyst.who, secret_run(analyst)
    its_own = stored(who)
    recipes.save(who, "Monthly", text := recipes.recipe_text(who, first))
    (analyst.folder / "next.csv").write_text("name,amount\nnext,3\nlast,4\n")
    new = {"people": recipes.files_at(who, analyst.folder, "next.csv")}
    plan = recipes.with_files(who, parse_plan(text), new)
    analyst.run = runs.start_plan(who, plan, runs.Options())
    analyst.settle()
    assert analyst.answer("approve") == "done"
    deleting.delete(who, first)
    assert not its_own & stored(who)
    assert verify(who, analyst.run).ok
