"""Every public function of `runs`, called by people who should get nothing from it."""

import importlib
import inspect
import pkgutil
from io import BytesIO
from pathlib import Path

import pytest
from sqlalchemy import select

from planexec import runs
from planexec.errors import Refused
from planexec.plan.gates import Answer
from planexec.plan.reading import Reading
from planexec.plan.recipe import Expected, Recipe
from planexec.runs import library, models, notes, people, recipes, sharing
from planexec.runs.comparing import TablePair
from planexec.runs.finding import Filter
from planexec.runs.recipe_inputs import NewFiles
from planexec.store.rows import Gate, Row
from tests.harness import drafted
from tests.teams.team import TOTAL

WITHIN_A_GUARD = {"ledger", "session"}
"""A function that takes one of these is called from inside a transaction that has checked."""
READS_NO_STORE = """
    bundled.example_goal bundled.is_example comparing.contents_of exporting.not_ready
    exporting.download_name files.is_library files.document_of finding.deletion_text
    finding.iso_time finding.within finding.status_of last_time.shown_steps models.setting_names
    overview.merged privacy.needs_no_model privacy.queries_in_words recipe_inputs.is_same
    recipe_inputs.misfits recipe_inputs.spans_of recipe_drift.open_dates recipe_runs.model_needs
    recipes.file_inputs starting.typed table_changes.table_changes timeline.sentence
    unattended.plan_to_approve recipe_filters.conditions_in recipe_filters.about_old_rows
    recipe_expecting.afresh recipe_expecting.expected_of
"""
FOR_THE_PROCESS = """
    health.check logs.attach logs.detach models.local_model_status models.start_local_model
    models.stop_local_model people.signed_in people.named people.is_team sign_in.configured
    sign_in.cookie_secret workspace.local_person
"""
ANSWERS_NOTHING = """
    access.roles access.rights holdings.has_table people.claim_first_admin
    recipes.files_last_time second_person.recipe_authors finding.deletion_of starting.needs_model
"""
"""Where the others refuse, these give an empty answer."""
HANDLES = {
    *("run_id", "first_id", "progress", "seen", "gate", "pair", "content", "hashes", "given"),
    *("files", "file", "inputs", "plan", "documents", "path", "folder", "to", "home", "owner"),
    *("note_id", "origin"),
}
"""Parameters that name something of someone else's."""
ONLY_ITS_OWN_ARGUMENTS = {"privacy.outside_contacts", "building_on.inputs_from"}
FOR_ADMINS = ("connections.", "defaults.", "models.", "backup.", "moving.", "people.change_roles")
FOR_ADMINS += ("people.set_policy", "handing_over.")


def public_functions():
    for found in pkgutil.iter_modules(runs.__path__):
        module = importlib.import_module(f"planexec.runs.{found.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and not name.startswith("_"):
                yield f"{found.name}.{name}", function, inspect.signature(function).parameters


GUARDED = [
    (name, function, parameters)
    for name, function, parameters in public_functions()
    if "who" in parameters and WITHIN_A_GUARD.isdisjoint(parameters)
]


def test_a_function_that_names_nobody_is_listed_as_harmless():
    unnamed = {
        name
        for name, _, parameters in public_functions()
        if "who" not in parameters and WITHIN_A_GUARD.isdisjoint(parameters)
    }
    assert unnamed == {*READS_NO_STORE.split(), *FOR_THE_PROCESS.split()}


@pytest.fixture
def arguments(team, script, tmp_path):
    """A value for each parameter. Whatever it can name is Ann's, and has "secret" in it."""
    ann = team.ann
    file = team.upload(ann, "secret.csv", "net_sales,secret\n7,a\n")
    given = runs.tables_in(ann.who, [file])["secret"]
    library.add(ann.who, team.upload(ann, "secret.md", "# Secret\n\nThe secret is tea."))
    ann.execute([TOTAL], goal="Secret", inputs={"sales": given}, report="Secret {{ total }}")
    recipes.save(ann.who, "secret", recipes.recipe_text(ann.who, ann.run))
    script.replies["plan"] = {"step": drafted("total", "Sum")}
    progress, source = ann.view.progress, runs.source_of(ann.who, given)
    (kept,) = library.entries(ann.who)
    result, recipe = progress.results["total"], recipes.find(ann.who, "secret")
    with ann.who.store.read(ann.run) as ledger:
        (gate,) = ledger.all(Gate)
    (on_server := tmp_path / "secret.yaml").write_text(recipe.text)
    expected = Expected(files=[file.sha256])
    plan = progress.plan.replace(recipe=Recipe(run=ann.run, inputs={"sales": expected}))
    words = "address choice key allowed_hosts label pasted question server source task text words"
    return dict.fromkeys(words.split(), "x") | {
        **dict.fromkeys(("run_id", "first_id", "origin"), ann.run),
        **dict.fromkeys(("progress", "seen"), progress),
        **dict.fromkeys(("path", "plan_file"), on_server),
        **dict.fromkeys(("number", "base", "count"), 1),
        **dict.fromkeys(("stack", "strict", "lasting", "approve"), False),
        "limits": {},
        "together": {},
        **dict.fromkeys(("to", "folder", "home"), tmp_path / "elsewhere"),
        "second_id": "other",
        "run": progress.run,
        "gate": gate,
        "gate_id": gate.id,
        "need": "comment",
        "step_id": "total",
        "result_id": result.id,
        "content": result.content,
        "pair": TablePair("total", "", False, result.content, source.content),
        "hashes": [file.sha256],
        "file": file,
        "files": [file],
        "given": given,
        "inputs": {"sales": given},
        "source_id": source.id,
        "documents": [(kept.source, kept.document)],
        "document": ann.report.document,
        "new": NewFiles([file]),
        "expected": expected,
        "plan": plan,
        "recipe": recipe,
        "name": "secret",
        "names": [],
        "note_id": notes.add(ann.who, "A secret note"),
        "kind": "recipe",
        "owner": ann.name,
        "handle": team.bob.name,
        "pattern": "*.yaml",
        "query": "secret",
        "reason": "Because",
        "reading": Reading(),
        "read": None,
        "most_bytes": 10**6,
        "stream": BytesIO(b"a\n1\n"),
        "options": runs.Options(),
        "wanted": Filter(),
        "selection": "everything",
        "ending": ".zip",
        "depth": "plan",
        "connection": models.Connection({}),
        "amending.amended_plan": {"question": gate.question, "given": Answer(choice="approve")},
        "files.add_file": {"name": "own.csv"},
        "library.add": {"given": file},
        "recipes.with_files": {"given": {}},
        "recipes.files_last_time": {"name": "sales"},
        "recipes.save": {"name": "new", "text": "steps: [{id: a, kind: sql, code: SELECT 1}]"},
        "bundled.example": {"name": "regions"},
    }


def call(who, name, function, parameters, arguments):
    """What the function gives, or its refusal."""
    known = arguments | arguments.get(name, {}) | {"who": who}
    needed = [
        p.name
        for p in parameters.values()
        if p.default is p.empty and p.kind == p.POSITIONAL_OR_KEYWORD
    ]
    try:
        given = function(*(known[parameter] for parameter in needed))
        if hasattr(given, "gen") or hasattr(given, "close"):
            with given:
                return "entered"
        return given
    except Refused as refusal:
        return refusal


def everything_stored(team):
    store = team.host.who.store
    with store.reading() as session:
        tables = {t.name: session.execute(select(t)).all() for t in Row.metadata.sorted_tables}
    files = {path for path in Path(store.home).glob("*/*") if path.parent.name != "locks"}
    return tables, files, team.host.who.workspace.settings.saved


def test_every_function_is_guarded(team, arguments):
    before, faults = everything_stored(team), []
    for name, function, parameters in GUARDED:
        nobody = call(team.new.who, name, function, parameters, arguments)
        empty = name in ANSWERS_NOTHING.split() and not nobody
        if not (isinstance(nobody, Refused) or empty):
            faults.append(f"{name} serves someone with no role")
        call(team.aud.who, name, function, parameters, arguments)
    assert everything_stored(team) == before, "an auditor changed something"

    for name, function, parameters in GUARDED:
        required = {p.name for p in parameters.values() if p.default is p.empty}
        for_admins = name.startswith(FOR_ADMINS)
        for outsider in [team.cat] + [team.adm] * (not for_admins):
            got = call(outsider.who, name, function, parameters, arguments)
            if for_admins or (required & HANDLES and name not in ONLY_ITS_OWN_ARGUMENTS):
                empty = name in ANSWERS_NOTHING.split() and not got
                if not (isinstance(got, Refused) or empty):
                    faults.append(f"{name} serves {outsider.name}")
            elif not isinstance(got, Refused) and name not in ONLY_ITS_OWN_ARGUMENTS:
                assert "secret" not in repr(got).lower() and team.ann.run not in repr(got), name
                assert name not in ("views.history", "finding.search", "finding.people") or not got
    assert not faults


def test_a_hidden_run_is_refused_in_the_words_for_one_that_does_not_exist(team, arguments):
    absent = arguments | {"run_id": "absent", "first_id": "absent"}
    for name, function, parameters in GUARDED:
        if "run_id" in parameters:
            hidden, missing = (
                str(call(team.cat.who, name, function, parameters, given))
                for given in (arguments, absent)
            )
            assert hidden.replace(team.ann.run, "absent") == missing, name


def test_a_viewer_or_reviewer_cannot_change_the_run(team, arguments):
    for level in ("view", "review"):
        sharing.share(team.ann.who, team.ann.run, team.cat.name, level)
    people.change_roles(team.adm.who, team.cat.name, take=["analyst"])
    for roles in ([], ["analyst"]):
        people.change_roles(team.adm.who, team.cat.name, roles)
        head = team.ann.view.run.head
        for name, function, parameters in GUARDED:
            if name != "sharing.comment":
                call(team.cat.who, name, function, parameters, arguments)
                assert team.ann.view.run.head == head, name
