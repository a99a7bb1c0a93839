"""Follows a page of the docs from the top down, in a folder with `examples/` in it.

| Block | What is done with it |
|---|---|
| `sh` | Each `planexec` line runs, and must exit with 0, or with 3 if its comment says "waits" |
| `yaml` | A plan. It runs, unless its first line is `# NAME.yaml`: then a command must run it |
| `python` | Tools, saved under the `# NAME.py` of its first line. Each is loaded and called |
| `dotenv` | Read as planexec reads it, but not used, since it names real services |
| `json` | Its fields must be ones that planexec knows. MCP servers are read, but not started |
| `text` | Nothing |

`RUN` and `FORK` are the ids that `run` and `fork` last printed, `GATE` is the run's last gate, and
`HEAD` the last export's. Until a page starts a run, `RUN` is a finished one. A file that is named
but absent stands for the reader's own, and is made up. The model is scripted, the web is the sample
one, and a page that sets a database gets a PostgreSQL, all on loopback.

Only parsed: the web app and `planexec worker`, which do not end (tests/browser and tests/servers
start them), and commands inside sentences. Of `make`, `pip` and `python`, only the target, extra,
module and options are looked for. Other programs are left alone.
"""

import json
import os
import re
import shlex
import shutil
import sys
import threading
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from io import StringIO
from pathlib import Path

import docx
import pandas as pd
import pytest
import yaml
from dotenv import dotenv_values

from planexec import cli
from planexec.engine.budgets import starting_budget
from planexec.language import catalog
from planexec.llm import Client
from planexec.runs import sign_in
from planexec.settings import Settings
from planexec.sources.mcp_config import read_entries, read_server
from planexec.sources.tools import Identity, Toolbox
from tests.documents.making import pdf
from tests.examples.scripts import quoting
from tests.harness import ROOT, Script, drafted, process_environment, sql

SAMPLE_WEB = ["python", "examples/sample_web.py"]
ENDLESS = ("planexec", "worker")
HARMLESS_SETTING = re.compile(r"PLANEXEC_(HOME|TOOLS|AS|STRICT)|(TOOL|BUDGET|STEP)_\w+")
ARGUMENTS = {"string": "Example", "date": "2026-03-01", "number": 1, "integer": 1, "boolean": True}
OWN_TEXT = "A qualified investor has net assets of ten million. The rule holds for every fund."


def read(page):
    return (ROOT / page).read_text("utf-8")


@cache
def source():
    return "\n".join(path.read_text("utf-8") for path in ROOT.glob("planexec/**/*.py"))


def command_in(words):
    """The command that the words name, and the words that are left."""
    command, left = cli.planexec, list(words)
    while left[:1] == ["--as"] and left[2:]:
        del left[:2]
    while left and left[0] in getattr(command, "commands", ()):
        command = command.commands[left.pop(0)]
    return command, left


def look_for(words):
    """What a command of another program names in this project."""
    match words:
        case ["make", target, *_]:
            assert f"\n{target}:" in read("Makefile")
        case ["pip", "install", package] if package.startswith(".["):
            extras = tomllib.loads(read("pyproject.toml"))["project"]["optional-dependencies"]
            assert package[2:-1] in extras
        case ["python", "-m", module, *rest]:
            look_for(["python", f"{module.replace('.', '/')}.py", *rest])
        case ["python" | "pytest", file, *rest]:
            text = read(file)
            assert all(f'"{option}"' in text for option in re.findall(r"--[\w-]+", " ".join(rest)))


def scripted_model():
    """Counts the rows of the task's table, or looks the task up in the library."""

    def counting(prompt, name):
        return drafted(name, "Count the rows", re.findall(r"^Table (\w+)", prompt, re.M)[:1])

    def plan(prompt):
        task = re.findall(r"task: (.*)", prompt)[-1]
        if re.search(r"^Table ", prompt, re.M):
            return {"step": counting(prompt, "recount" if "follows up" in prompt else "counted")}
        if "library" in prompt:
            return {"step": drafted("found", task, ["library"], "lookup", queries=[task])}
        return {"playbook": "web_brief", "queries": ["container shipping"]}

    def code(prompt):
        table = re.search(r"^Table (\w+)", prompt, re.M)[1]
        return sql(f"SELECT count(*) AS row_count FROM {table}")

    script = Script(
        plan=plan,
        code=code,
        change=lambda prompt: {"reason": "As asked.", "add": [counting(prompt, "added")]},
        facts=quoting(" "),
        report=lambda prompt: "Here is what was found" + " [1]" * ("\n[1] " in prompt) + ".",
    )
    # The messages between the first and the last are worked examples, with tables of their own.
    return lambda body: script({"messages": [body["messages"][0], body["messages"][-1]]})


class Reader:
    def __init__(self, folder, variables, patch, run=None):
        self.folder, self.patch, self.ids, self.unused = folder, patch, {"RUN": run}, set()
        shutil.copytree(ROOT / "examples", folder / "examples")
        patch.chdir(folder)
        for name in os.environ.keys() - process_environment({}).keys():
            patch.delenv(name)
        self.use(variables)
        patch.setattr(sys, "stdin", StringIO())

    def use(self, variables):
        for name, value in variables.items():
            self.patch.setenv(name, value)

    def planexec(self, *words, status=0):
        self.patch.setattr(sys, "argv", ["planexec", *words])
        with (
            redirect_stdout(StringIO()) as out,
            redirect_stderr(StringIO()) as err,
            pytest.raises(SystemExit) as end,
        ):
            cli.main()
        said = err.getvalue() + out.getvalue()
        assert (end.value.code or 0) == status, f"planexec {shlex.join(words)}\n{said}"
        assert "[not available]" not in said and "[unverified]" not in said, said
        name = command_in(words)[0].name.upper()
        if name in ("RUN", "FORK") and (started := re.search(r"^Run (\w+)$", said, re.M)):
            self.ids[name] = started[1]
        if head := re.search(r"Head of the record: (\w+)", said):
            self.ids["HEAD"] = head[1]
        return out.getvalue()

    def sh(self, text):
        for line in text.splitlines():
            words = shlex.split(line.replace("~/", f"{self.folder}/"), comments=True)
            with self.patch.context() as patch:
                while words and (setting := re.fullmatch(r"([A-Z_]+)=(.*)", words[0])):
                    assert HARMLESS_SETTING.fullmatch(setting[1]), "Put it in a dotenv block."
                    patch.setenv(*setting.groups())
                    del words[0]
                words = ["planexec", *words[2:]] if words[:2] == SAMPLE_WEB else words
                if words[:1] == ["planexec"]:
                    self.command(words[1:], 3 if "waits" in line.partition(" # ")[2] else 0)
                else:
                    look_for(words)

    def command(self, words, status):
        command, left = command_in(words)
        if command.name in ENDLESS:
            assert not left or left[0].startswith("-"), f"There is no command {left[0]}."
            command.make_context(command.name, left)
            return
        if "GATE" in words:
            points = json.loads(self.planexec("fork", self.ids["RUN"], "--points", "--json"))
            self.ids["GATE"] = [point["gate"] for point in points if point["gate"]][-1]
        words, saved = (words[:-2], words[-1]) if ">" in words else (words, None)
        given = []
        for before, word in zip(["", *words], words, strict=False):
            if before != "--to" and command.name in ("run", "inspect", "add"):
                self.make_up(word.rpartition("=")[2])
            given += map(str, Path().glob(word)) if "*" in word else [self.ids.get(word, word)]
        self.unused -= set(words)
        out = self.planexec(*given, status=status)
        if saved:
            Path(saved).write_text(out, "utf-8")
        if command.name == "export":
            assert Path(words[words.index("--to") + 1]).stat().st_size

    def make_up(self, name):
        path = Path(name.replace("*", "first"))
        if path.suffix not in (".csv", ".xlsx", ".pdf", ".docx") or name.startswith("examples/"):
            return
        path.parent.mkdir(exist_ok=True)
        orders = pd.read_csv("examples/orders.csv").iloc[1:]
        if path.suffix == ".csv":
            orders.to_csv(path, index=False)
        elif path.suffix == ".xlsx":
            orders.to_excel(path, sheet_name="Q1", index=False)
        elif path.suffix == ".pdf":
            path.write_bytes(pdf([OWN_TEXT]))
        else:
            (document := docx.Document()).add_paragraph(OWN_TEXT)
            document.save(path)

    def save(self, text, unless_named):
        name = (re.match(r"# (\S+\.\w+)\n", text) or [None, unless_named])[1]
        Path(name).write_text(text, "utf-8")
        return name

    def yaml(self, text):
        fields = yaml.safe_load(text)
        if "steps" not in fields:
            assert fields.items() <= catalog("zh-CN", "messages").items(), "Show a whole plan."
            return
        for given in fields.get("inputs", {}).values():
            self.make_up(given["file"] if isinstance(given, dict) else given)
        if (name := self.save(text, "unnamed.yaml")) == "unnamed.yaml":
            run = json.loads(self.planexec("run", "--plan", name, "--yes", "--json"))
            assert all(step["row_count"] for step in run["steps"])
        else:
            self.unused.add(name)

    def python(self, text):
        tools = Toolbox(Settings(self.folder, {"PLANEXEC_TOOLS": self.save(text, "own.py")}, {}))
        assert tools.tools() and not tools.problems()
        for name, tool in tools.tools().items():
            fields = tool.schema["properties"].items()
            arguments = {
                key: ARGUMENTS[field.get("format", field["type"])] for key, field in fields
            }
            assert tools.call(name, arguments, Identity("ann", "run", "step"), threading.Event())

    def dotenv(self, text):
        settings = Settings(self.folder, dotenv_values(stream=StringIO(text)), {})
        assert len(settings.outside) == len(text.splitlines())
        assert bool(Client(settings).destinations()) == ("_API_KEY" in text)
        assert bool(sign_in.configured(settings)) == ("_OIDC_" in text)
        starting_budget(settings, {})

    def json(self, text):
        assert all(f'"{field}"' in source() for field in json.loads(text))
        if "mcpServers" in text:
            secrets = Settings(self.folder, dict.fromkeys(re.findall(r"TOOL_\w+", text), "x"), {})
            for name, entry in read_entries(text, "The example").items():
                read_server(name, entry, secrets)

    def text(self, _):
        pass
