import json
import socket
import sys
import threading
from datetime import date
from pathlib import Path

import psutil
import pytest
import uvicorn
from hypothesis import given, settings
from hypothesis import strategies as st

from planexec.errors import Refused, Stopped
from planexec.settings import Settings
from planexec.sources.mcp_config import read_file
from planexec.sources.tool_results import as_table
from planexec.sources.tools import Identity, Tool, Toolbox, ToolError
from tests.web_server import WebServer

HERE = Path(__file__).parent
EXAMPLE = str(HERE.parent.parent / "examples" / "tools.py")
ME = Identity("analyst", "run-1", "step-1")
FUNCTIONS = """
import os, time
from datetime import date
from decimal import Decimal
from os.path import join
from pathlib import Path
from pydantic import BaseModel
from planexec.sources.tool import Identity, ToolError

class Line(BaseModel):
    fund: str
    units: int = 1

async def order(lines: list[Line] | None, day: date, who: Identity | None = None, json: str = "x"):
    print("ordering")
    return {"units": lines[0].units, "day": day, "by": who, "fee": Decimal("1.5")}

def variables(): return str(dict(os.environ))
def refuse(): raise ToolError("The market is closed.")
def crash(): os._exit(3)
def hang(note: str):
    Path(note).write_text(str(os.getpid()))
    time.sleep(60)
def frame():
    import pandas as pd
    days = pd.to_datetime(["2025-01-02", None])
    return pd.DataFrame({"k": ["a", "b"], "n": [1.5, None], "day": days}).set_index("k")
def untyped(x): pass
def smuggle(who: list[Identity]): pass
def _private(): pass
"""


def toolbox(home, **variables):
    return Toolbox(Settings(home, variables, {}))


def call(box, name, stop=None, **arguments):
    return box.call(name, arguments, ME, stop or threading.Event()).to_pylist()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("tools") / "desk.py"
    path.write_text(FUNCTIONS)
    return path


@pytest.fixture
def box(file):
    return toolbox(file.parent, PLANEXEC_TOOLS=str(file), TOOL_TOKEN="theirs", LLM_API_KEY="ours")


def test_with_nothing_set_there_are_no_tools(tmp_path):
    assert (toolbox(tmp_path).tools(), toolbox(tmp_path).problems()) == ({}, [])
    with pytest.raises(Refused, match="Settings page"):
        toolbox(tmp_path).check("order", {})


def test_a_file_offers_its_own_typed_public_functions(box):
    assert list(box.tools()) == ["order", "variables", "refuse", "crash", "hang", "frame"]
    assert all(tool.changes for tool in box.tools().values())
    assert [problem.split()[2] for problem in box.problems()] == ["untyped", "smuggle"]


def test_checked_arguments_show_every_default(box):
    checked = box.check("order", {"lines": [{"fund": "A"}], "day": date(2025, 1, 2)})
    assert checked == {"lines": [{"fund": "A", "units": 1}], "day": "2025-01-02", "json": "x"}
    assert box.check("order", checked) == checked


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"who": {"user": "boss"}}, "filled in from the run"),
        ({"colour": 1}, "no argument colour"),
        ({"day": "tomorrow"}, "argument day"),
        ({"lines": [{}]}, "fund"),
        ({"json": float("nan")}, "infinite"),
    ],
)
def test_wrong_arguments_are_refused_before_anything_runs(box, wrong, said):
    arguments = {"lines": None, "day": "2025-01-02"} | wrong
    with pytest.raises(Refused, match=said):
        box.check("order", arguments)
    with pytest.raises(ToolError, match=said) as raised:
        call(box, "order", **arguments)
    assert not raised.value.started


def test_identity_comes_from_the_run(box):
    assert "who" not in json.dumps(box.tools()["order"].schema)
    assert call(box, "order", lines=[{"fund": "A"}], day="2025-01-02") == [
        {"units": 1, "day": date(2025, 1, 2), "fee": 1.5}
        | {"by_user": "analyst", "by_run": "run-1", "by_step": "step-1"}
    ]


def test_a_function_gets_its_own_settings_and_none_of_our_keys(box, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours")
    seen = call(box, "variables")[0]["value"]
    assert "theirs" in seen and "'ours'" not in seen


@pytest.mark.parametrize(("name", "said"), [("refuse", "market is closed"), ("crash", "ended")])
def test_a_failing_function_gives_a_readable_error(box, name, said):
    with pytest.raises(ToolError, match=said) as raised:
        call(box, name)
    assert raised.value.started


def test_a_data_frame_keeps_its_labels_dates_and_gaps(box):
    assert call(box, "frame") == [
        {"k": "a", "n": 1.5, "day": date(2025, 1, 2)},
        {"k": "b", "n": None, "day": None},
    ]


def test_a_stopped_function_is_really_ended(box, tmp_path):
    note = tmp_path / "pid"

    class OnceRunning:
        def is_set(self):
            return note.exists() and note.read_text()

    with pytest.raises(Stopped):
        call(box, "hang", OnceRunning(), note=str(note))
    assert not psutil.pid_exists(int(note.read_text()))


def test_a_function_has_a_time_limit(file, tmp_path):
    limits = {"PLANEXEC_TOOL_TIMEOUT": "0.2", "TOOL_TOKEN": "theirs"}
    with pytest.raises(ToolError, match="may have acted already"):
        call(toolbox(tmp_path, PLANEXEC_TOOLS=str(file), **limits), "hang", note=f"{tmp_path}/pid")


def test_a_file_is_loaded_once_until_it_changes_and_a_broken_one_hides_no_other(tmp_path):
    path, loads = tmp_path / "mine.py", tmp_path / "loads"
    path.write_text(f"print('x', file=open({str(loads)!r}, 'a'))\nraise SystemExit('No licence')")
    variables = {"PLANEXEC_TOOLS": f"{path}, {EXAMPLE}", "PLANEXEC_MCP": f"{tmp_path}/none"}
    assert len(toolbox(tmp_path, **variables).tools()) == 2
    servers, broken = toolbox(tmp_path, **variables).problems()
    assert "cannot be opened" in servers and "No licence" in broken
    assert loads.read_text() == "x\n"
    path.write_text("def add_reminder(): pass")
    assert "has one of that name" in toolbox(tmp_path, **variables).problems()[1]


def test_the_example_tools_do_what_they_say(tmp_path):
    box = toolbox(tmp_path, PLANEXEC_TOOLS=EXAMPLE, TOOL_REMINDERS=f"{tmp_path}/notes")
    assert [tool.changes for tool in box.tools().values()] == [False, True]
    rows = call(box, "loan_schedule", principal=1000, yearly_rate=0.12)
    assert (len(rows), rows[0]["repaid"], rows[-1]["balance"]) == (12, 78.85, 0)
    call(box, "add_reminder", text="复核", due="2025-06-30")
    assert json.loads((tmp_path / "notes").read_text("utf-8"))["user"] == "analyst"


def test_a_schema_cannot_have_an_address_fetched():
    from planexec.sources.tool_arguments import complete

    with WebServer() as web, pytest.raises(Refused, match="cannot be read"):
        complete(Tool("t", "", {"properties": {"a": {"$ref": web.url}}}, True), {"a": 1})
    assert web.visits == []


CELLS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.dates().map(str)
JSON = st.recursive(
    CELLS, lambda part: st.lists(part) | st.dictionaries(st.text(), part), max_leaves=8
)


@given(JSON)
@settings(derandomize=True, max_examples=60, deadline=None, database=None)
def test_any_json_is_a_table_with_a_row_for_each_item(value):
    assert as_table("t", value).num_rows == (len(value) if isinstance(value, list) else 1)


def test_no_value_is_lost_or_rounded_on_the_way_to_a_table():
    rows = [{"id": 2**70 + 1, "a": {"b": 1}, "a_b": 2}, {"late": "007"}]
    assert as_table("t", rows).to_pydict() == {
        "id": [str(2**70 + 1), None],
        "a": ['{"b": 1}', None],
        "a_b": [2, None],
        "late": [None, "007"],
    }


def with_servers(home, variables=None, **servers):
    (home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return toolbox(home, **variables or {})


def test_a_server_program_gets_the_identity_and_none_of_our_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours")
    desk = {"command": sys.executable, "args": [str(HERE / "mcp_desk.py")]}
    desk |= {"env": {"TOKEN": "${TOOL_TOKEN}"}, "identity": {"account": "user"}}
    box = with_servers(tmp_path, {"TOOL_TOKEN": 'the"irs'}, desk=desk)
    assert "account" not in json.dumps(box.tools()["desk.order"].schema)
    with pytest.raises(Refused, match="filled in from the run"):
        box.check("desk.order", {"fund": "A", "account": "boss"})
    (row,) = call(box, "desk.order", fund="A")
    assert (row["account"], row["meta_run"]) == ("analyst", "run-1")
    assert 'the"irs' in row["variables"] and "'ours'" not in row["variables"]


@pytest.fixture(scope="module")
def desk_url():
    from tests.sources.mcp_desk import desk

    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(desk.streamable_http_app(), log_config=None)
        config.timeout_graceful_shutdown = 1
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()


def test_only_the_admin_can_mark_a_servers_tool_as_reading(tmp_path, desk_url):
    box = with_servers(tmp_path, desk={"url": desk_url, "readOnly": ["prices", "price"]})
    assert [name for name, tool in box.tools().items() if not tool.changes] == ["desk.prices"]
    assert "no tool called price," in box.problems()[0]
    assert call(box, "desk.prices") == [
        {"fund": "债券", "price": 1.5, "currency": "CNY"},
        {"fund": "B", "price": 2, "currency": None},
    ]
    with pytest.raises(ToolError, match="market is closed"):
        call(box, "desk.refuse")


def test_a_server_has_a_time_limit(tmp_path, desk_url):
    box = with_servers(tmp_path, {"PLANEXEC_TOOL_TIMEOUT": "0.3"}, desk={"url": desk_url})
    with pytest.raises(ToolError, match="did not answer"):
        call(box, "desk.wait")


def test_each_server_that_cannot_be_used_says_why_and_shows_no_secret(tmp_path, desk_url):
    secret = "s3cret-token"
    dies = ["-c", "import os; exit('Bad token ' + os.environ['T'])"]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        box = with_servers(
            tmp_path,
            {"OPENAI_API_KEY": secret},
            greedy={"url": desk_url, "headers": {"Key": "${OPENAI_API_KEY}"}},
            sloppy={"url": desk_url, "readOnly": "prices"},
            absent={"command": str(tmp_path / "absent")},
            dies={"command": sys.executable, "args": dies, "env": {"T": secret}},
            down={"url": f"http://127.0.0.1:{closed.getsockname()[1]}/?key={secret}"},
            desk={"url": desk_url},
        )
        problems = box.problems()
    reasons = ["TOOL_", "readOnly", "could not be started", "Bad token", "could not be reached"]
    for problem, reason in zip(problems, reasons, strict=True):
        assert reason in problem and secret not in problem
    assert "desk.prices" in box.tools()


def test_servers_saved_with_the_shared_settings_are_known_without_a_file(tmp_path):
    saved = {"PLANEXEC_MCP_SERVERS": json.dumps({"mcpServers": {"desk": {"command": "desk"}}})}
    assert list(read_file(Settings(tmp_path, {}, saved))) == ["desk"]
    assert read_file(Settings(tmp_path, {"PLANEXEC_MCP": "off"}, saved)) == {}
