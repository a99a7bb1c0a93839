"""Each `home-*.zip` was written by a release, and is never made again."""

import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from planexec import runs
from planexec.runs import deleting, library, notes, recipes, verifying
from tests.harness import Analyst, environment

ANSWERS = {"finished": None, "at the plan gate": "approve", "at a failed check": "accept"}


@pytest.mark.parametrize(
    "home", sorted(Path(__file__).parent.glob("home-*.zip")), ids=lambda p: p.stem
)
def test_a_released_home_opens_whole_and_its_waiting_runs_go_on(tmp_path, home):
    with zipfile.ZipFile(home) as archive:
        archive.extractall(tmp_path)
    with closing(Analyst(tmp_path, environment(tmp_path))) as analyst:
        stored = {run.goal: run.id for run in runs.history(analyst.who)}
        for goal, answer in ANSWERS.items():
            analyst.run = stored[goal]
            if answer:
                analyst.answer(answer, "It will do")
            assert analyst.report.text.startswith("Net sales were 240.")
            assert set(analyst.executions.values()) == {1}
            assert runs.record(analyst.who, analyst.run)[1] is None


def test_a_released_home_keeps_its_library_notes_and_recipes_and_can_be_emptied(tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("home-0007.zip")) as archive:
        archive.extractall(tmp_path)
    with closing(Analyst(tmp_path, environment(tmp_path))) as analyst:
        who = analyst.who
        assert [note.text for note in notes.all_of(who)] == ["Revenue means net sales."]
        assert [recipe.name for recipe in recipes.saved(who)] == ["monthly"]
        assert "14 days" in library.search(who, "refund")[0].text
        assert all(verifying.verify(who, run.id).ok for run in runs.history(who))
        first, *others = runs.history(who)
        deleting.delete(who, first.id)
        for run in others:
            assert verifying.verify(who, run.id).ok
            deleting.delete(who, run.id)
        assert "14 days" in library.search(who, "refund")[0].text
        library.remove(who, *(entry.document.file for entry in library.entries(who)))
        assert not [*tmp_path.glob("files/*"), *tmp_path.glob("tables/*")]
