from planexec import inputs, runs
from tests.harness import step, write_plan


def test_a_newer_reader_does_not_make_an_unchanged_file_new_data(analyst, monkeypatch):
    path = write_plan(analyst.folder, [step("all_rows", "FROM sales", ["sales"])])
    before = runs.load_plan(analyst.who, path)
    monkeypatch.setattr(inputs, "VERSION", inputs.VERSION + 1)
    assert runs.load_plan(analyst.who, path, current=before) == before
    (analyst.folder / "sales.csv").write_text("net_sales\n7\n")
    assert runs.load_plan(analyst.who, path, current=before) != before
