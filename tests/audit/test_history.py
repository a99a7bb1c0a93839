import csv
import io
import zipfile
from contextlib import closing
from datetime import date, datetime, timedelta
from random import Random

import pytest
from sqlalchemy import event

from planexec.errors import Refused
from planexec.runs import finding, overview
from planexec.runs.finding import Filter
from planexec.store import Ledger
from planexec.store.rows import Run
from tests.harness import ROOT, Analyst, environment

WORDS = ["Sales", "wholesale", "Q3", "2026Q3", "50%", "a_b", "Größe", "华东销售额", "销量", "售后"]
PARTS = [
    *WORDS,
    "sale",
    "SAL",
    "e",
    "%",
    "_",
    "销",
    "额",
    "销售",
    "东销售",
    "ｑ３",
    "华东销量",
    "zz",
]
FIRST_DAY = date(2026, 3, 1)


def found(who, **wanted):
    return [entry.id for entry in finding.search(who, Filter(**wanted))]


def add_run(who, run_id, task, day=0, owner="ann", status="done", file="a.csv", overridden=False):
    noon = datetime.fromisoformat(f"{FIRST_DAY + timedelta(day)} 12:00").timestamp()
    with who.store.writing() as session:
        session.add(Run(id=run_id, owner=owner, task=task, created_at=noon, status=status))
        session.flush()
        ledger = Ledger(session, run_id, owner)
        ledger.run.cancelled = status == "cancelled"
        ledger.record("run_started", inputs={"t": {"files": [[file, "0" * 64]]}})
        if overridden:
            ledger.record("check_overridden", by="cy")


def test_any_filter_finds_what_reading_every_run_would(analyst):
    random, who = Random(7), analyst.who
    stored = {
        f"{day:03}": {
            "task": " ".join(random.sample(WORDS, 3)),
            "day": day,
            "owner": random.choice(["kim", "李"]),
            "status": random.choice(["done", "done", "waiting", "cancelled"]),
            "file": random.choice(["north.csv", "北方.xlsx"]),
            "overridden": random.random() < 0.3,
        }
        for day in range(40)
    }
    for run_id, run in stored.items():
        add_run(who, run_id, **run)

    def sometimes(*options):
        return random.choice(options) if random.random() < 0.3 else ""

    for _ in range(80):
        parts = random.sample(PARTS, random.choice([0, 1, 1, 2]))
        status, person = sometimes("done", "cancelled"), sometimes("kim", "李", "cy")
        file, overridden = sometimes("ORTH", "北"), bool(sometimes(True))
        first, last = sometimes(5) or 0, sometimes(30) or 39
        expected = [
            run_id
            for run_id, run in reversed(stored.items())
            if all(
                part.casefold().replace("ｑ３", "q3") in f"{run['task']} {run['file']}".casefold()
                for part in parts
            )
            and status in ("", run["status"])
            and (person in ("", run["owner"]) or (person == "cy" and run["overridden"]))
            and file.lower() in run["file"]
            and run["overridden"] >= overridden
            and first <= run["day"] <= last
        ]
        days = FIRST_DAY + timedelta(first), FIRST_DAY + timedelta(last)
        wanted = Filter(" ".join(parts), status, person, *days, file, overridden)
        assert [e.id for e in finding.search(who, wanted)] == expected, wanted
        assert [e.id for e in finding.search(who, wanted, 4, 2)] == expected[2:6], wanted
    assert finding.people(who) == ["cy", "kim", "李"]


def test_a_run_is_found_by_its_present_goal_and_report_and_by_an_override(analyst, failing):
    who = analyst.who
    analyst.execute(
        [failing], goal="First thoughts", report="净销售额 amounted to {{ total.net }}."
    )
    assert found(who, text="thought", status="waiting") == [analyst.run]
    assert found(who, text="amounted") == found(who, overridden=True) == []
    analyst.answer("accept", "It will do")
    analyst.edit(analyst.plan.replace(goal="Second opinion"))
    assert found(who, text="OPINION 销售 240", file="sales", overridden=True) == [analyst.run]
    assert found(who, text=analyst.run[:6]) == [analyst.run]
    assert found(who, text="thought") == []


def test_runs_from_the_last_release_are_found(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/store/home-0001.zip") as archive:
        archive.extractall(tmp_path)
    with closing(Analyst(tmp_path, environment(tmp_path))) as analyst:
        (entry,) = finding.search(analyst.who, Filter("sales were", file=".csv"))
        assert entry.goal == "finished"
        assert len(found(analyst.who, text="fail", person=entry.owner)) == 1


def test_the_download_opens_in_excel_with_no_formula(analyst):
    tasks = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", '华东, "销售"\n=2']
    for day, task in enumerate(tasks):
        add_run(analyst.who, f"{day}e12", task, day, owner="=ann", file="@a.csv")
    content = finding.as_csv(analyst.who, Filter())
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))[::-1]
    assert [row["goal"] for row in rows] == [*(f"'{task}" for task in tasks[:-1]), tasks[-1]]
    assert {(row["owner"], row["files"]) for row in rows} == {("'=ann", "'@a.csv")}


@pytest.mark.parametrize(
    "wanted",
    [
        {"status": "finished"},
        {"text": "x" * 201},
        {"since": date(2026, 2, 1), "until": date(2026, 1, 1)},
        {"since": date(1, 1, 1)},
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(analyst, wanted):
    with pytest.raises(Refused):
        found(analyst.who, **wanted)


def test_a_search_does_no_more_work_in_a_longer_history(analyst):
    who, work = analyst.who, []
    if who.store.shared:
        return
    with who.store.reading() as session:
        engine = session.get_bind()

    @event.listens_for(engine, "checkout")
    def count_instructions(connection, *_):
        connection.set_progress_handler(lambda: work.append(1), 10)

    def costs():
        for wanted in (
            Filter(),
            Filter("sale"),
            Filter("rare"),
            Filter("zz"),
            Filter(person="ann"),
        ):
            work.clear()
            finding.search(who, wanted, 5)
            yield len(work)

    add_run(who, "rare", "A rare word")
    for day in range(1, 100):
        add_run(who, str(day), "Sales and wholesale", day)
        if day == 10:
            short = list(costs())
    assert all(long <= 1.2 * cost + 2 for cost, long in zip(short, costs(), strict=True))


def test_the_overview_adds_up_a_period(analyst, total, failing):
    add_run(analyst.who, "old", "Long ago")
    analyst.start([total])
    analyst.answer("reject")
    analyst.execute([failing])
    analyst.answer("accept", "It will do")
    analyst.edit(analyst.plan.replace(goal="Another goal"))
    waited = sum(
        closed.at - opened.at
        for opened, closed in zip(
            analyst.events("gate_opened"), analyst.events("gate_answered"), strict=True
        )
    )
    everything = overview.overview(analyst.who)
    assert {name: own.runs for name, own in everything.by_owner.items()} == {"analyst": 2, "ann": 1}
    today = overview.overview(analyst.who, date.today() - timedelta(1)).total
    assert today.statuses == {"done": 1, "cancelled": 1}
    assert (today.edits, today.edited, today.overrides, today.overridden) == (1, 1, 1, 1)
    assert today.waiting > waited / 2 > 0
    assert overview.merged([(5, 6), (1, 3), (2, 4), (2, 3)]) == [(1, 4), (5, 6)]
