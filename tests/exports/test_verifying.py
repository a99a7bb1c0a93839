import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.runs import forking
from planexec.runs.verifying import verify
from planexec.store.ledger import event_hash
from planexec.store.rows import Event
from tests.engine import random_runs
from tests.harness import Analyst, environment, step

SWAP = "UPDATE events SET number = -number WHERE number IN (5, 6);" + (
    "UPDATE events SET number = 11 + number WHERE number < 0"
)
RENUMBER = "UPDATE events SET number = 1 - number WHERE number > 5;" + (
    "UPDATE events SET number = -number WHERE number < 0"
)
TAMPERINGS = {
    "UPDATE events SET actor = 'eve' WHERE number IN (5, 9)": "Event 5 (",
    "UPDATE events SET at = at - 1 WHERE number = 1": "Event 1 (run started) was altered",
    "UPDATE events SET data = '{' WHERE number = 4": "can no longer be read",
    "DELETE FROM events WHERE number = 5": "Event 5 was removed",
    f"DELETE FROM events WHERE number = 5; {RENUMBER}": "Event 5 was removed",
    "DELETE FROM events WHERE number > 9": "Event 10 and any after it were removed",
    "DELETE FROM events": "Event 1 and any after it were removed",
    SWAP: "reordered: event 6 now stands in place 5",
    "UPDATE runs SET owner = 'eve'": "its owner",
    "UPDATE runs SET task = 'Another'": "its task",
    "UPDATE runs SET goal = 'Another'": "its goal",
    "UPDATE runs SET tokens = 1": "its tokens",
    "UPDATE runs SET depth = 'quick'": "its depth",
    "UPDATE runs SET created_at = created_at - 86400": "its time",
    "UPDATE runs SET status = 'cancelled'": "its status",
    "UPDATE runs SET status = 'failed', error = 'No data'": "its status",
    "UPDATE tracks SET skipped = ''": "its status",
    "UPDATE runs SET revision = 1": "its revision",
    "UPDATE revisions SET approved_by = 'eve'": "who approved it",
    "UPDATE revisions SET plan = replace(plan, '1.5', '2.5')": "Plan revision 1 was altered",
    "UPDATE gates SET closed_by = 'eve'": "who answered it",
    "UPDATE gates SET answer = replace(answer, 'Not needed', 'Fine')": "its answer",
    "UPDATE gates SET question = replace(question, 'Run this', 'Read this')": "its question",
    "UPDATE attempts SET code = 'SELECT 1' WHERE step = 'whole'": "“whole” was altered",
    "DELETE FROM attempts WHERE step = 'spare'": "“spare” was removed",
    "UPDATE results SET code = 'SELECT 1' WHERE step = 'totals'": "its code",
    "UPDATE results SET by_model = 0": "whether a model wrote it",
    "UPDATE results SET state = 'rejected' WHERE step = 'best'": "its state",
    "UPDATE results SET printed = 'All fine'": "no longer has the hash",
    "UPDATE results SET content = (SELECT max(content) FROM results)": "its table",
    "UPDATE verdicts SET passed = 1": "whether it passed",
    "UPDATE verdicts SET overridden_by = NULL": "override of the check “Over a million”",
    "DELETE FROM verdicts WHERE NOT passed": "was removed",
    "UPDATE tracks SET skipped = 'eve skipped it.' WHERE skipped != ''": "“spare” was altered",
    "UPDATE tracks SET draft = 'SELECT 1'": "its drafted code",
    "UPDATE tracks SET generation = 1": "how often it was run again",
    "UPDATE reports SET document = replace(document, '225.00', '925.00')": "report was altered",
    'UPDATE reports SET document = replace(document, \'"source":"unverified"\', '
    '\'"source":"match"\')': "report was altered",
    "UPDATE reports SET document = replace(document, '\"n\":3', '\"n\":30')": "report was altered",
    "UPDATE reports SET caveat = 'None'": "report was altered",
    "UPDATE sources SET profile = replace(profile, 'sales.csv', 'audited.csv')": "input file",
    "UPDATE usage SET tokens = 0": "cost of the model call",
}


def test_any_change_to_what_a_reader_is_told_is_caught_and_named(dana):
    with closing(sqlite3.connect(dana.who.store.home / "planexec.db")) as database:
        database.backup(pristine := sqlite3.connect(":memory:"))
        for statements, named in TAMPERINGS.items():
            database.executescript(statements)
            assert named in verify(dana.who, dana.run).problem, statements
            pristine.backup(database)
    assert verify(dana.who, dana.run).ok


def test_a_changed_or_missing_file_or_table_is_named(dana):
    artifacts, progress = dana.who.store.artifacts, dana.view.progress
    table = artifacts.table(progress.results["totals"].content)
    pq.write_table(pq.read_table(table), table, compression="none", row_group_size=1)
    assert verify(dana.who, dana.run).ok, "tables are compared by their values"
    pq.write_table(pq.read_table(table).set_column(1, "total", pa.array([1, 2, 3])), table)
    assert "step “totals”" in verify(dana.who, dana.run).problem
    table.write_bytes(b"no table")
    assert "step “totals”" in verify(dana.who, dana.run).problem
    file = artifacts.file(progress.sources["sales"].files[0][1])
    file.write_text("region\nNorth\n")
    assert verify(dana.who, dana.run).problem == "The input file sales.csv was altered."
    file.unlink()
    assert verify(dana.who, dana.run).problem == "The input file sales.csv was removed."


def test_an_exported_head_outlasts_later_work_but_not_a_cut_tail(analyst, export):
    analyst.execute([step("n", "SELECT count(*) FROM sales", ["sales"])])
    first = analyst.view.run.head
    assert first in export(analyst, "first.md").read_text()
    assert analyst.view.run.head == first
    with closing(sqlite3.connect(analyst.who.store.home / "planexec.db")) as database:
        database.backup(earlier := sqlite3.connect(":memory:"))
        analyst.do(runs.run_again, "n")
        analyst.edit(analyst.load([step("n", "SELECT 2")]))
        analyst.do(runs.undo, 2)
        later = analyst.view.run.head
        found = verify(analyst.who, analyst.run, first[:16].upper())
        assert found.ok and found.head == later and found.head_event < found.events
        earlier.backup(database)
    assert verify(analyst.who, analyst.run).ok, "nothing inside a rolled-back home shows it"
    assert "cut off" in verify(analyst.who, analyst.run, later).problem
    with pytest.raises(Refused, match="not a record's head"):
        verify(analyst.who, analyst.run, later[:8])


def test_a_rebuilt_chain_does_not_hold_the_exported_head(dana):
    head = dana.view.run.head
    with dana.who.store.write(dana.run) as ledger:
        ledger.run.head = ""
        for event in ledger.all(Event):
            event.at, event.previous = event.at + 1, ledger.run.head
            ledger.run.head = event.hash = event_hash(event)
    assert verify(dana.who, dana.run).ok
    assert "rewritten" in verify(dana.who, dana.run, head).problem


def test_a_fork_verifies_with_what_it_inherited(analyst):
    analyst.execute([step("n", "SELECT 1 AS n", checks=["SELECT false"])])
    analyst.answer("accept", "Known")
    analyst.run = forking.fork(analyst.who, analyst.run)
    analyst.settle()
    assert analyst.events("result_inherited") and verify(analyst.who, analyst.run).ok
    with closing(sqlite3.connect(analyst.who.store.home / "planexec.db")) as database:
        database.executescript(f"UPDATE verdicts SET reason = 'Fine' WHERE run = '{analyst.run}'")
    assert "override" in verify(analyst.who, analyst.run).problem


@pytest.mark.parametrize("script", [random_runs.scripted_model()], ids=[""])
def test_no_honest_history_is_taken_for_tampering(helped, script):
    chance = Random(3)
    helped.start(random_runs.random_steps(chance))
    for _ in range(15):
        head = helped.view.run.head
        random_runs.act_at_random(chance, helped)
        helped.settle()
        assert verify(helped.who, helped.run, head).problem == ""


def test_runs_of_the_first_release_verify_and_export(tmp_path, export):
    with zipfile.ZipFile(Path(__file__).parent.parent / "store" / "home-0001.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Analyst(tmp_path, environment(tmp_path))) as analyst:
        stored = {run.goal: run.id for run in runs.history(analyst.who)}
        assert all(verify(analyst.who, run).ok for run in stored.values())
        analyst.run = stored["finished"]
        assert "earlier version" in verify(analyst.who, analyst.run).notes[0]
        assert "Net sales were 240." in export(analyst, "old.html").read_text()
        with closing(sqlite3.connect(tmp_path / "planexec.db")) as database:
            database.executescript(
                'UPDATE reports SET document = replace(document, \'"text":"240"\', \'"text":"9"\')'
            )
        assert "report was altered" in verify(analyst.who, analyst.run).problem
