import json
import os
import sys

import pytest

from planexec.cli import main
from tests.harness import environment, process_environment


class InProcess:
    """The real entry point without a new interpreter, which takes seconds to load."""

    def __init__(self, monkeypatch, capsys):
        self.monkeypatch, self.capsys = monkeypatch, capsys

    def set(self, variables):
        for name, value in variables.items():
            self.monkeypatch.setenv(name, value)

    def __call__(self, *arguments):
        self.monkeypatch.setattr(sys, "argv", ["planexec", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or 0, *self.capsys.readouterr()

    def json(self, *arguments):
        status, out, _ = self(*arguments, "--json")
        return status, json.loads(out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in os.environ.keys() - process_environment({}).keys():
        monkeypatch.delenv(name)
    made = InProcess(monkeypatch, capsys)
    made.set(environment(tmp_path / "home"))
    return made
