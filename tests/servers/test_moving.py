import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select

from planexec import runs
from planexec.errors import Refused
from planexec.runs.moving import move_home
from planexec.store.erasing import erase_run, finish_deletions
from planexec.store.ledger import Ledger
from planexec.store.rows import Note, Row
from tests.harness import Analyst, environment, step

TOTAL = step("total", "SELECT sum(net_sales) AS v FROM sales", ["sales"])
ANSWERS = {"finished": None, "at the plan gate": "approve", "at a failed check": "accept"}


@pytest.fixture
def backend():
    return "postgresql"


@pytest.fixture
def laptop(tmp_path):
    with closing(Analyst(tmp_path, environment(tmp_path / "laptop"), "ann")) as made:
        yield made


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def sizes(store):
    with store.reading() as session:
        count = select(func.count())
        return {
            name: session.scalar(count.select_from(t)) for name, t in Row.metadata.tables.items()
        }


def test_a_released_home_moves_whole_is_untouched_and_its_gates_can_be_answered(
    analyst, planexec, tmp_path
):
    with zipfile.ZipFile(Path(__file__).parents[1] / "store" / "home-0001.zip") as archive:
        archive.extractall(home := tmp_path / "laptop")
    before = contents(home)
    status, outcome = planexec.json("move", home, "--owner", "ann@example.com")
    assert (status, len(outcome["moved"]), outcome["altered"]) == (0, 3, [])
    assert contents(home) == before

    for run in runs.history(analyst.who):
        analyst.run = run.id
        assert run.owner == analyst.events("run_moved")[0].data["owner"] == "ann@example.com"
        if answer := ANSWERS[run.goal]:
            # Without its checkpoint, a wake would close the gate and ask again.
            gate = analyst.gate().id
            analyst.do(runs.resume)
            assert analyst.gate().id == gate
            analyst.answer(answer, "It will do")
        assert analyst.report.text.startswith("Net sales were 240.")
        assert set(analyst.executions.values()) == {1}
        assert runs.record(analyst.who, run.id)[1] is None


def test_moving_again_adds_only_what_is_new_and_brings_back_nothing_deleted(analyst, laptop):
    home, server = laptop.who.store.home, analyst.who.store
    with laptop.who.store.writing() as session:
        session.add(Note(id="n", owner="ann", text="Use net sales"))
    ids = {}
    for name in ("same", "changed", "deleted"):
        (laptop.folder / f"{name}.csv").write_text(f"net_sales,name\n1,{name}\n")
        laptop.start([TOTAL], inputs={"sales": f"{name}.csv"})
        ids[name] = laptop.run
    assert move_home(analyst.who, home).moved == list(ids.values())
    assert sizes(server) == sizes(laptop.who.store)

    with server.writing() as session:
        erase_run(Ledger(session, ids["deleted"]), "")
    finish_deletions(server)
    kept = sizes(server)
    laptop.run = ids["changed"]
    laptop.answer("approve", wait=False)
    again = move_home(analyst.who, home)
    found = again.there_already, again.changed_since, again.deleted_there
    assert (again.moved, again.files, found) == ([], 0, tuple([run] for run in ids.values()))
    assert sizes(server) == kept

    laptop.start([TOTAL])
    laptop.answer("approve", wait=False)
    (analyst.run,) = move_home(analyst.who, home).moved
    assert (analyst.settle(), analyst.value("total")) == ("done", 240)


def test_a_move_needs_a_server_and_a_home(analyst, laptop, tmp_path):
    with pytest.raises(Refused, match="PLANEXEC_DATABASE_URL"):
        move_home(laptop.who, tmp_path)
    with pytest.raises(Refused, match="holds no runs"):
        move_home(analyst.who, tmp_path)
