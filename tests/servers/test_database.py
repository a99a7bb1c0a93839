import logging
import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from sqlalchemy import func, select

from planexec import runs
from planexec.errors import Refused, StorageError
from planexec.plan.hashing import canonical
from planexec.settings import Settings
from planexec.store import Ledger, first_break, open_store
from planexec.store.rows import Event, Note, Run
from tests.harness import Analyst, drafted, environment, process_environment, sql
from tests.servers.postgres import free_port

PIECES = [
    "\0",
    "\\u0000",
    "\\",
    "\uffff",
    "0000",
    "NaN",
    "-Infinity",
    '"',
    "北",
    "😀",
    "%s",
    "0e999",
]
NUMBERS = [math.nan, math.inf, -math.inf, -0.0, 0.0, 5e-324, 1e308, 0.1 + 0.2, 10**30, 1.0]


@pytest.fixture
def backend():
    return "postgresql"


@pytest.fixture
def store(analyst):
    with analyst.who.store.writing() as session:
        session.add_all(Run(id=name, owner="ann", task="", status="waiting") for name in "rs")
    return analyst.who.store


def jobs(postgres, variables):
    return postgres.sql("SELECT lock FROM procrastinate_jobs", variables)


def test_awkward_text_and_numbers_come_back_exactly_so_the_chain_holds(store):
    random = Random(0)

    def text():
        return "".join(random.choices(PIECES, k=random.randint(1, 6)))

    given = [
        (text(), {"text": text(), "more": {text(): random.choices(NUMBERS, k=3)}})
        for _ in range(200)
    ]
    with store.write("r") as ledger:
        for actor, data in given:
            ledger.record("noted", by=actor, **data)
        ledger.run.task, ledger.run.notes = "half \ud83d a pair", ["\udc00"]
    with store.read("r") as ledger:
        events = ledger.all(Event)
        assert canonical([(event.actor, event.data) for event in events]) == canonical(given)
        assert first_break(ledger.run, events) is None
        assert (ledger.run.task, ledger.run.notes) == ("half \ud83d a pair", ["\udc00"])
        inside = select(func.count(Event.data["text"].as_string()))
        assert ledger.session.scalar(inside) == len(given)


def test_a_model_reply_with_unstorable_characters_is_recorded_and_its_run_ends(helped, script):
    script.replies["code"] = [
        sql("SELECT '\0\ud800' AS v FROM"),
        sql("SELECT 'a' || chr(0) AS v FROM sales"),
    ]
    assert helped.execute([drafted("odd", "Give a letter")]) == "done"
    assert helped.rows("odd")[0] == {"v": "a\0"}
    assert runs.record(helped.who, helped.run)[1] is None


def test_writers_of_one_run_take_turns_and_shared_rows_are_added_once(store):
    def write(number):
        with store.write("r") as ledger:
            ledger.record("noted")
        with store.writing() as session:
            session.merge(Note(id=str(number // 6), owner="ann", text=""))
            Ledger(session, "r").record("noted")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write, range(30)))
    with store.read("r") as ledger:
        assert (ledger.run.events, first_break(ledger.run, ledger.all(Event))) == (60, None)


def test_a_view_stands_still_and_other_runs_are_written_meanwhile(store):
    with store.read("r") as view:
        with store.write("r") as first, store.write("s") as second:
            first.record("noted")
            second.record("noted")
        assert view.all(Event) == []


def test_a_wake_and_its_job_are_stored_together_or_not_at_all(store, postgres, database_settings):
    with pytest.raises(Refused), store.write("r") as ledger:
        ledger.run.status = "running"
        ledger.session.flush()
        raise Refused
    assert jobs(postgres, database_settings) == []
    with store.write("r") as ledger:
        ledger.run.status = "running"
    assert jobs(postgres, database_settings) == [("r",)]


def test_machines_that_start_together_set_up_an_empty_database_once(postgres, tmp_path):
    variables = postgres.database(template=None) | {"PLANEXEC_ARTIFACTS": str(tmp_path)}

    def start(name):
        with closing(open_store(Settings(tmp_path / name, variables, {}))) as store:
            store.saved.save({name: "set"})

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(start, "abc"))
    with closing(open_store(Settings(tmp_path, variables, {}))) as store:
        assert store.saved.read() == dict.fromkeys("abc", "set")


def test_saved_settings_reach_other_machines_and_the_database_holds_no_key(
    analyst, postgres, database_settings, tmp_path
):
    analyst.who.workspace.settings.save({"OPENAI_API_KEY": "sk-saved-key", "LLM_MODEL": "m"})
    analyst.who.workspace.settings.save({"LLM_MODEL": ""})
    other = environment(tmp_path / "other", **database_settings)
    with pytest.raises(Refused, match="same shared folder"):
        Analyst(tmp_path, other)
    with closing(Analyst(tmp_path, other | {"PLANEXEC_ARTIFACTS": str(tmp_path / "home")})) as bo:
        assert bo.who.workspace.settings.saved == {"OPENAI_API_KEY": "sk-saved-key"}
    assert "sk-saved-key" not in str(postgres.sql("TABLE saved_settings", database_settings))


def test_the_log_names_the_run_and_no_secret(helped, postgres):
    helped.who.workspace.settings.save({"TAVILY_API_KEY": "tvly-saved"})
    secrets = (
        postgres.password,
        "sk-test-key",
        helped.who.workspace.settings.get("TAVILY_API_KEY"),
    )
    error = ValueError(*secrets)
    logging.getLogger("planexec.test").error("%s", error, exc_info=error, extra={"run": "r1"})
    logged = (helped.who.store.home / "planexec.log").read_text()
    assert '"run": "r1"' in logged and "ValueError" in logged
    assert not [secret for secret in secrets if secret in logged]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://team:hunter2@127.0.0.1:{port}/db0",
        "postgresql://team@127.0.0.1:{port}/db0?password=hunter2",
        "postgresql://team:hunter2@127.0.0.1:{closed}/db0",
        "postgresql://team:x@hunter2@127.0.0.1:{port}/db0",
        "postgresql://team:hunter2/x@127.0.0.1:{port}/db0",
        "postgresql://team:hunter2%zz@127.0.0.1:{port}/db0",
        "mysql://team:hunter2@127.0.0.1:{port}/db0",
    ],
)
def test_a_bad_address_is_explained_without_its_password(postgres, tmp_path, url):
    url = url.format(port=postgres.port, closed=free_port())
    with pytest.raises((Refused, StorageError), match="PLANEXEC_DATABASE_URL") as caught:
        open_store(Settings(tmp_path, {"PLANEXEC_DATABASE_URL": url}, {}))
    assert "hunter2" not in str(caught.value)
    assert caught.value.__cause__ is None


def test_a_laptop_needs_no_team_library_and_is_told_when_a_setting_does(tmp_path):
    program = """
import os, sys
sys.modules.update(dict.fromkeys(["psycopg", "procrastinate", "s3fs", "fsspec", "cryptography"]))
from planexec import cli, runs
from planexec.settings import Settings
runs.Workspace(Settings.load()).close()
os.environ["PLANEXEC_DATABASE_URL"] = "postgresql://127.0.0.1:1/none"
cli.main()
"""
    variables = process_environment(environment(tmp_path))
    command = [sys.executable, "-c", program, "list"]
    ended = subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, "pip install '.[team]'" in ended.stderr) == (2, True), ended.stderr


def test_a_new_database_makes_its_folder_and_a_used_one_never_does(postgres, tmp_path):
    def start(folder):
        named = database | {"PLANEXEC_ARTIFACTS": str(tmp_path / folder)}
        open_store(Settings(tmp_path / "home", named, {})).close()

    database = postgres.database()
    with pytest.raises(Refused, match="no folder"):
        start("unmounted/files")
    start("files")
    with pytest.raises(Refused, match="same shared folder"):
        start("other")
    assert (tmp_path / "files" / "keys").is_dir() and not (tmp_path / "other").exists()
