import re
import shlex

import pytest

from tests.harness import ROOT

PAGES = sorted((ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "examples/README.md"))


def commands(page):
    """Those that need no model: a task in words is left out."""
    blocks = "".join(
        re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)
    )
    lines = re.findall(r"^planexec (.*)", blocks, re.M)
    return [shlex.split(line, comments=True) for line in lines if not line.startswith('run "')]


@pytest.mark.parametrize("page", ["README.md", "docs/tour.md"])
def test_a_newcomers_first_commands_work_as_written(planexec, tmp_path, page):
    first, *others = commands(page)
    status, out, err = planexec(*first)
    assert status == 0 and "sold most" in out
    (run,) = (entry["run"] for entry in planexec.json("list")[1])
    assert run in out + err
    for command in others:
        status, _, err = planexec(*(run if word == "RUN" else word for word in command))
        assert status == 0, err
        if "--to" in command:
            assert (tmp_path / command[command.index("--to") + 1]).stat().st_size


def test_every_link_and_picture_in_the_docs_leads_to_a_file():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
