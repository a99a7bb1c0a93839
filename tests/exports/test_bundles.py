import io
import json
import random
import stat
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.errors import Refused
from planexec.runs import exporting
from planexec.runs.verifying import verify, verify_bundle
from tests.harness import Command, environment, step


@pytest.fixture
def members(dana):
    with zipfile.ZipFile(io.BytesIO(exporting.download(dana.who, dana.run, ".zip"))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members, *more):
    with zipfile.ZipFile(
        out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, content in (*members.items(), *more):
            archive.writestr(name, content)
    return out


def parquet(table, **options):
    pq.write_table(table, out := io.BytesIO(), **options)
    return out.getvalue()


def first(members, folder):
    return next(name for name in members if name.startswith(folder))


def test_another_installation_verifies_a_bundle_and_exits_by_the_outcome(dana, members, tmp_path):
    head = dana.view.run.head
    here = Command(tmp_path, dana.variables)
    status, made = here.json("export", dana.run, "--to", "run.zip")
    assert (status, made["head"]) == (0, head)
    elsewhere = Command(tmp_path, environment(tmp_path / "elsewhere"))
    status, found = elsewhere.json("verify", "run.zip", "--head", head)
    assert (status, found["ok"], found["report"]) == (0, True, dana.report.document.text)
    assert here("verify", dana.run, "--head", "0" * 64)[0] == 1
    (tmp_path / "run.zip").write_bytes(zipped(members, ("../up", b"")).getvalue())
    assert elsewhere("verify", "run.zip")[0] == 2


def test_a_bundle_has_an_index_and_no_key(members):
    index = members["index.html"].decode()
    assert all(name in index for name in members if "/" in name)
    assert "approved revision 1" in index and "<script" not in index
    assert b"Add up net sales" in members["record.json"]
    assert not any(b"sk-test-key" in content for content in members.values())


def test_an_altered_bundle_names_what_was_altered(dana, members):
    def problem(changes):
        changed = {name: c for name, c in (members | changes).items() if c is not None}
        return verify_bundle(dana.who, zipped(changed)).problem

    def rows(table, change):
        record = json.loads(members["record.json"])
        change(record[table])
        return {"record.json": json.dumps(record)}

    assert problem({}) == ""
    assert problem(rows("events", lambda events: events.pop(3))) == "Event 4 was removed."
    assert "Event 3" in problem(rows("events", lambda events: events[2].update(actor="eve")))
    assert "approved" in problem(rows("revisions", lambda r: r[0].update(approved_by="eve")))
    forged = rows("revisions", lambda r: r.insert(0, r[0] | {"approved_by": "eve"}))
    assert "twice" in problem(forged)
    assert problem({"report.html": "Sales doubled"}) == "report.html was altered."
    assert problem({first(members, "files/"): "x"}).endswith("was altered.")
    assert problem({first(members, "tables/"): None}).endswith("was removed.")
    assert problem({first(members, "tables/"): parquet(pa.table({"a": [1]}))}).endswith("altered.")
    assert "was added" in problem({f"files/{'0' * 64}.exe": "x"})


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_hostile_bundle_is_refused(dana, members):
    link = zipfile.ZipInfo(f"files/{'0' * 64}")
    link.external_attr = stat.S_IFLNK << 16
    table = first(members, "tables/")
    repeated = pa.DictionaryArray.from_arrays(pa.repeat(0, 100_000), ["x" * 100_000])
    blanks = pa.chunked_array([pa.nulls(10**6, pa.bool_())] * 80)
    cases = [
        (io.BytesIO(b"not a zip"), "not a zip file"),
        (io.BytesIO(zipped(members).getvalue()[:-500]), "not a zip file"),
        (zipped({}), "has no manifest"),
        *((zipped(members, (name, "")), "no bundle has") for name in ("../x", "/x", "files/../x")),
        (zipped(members, ("record.json", "{}")), "twice"),
        (zipped(members, (link, "../../x")), "a link"),
        (zipped(members | {"report.html": bytes(40 * 2**20)}), "far more"),
        (zipped(members | {"manifest.json": '{"format": 2}'}), "newer"),
        *(
            (zipped(members | {"record.json": text}), "cannot be read")
            for text in ("{", "[]", "[" * 100_000, '{"runs": [1]}', b"\xff")
        ),
        (zipped(members | {table: b"PAR1 nothing PAR1"}), "not a table"),
        (zipped(members | {table: parquet(pa.table({"a": [[1]]}))}), "not a table"),
        (zipped(members | {table: parquet(pa.table({"a": repeated}), store_schema=False)}), "far"),
        (zipped(members | {table: parquet(pa.table({"a": blanks}))}), "far more"),
    ]
    for bundle, why in cases:
        with pytest.raises(Refused, match=why):
            verify_bundle(dana.who, bundle)


def test_no_damage_to_a_bundle_gets_past_or_crashes(dana, members):
    chance, whole = random.Random(7), zipped(members).getvalue()
    for _ in range(40):
        damaged = bytearray(whole)
        for _ in range(30):
            damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        record = json.loads(members["record.json"])
        event = chance.choice(record["events"])
        event[chance.choice(sorted(event))] = chance.choice([[], {"x": 1}, "../x", -1, 1e308])
        for bundle in (io.BytesIO(damaged), zipped(members | {"record.json": json.dumps(record)})):
            try:
                assert not verify_bundle(dana.who, bundle).ok
            except Refused as refusal:
                assert "bundle" in str(refusal)


def test_an_unfinished_run_is_bundled_and_verifying_it_runs_nothing(analyst, export, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    analyst.start([step("touch", code, kind="python")])
    with export(analyst, "run.zip").open("rb") as bundle:
        before = set(tmp_path.rglob("*"))
        assert verify_bundle(analyst.who, bundle).head == verify(analyst.who, analyst.run).head
    assert set(tmp_path.rglob("*")) == before
    for name in ("a.html", "a.docx", "a.md", "a.xlsx", "a.ipynb", "a.yaml", "a.pdf"):
        with pytest.raises(Refused):
            export(analyst, name)
    assert set(tmp_path.rglob("*")) == before
