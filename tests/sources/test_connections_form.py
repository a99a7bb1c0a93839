import json
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from planexec import runs
from planexec.errors import Refused
from planexec.runs import connections
from planexec.runs.workspace import Workspace
from planexec.settings import Settings
from planexec.sources import mcp_config
from planexec.sources.web import tavily_account
from planexec.ui import session

SECRET = "only-for-this-test"
EXAMPLE = str(Path(__file__).parents[2] / "examples" / "tools.py")


def page():
    from planexec.ui.connections import show_connections

    show_connections()


@pytest.fixture
def outside():
    return {}


@pytest.fixture
def who(tmp_path, outside, monkeypatch):
    workspace = Workspace(Settings(tmp_path, outside, {}))
    monkeypatch.setattr(session, "workspace", lambda: workspace)
    yield runs.local_person(workspace)
    workspace.close()


def open_form():
    return AppTest.from_function(page, default_timeout=60).run()


def named(widgets, words):
    return next(widget for widget in widgets if words in widget.label)


def shows_secret(app):
    return any(SECRET in box.value + str(box.proto) for box in (*app.text_input, *app.text_area))


def test_a_saved_key_is_used_and_never_shown(who):
    app = open_form()
    named(app.text_input, "key").set_value(SECRET)
    named(app.text_input, "hosts").set_value("wiki")
    named(app.button, "Save search").click().run()
    assert "host with a port" in app.error[0].value and not who.workspace.settings.saved
    named(app.text_input, "hosts").set_value("wiki:443")
    named(app.button, "Save search").click().run()
    assert tavily_account(who.workspace.settings)[1] == SECRET
    assert [notice.value for notice in app.success] == ["Saved."]
    assert "Tavily" in app.markdown[0].value and not shows_secret(app)
    named(app.button, "Forget").click().run()
    assert "DuckDuckGo" in app.markdown[0].value


def test_saved_files_list_their_tools_and_what_could_not_be_loaded(who):
    app = open_form()
    named(app.text_area, "Python files").set_value(f"{EXAMPLE}\nnowhere.py")
    named(app.button, "Save the files").click().run()
    listed = [line.value for line in app.markdown if "badge" in line.value]
    assert ["needs approval" in line for line in listed] == [False, True]
    assert "no Python file" in app.warning[0].value


def test_a_pasted_server_is_kept_private_and_can_be_marked_and_removed(who, tmp_path):
    server = {"command": str(tmp_path / "absent"), "env": {"TOKEN": SECRET}}
    app = open_form()
    named(app.text_area, "paste").set_value(json.dumps({"mcpServers": {"crm": server}}))
    named(app.button, "Add the server").click().run()
    assert "could not be started" in app.warning[0].value and not shows_secret(app)
    assert (tmp_path / "mcp.json").stat().st_mode & 0o077 == 0
    connections.mark_read_only(who, "crm", ["crm.find"])
    assert mcp_config.servers(who.workspace.settings)[0][0].read_only == ("find",)
    named(app.button, "Remove").click().run()
    assert connections.current(who).servers == []


def test_the_environment_outranks_the_page(who, outside):
    outside |= dict.fromkeys(["PLANEXEC_SEARCH", "PLANEXEC_TOOLS", "PLANEXEC_MCP"], "off")
    app = open_form()
    assert app.selectbox[0].disabled and [box.disabled for box in app.text_area] == [True]
    with pytest.raises(Refused, match="environment"):
        connections.add_servers(who, '{"mcpServers": {"crm": {"command": "crm"}}}')
    with pytest.raises(Refused, match="environment"):
        connections.save_tool_files(who, EXAMPLE)
