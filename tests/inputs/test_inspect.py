import json

import pytest
from click.testing import CliRunner

from planexec.cli.inspect import inspect
from planexec.errors import Refused


@pytest.fixture
def run(tmp_path):
    def invoke(text, *options):
        path = tmp_path / "sales.csv"
        path.write_text(text, encoding="utf-8")
        return CliRunner().invoke(inspect, [str(path), *options], catch_exceptions=False).stdout

    return invoke


def test_json_has_iso_dates_nulls_and_the_full_row_count(run):
    text = "day,sold,ratio\n2024-01-31,,inf\n2024-02-01,5,1.5\n"
    (table,) = json.loads(run(text, "--json", "--rows", "1"))["tables"]
    assert (table["name"], table["sheet"], table["row_count"]) == ("sales", None, 2)
    assert (table["columns"], table["rows"]) == (
        ["day", "sold", "ratio"],
        [["2024-01-31", None, "inf"]],
    )


def test_an_open_question_is_shown_and_can_be_answered(run):
    text = "day,sold\n01/02/2024,5\n"
    (table,) = json.loads(run(text, "--json"))["tables"]
    (question,) = table["questions"]
    assert question["question"] in table["notes"]
    assert f"--answer {question['id']}=day-first" in run(text)
    for answer in ("day-first", "day=day-first", f"{question['id']}=day-first"):
        shown = json.loads(run(text, "--json", "--answer", answer))
        assert shown["tables"][0]["rows"] == [["2024-02-01", 5]]
        assert shown["reading"] == {"columns": {"day": {"date_order": "day-first"}}}
    with pytest.raises(Refused, match="answers no question"):
        run(text, "--answer", "comma")


def test_a_file_cannot_send_control_codes_to_the_terminal(run):
    shown = run("name,sold\n" + "plain,1\n" * 3 + "\x1b]0;x\x07\x1b[31mred\x9b,2\n")
    assert "red" in shown
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)
