import json
from datetime import date

import pytest
from click.testing import CliRunner

from planexec import runs
from planexec.cli import planexec as command_line
from planexec.errors import Refused
from planexec.plan.file import dump_plan, parse_plan
from planexec.plan.reading import Reading
from planexec.runs import library
from tests.documents.making import RULES, pdf
from tests.harness import step

LOOKUP = step("found", "hotel cap", kind="lookup")


def test_a_lookup_takes_the_plans_documents_then_the_library_or_is_refused(analyst, keep):
    with pytest.raises(Refused, match="the plan has none and your library is empty"):
        analyst.load([LOOKUP])
    with pytest.raises(Refused, match="library is empty"):
        analyst.load([LOOKUP | {"needs": ["library"]}])
    keep("kept.md", "The hotel cap is 100.")
    assert analyst.load([LOOKUP]).steps[0].needs == ("library",)
    (analyst.folder / "a.md").write_text("The hotel cap is 200.")
    plan = analyst.load([LOOKUP], inputs={"own": "a.md", "sales": "sales.csv"})
    assert plan.steps[0].needs == ("own",)


def test_a_glob_of_documents_is_one_input_that_keeps_its_labels(analyst):
    (analyst.folder / "doc1.pdf").write_bytes(pdf(["Cover."], ["The hotel cap is 200."]))
    (analyst.folder / "doc2.md").write_text("Events have a hotel cap of 300.")
    reading = {"category": "travel", "effective": date(2024, 1, 1)}
    inputs = {"all": {"file": "doc*", "reading": reading}}
    assert analyst.execute([LOOKUP], inputs=inputs) == "done"
    assert {(row["source"], row["page"], row["published"]) for row in analyst.rows("found")} == {
        ("doc1.pdf", 2, date(2024, 1, 1)),
        ("doc2.md", None, date(2024, 1, 1)),
    }
    assert parse_plan(dump_plan(analyst.plan)).inputs["all"].reading == Reading(**reading)
    (analyst.folder / "doc3.csv").write_text("a,b\n1,2\n")
    with pytest.raises(Refused, match=r"doc3\.csv is a table"):
        analyst.load([LOOKUP], inputs=inputs)


def test_removing_a_document_never_changes_a_past_run(analyst, keep):
    keep("kept.md", "The hotel cap is 100.")
    assert analyst.execute([LOOKUP]) == "done"
    before = analyst.rows("found")
    library.remove(analyst.who, "kept.md")
    keep("kept.md", "The hotel cap is 999.")
    analyst.edit(analyst.load([LOOKUP, LOOKUP | {"id": "again", "code": "cap for hotels"}]))
    assert analyst.rows("found") == before
    assert [row["quote"] for row in analyst.rows("again")] == ["The hotel cap is 100."]


def test_a_removed_document_that_no_run_used_is_erased(analyst, keep, find):
    keep("other.md", "Meals are paid.")
    keep("kept.md", "The hotel cap is 100.")
    assert find("hotel")
    library.label(analyst.who, "kept.md", Reading(category="travel"))
    assert find("hotel")
    library.remove(analyst.who, "kept.md")
    home = analyst.who.store.home
    assert [len(list((home / folder).iterdir())) for folder in ("files", "tables")] == [1, 1]
    assert not list(home.glob("indexes/*.index"))
    assert find("meals")


def test_a_snapshot_changes_only_with_the_library(analyst, keep):
    assert library.as_input(analyst.who) is None
    keep("rules.md", RULES)
    first = library.as_input(analyst.who)
    assert keep("again.md", RULES) == ["rules.md"]
    assert library.as_input(analyst.who) == first
    library.label(analyst.who, "rules.md", Reading(category="基金", effective="undated"))
    documents = runs.source_of(analyst.who, library.as_input(analyst.who)).profile.document
    assert (documents.categories, documents.files[0].effective) == (["基金"], None)


def test_adding_loses_nothing_and_is_all_or_none(analyst, keep, store):
    assert keep("a.md", "First.") + keep("a.md", "Second.") == ["a.md", "a (2).md"]
    with pytest.raises(Refused, match=r"t\.csv is not a document"):
        library.add(analyst.who, [store("b.md", "Third."), store("t.csv", "a,b\n1,2\n")])
    with pytest.raises(Refused, match="no document called"):
        library.remove(analyst.who, "a.md", "b.md")
    assert len(library.entries(analyst.who)) == 2


def test_a_library_is_its_owners_alone(analyst, keep, store, find):
    keep("a.md", "The hotel cap is 100.")
    other = runs.Person("other", analyst.who.workspace)
    assert library.entries(other) == []
    with pytest.raises(Refused, match="no document called"):
        library.remove(other, "a.md")
    library.add(other, store("a.md", "The hotel cap is 100."))
    library.remove(other, "a.md")
    assert find("hotel")


def test_the_commands_inspect_add_label_search_and_remove(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLANEXEC_HOME", str(tmp_path / "home"))
    (tmp_path / "a.pdf").write_bytes(pdf(["Cover."], ["The hotel cap is 200."]))

    def run(words):
        return CliRunner().invoke(command_line, words, catch_exceptions=False).stdout

    assert "Passage 2, page 2:\n    The hotel cap is 200." in run("inspect a.pdf")
    assert json.loads(run("inspect a.pdf --json"))["tables"][0]["row_count"] == 2
    assert "travel" in run("library add a.pdf --category travel")
    run("library set a.pdf --effective 2024-01-01")
    (listed,) = json.loads(run("library list --json"))
    assert (listed["category"], listed["effective"], listed["pages"]) == ("travel", "2024-01-01", 2)
    (hit,) = json.loads(run("library search hotels --json"))
    assert (hit["source"], hit["page"], hit["published"]) == ("a.pdf", 2, "2024-01-01")
    assert "Nothing" in run("library search hotels --effective 2023-01-01")
    run("library remove a.pdf")
    assert "empty" in run("library list")
