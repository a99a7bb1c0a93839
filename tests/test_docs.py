"""The docs against the product. tests/reader.py says which examples run, and which cannot."""

import json
import re
import shlex
import shutil

import click
import pytest

from examples.sample_web import SampleWeb
from planexec import cli, sandbox
from planexec.language import catalog
from planexec.llm import endpoints, presets
from planexec.plan.references import Malformed, split_template
from planexec.runs import people
from planexec.settings import DATABASE_URL, Settings
from tests.harness import ROOT, Analyst, environment
from tests.model_server import ModelServer
from tests.reader import Reader, command_in, look_for, read, scripted_model, source
from tests.teams.team import claims

PAGES = [
    "README.md",
    "examples/README.md",
    *sorted(f"docs/{p.name}" for p in ROOT.glob("docs/*.md")),
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
every_page = pytest.mark.parametrize("page", PAGES)


def prose(page):
    return " ".join(BLOCK.sub("", read(page)).split())


def quoted(page):
    return re.findall(r"`([^`]+)`", prose(page))


def all_commands(group=cli.planexec):
    yield group
    for command in getattr(group, "commands", {}).values():
        yield from all_commands(command)


def options_of(*commands):
    return {"--help"} | {o for c in commands for p in c.params for o in p.opts + p.secondary_opts}


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    """One sandbox outlasts the commands, since starting it takes longer than any of them."""
    box = sandbox.Sandbox(
        folder := tmp_path_factory.mktemp("sandbox"),
        sandbox.Limits.from_settings(Settings(folder, {}, {})),
    )
    with (
        ModelServer(scripted_model()) as model,
        SampleWeb() as web,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(sandbox, "Sandbox", lambda *_: box)
        patch.setattr(box, "close", lambda: None)
        yield lambda home: environment(home, model.url, **web.variables)
    box.close()


@pytest.fixture(scope="module")
def used_home(tmp_path_factory, services):
    """With one finished run, and two people who have signed in."""
    folder = tmp_path_factory.mktemp("docs")
    host = Analyst(folder, services(folder / "home"))
    for name in ("ann", "bob"):
        people.signed_in(host.who.workspace, claims(name))
    host.close()
    with pytest.MonkeyPatch.context() as patch:
        first = Reader(folder, host.variables, patch)
        first.planexec("run", "Which region sold most?", "-f", "examples/orders.csv", "--yes")
    return folder / "home", first.ids["RUN"]


@pytest.fixture
def reader(tmp_path, monkeypatch, services, used_home):
    home, run = used_home
    return Reader(tmp_path, services(shutil.copytree(home, tmp_path / "home")), monkeypatch, run)


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(read(page))])
def test_the_examples_on_a_page_work_as_written(page, reader, request):
    for language, text in BLOCK.findall(read(page)):
        assert language in ("sh", "yaml", "python", "dotenv", "json", "text"), text
        getattr(reader, language)(text)
        if language == "dotenv" and DATABASE_URL in text:
            reader.use(request.getfixturevalue("postgres").database())
            reader.use({"PLANEXEC_ARTIFACTS": str(reader.folder / "artifacts")})
    assert not reader.unused


def test_the_readmes_first_command_needs_no_model(reader, monkeypatch):
    for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "LLM_MODEL"):
        monkeypatch.delenv(name)
    first = re.search(r"^planexec (.*)", read("README.md"), re.M)[1]
    assert "**East** sold most" in reader.planexec(*shlex.split(first, comments=True))


@every_page
def test_the_commands_options_and_modules_in_sentences_exist(page):
    benchmarks = "".join(path.read_text("utf-8") for path in ROOT.glob("bench/*.py"))
    for text in quoted(page):
        words, options = text.split(), set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))
        if words[0] == "planexec":
            command, left = command_in(words[1:])
            assert options <= options_of(command, cli.planexec), text
            if isinstance(command, click.Group) and left:
                assert not re.fullmatch(r"[a-z][\w-]*", left[0]), text
        elif words[0].startswith("--"):
            unknown = options - options_of(*all_commands())
            assert all(f'"{option}"' in benchmarks for option in unknown), text
        elif text.startswith("{{"):
            assert not any(isinstance(part, Malformed) for part in split_template(text)), text
        elif re.fullmatch(r"[\w/]+/\w+\.py", text):
            assert (ROOT / text).exists() or (ROOT / "planexec" / text).exists(), text
        else:
            look_for(words)


def test_every_command_and_json_field_is_on_the_command_line_page(reader):
    waiting = json.loads(reader.planexec("run", "--example", "growth", "--json", status=3))
    listed = json.loads(reader.planexec("list", "--json"))
    fields = [*waiting, *waiting["gates"][0], *waiting["steps"][0], *waiting["usage"], *listed[0]]
    named = {word for text in quoted("docs/command-line.md") for word in text.split()}
    assert {*cli.planexec.commands, *fields} - named == set()


def test_the_docs_and_the_code_name_the_same_settings():
    name = r"\b[A-Z]{2,}(?:_[A-Z]+)+\b"
    documented = {found for page in PAGES for found in re.findall(name, read(page))}
    parts = ("MODEL", "BASE_URL", "API_KEY")
    known = {endpoints.variable(slot, part) for slot in endpoints.SLOTS for part in parts}
    known |= {f"{preset.variable}_{part}" for preset in presets.PRESETS for part in parts[1:]}
    known |= (in_code := set(re.findall(f"[\"']({name})[\"']", source())))
    # These are read by other programs and libraries, or are SQL.
    not_ours = r"TOOL_\w+|\w+_PROXY|OLLAMA_CONTEXT_LENGTH|LANGSMITH_TRACING|TRY_CAST"
    assert {n for n in documented - known if not re.fullmatch(not_ours, n)} == set()
    ours = {n for n in in_code if re.match("(PLANEXEC|LLM|BUDGET|STEPS?|TAVILY)_", n)}
    # Only the Settings page writes this one.
    assert ours - documented == {"PLANEXEC_MCP_SERVERS"}


@pytest.mark.parametrize("page", [page for page in PAGES if not re.search("archit|measure", page)])
def test_a_name_in_bold_is_one_that_the_pages_show(page):
    labels = {*catalog("zh-CN", "pages"), *catalog("zh-CN", "messages")}
    shown = labels | {label.partition(":")[0] for label in labels}
    bold = re.findall(r"\*\*(.+?)\*\*", prose(page))
    assert [name for name in bold if name not in shown and name[-1] not in ".:"] == []


@every_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page)):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(target)), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in read("README.md")] == []
