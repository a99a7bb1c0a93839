"""The checks that hold a model's code to its instruction."""

import threading

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.checks import Subject, builtin_checks

CASES = {"cases": ["10", "200[150-260]", "30", "400[390-410]"], "deaths": [1.0, 2.0, 2.0, 4.5]}
CASES |= {"beds": [3, 1, 4, 1]}
COERCED = "result = pd.to_numeric(t.cases, errors='coerce').mean()"
EXTRACTED = r"result = pd.to_numeric(t.cases.str.extract(r'(\d+)')[0], errors='coerce').mean()"


@pytest.mark.parametrize(
    ("kind", "code", "asked", "failing"),
    [
        ("python", COERCED, "Average the cases", ["conversions"]),
        ("python", EXTRACTED, "Average the cases", []),
        ("sql", "SELECT avg(TRY_CAST(cases AS INT)) FROM t", "Average them", ["conversions"]),
        ("sql", "SELECT count(*) FROM t WHERE TRY_CAST(cases AS INT) IS NULL", "Count ranges", []),
        ("sql", "SELECT avg(deaths) FROM t", "Average, to two decimal places", ["rounded"]),
        ("sql", "SELECT avg(deaths) FROM t", "求平均值，保留一位小数", ["rounded"]),
        ("sql", "SELECT avg(deaths) FROM t", "The answer must be a whole number", ["rounded"]),
        ("sql", "SELECT round(avg(deaths), 2), avg(deaths) FROM t", "To 2 decimals", []),
        ("sql", "SELECT avg(deaths) FROM t", "Do not round to 2 decimals yet", []),
        ("sql", "SELECT 'Beds grew 45% to 987,654', sum(beds) FROM t", "Add up", ["claims"]),
        ("sql", "SELECT 'Beds in the top 10%', sum(beds) FROM t", "Add up the top 10%", []),
        ("sql", "SELECT sum(beds) FROM t", 'Add up "deaths"', ["named_columns"]),
        ("sql", "SELECT sum(beds) FROM t", "Add up 'beds', not 'deaths'", []),
        ("python", "result = t.beds.sum()", "The ward's total of 'deaths'", ["named_columns"]),
    ],
)
def test_a_models_code_is_held_to_its_instruction(box, tmp_path, kind, code, asked, failing):
    stop, tables, result = threading.Event(), {"t": tmp_path / "t"}, tmp_path / "result"
    pq.write_table(pa.table(CASES), tables["t"])
    arguments = (code, tables, {}, stop) if kind == "sql" else (code, tables, {}, {}, stop)
    outcome = getattr(box, f"run_{kind}")(*arguments)
    pq.write_table(outcome.table, result)

    def failed(by_model):
        subject = Subject(kind, code, by_model, asked, {}, tables, result, outcome.trace, asked)
        return [finding for finding in builtin_checks(subject, box, stop) if not finding.passed]

    assert [finding.name for finding in failed(True)] == failing
    assert not any("150" in finding.safe_evidence for finding in failed(True))
    assert failed(False) == []


@pytest.mark.parametrize(
    ("title", "by_model", "passes"),
    [
        ("North leads with 45%", True, False),
        ("North leads with 45%", False, True),
        ("The top 10% in 2024", True, True),
    ],
)
def test_a_model_states_no_figure_in_a_charts_title(box, save, title, by_model, passes):
    code, path = f"{{type: bar, x: cases, y: beds, title: {title}}}", save("t", CASES)
    subject = Subject("chart", code, by_model, "Draw the top 10%", {}, {"t": path}, path, {})
    assert all(found.passed for found in builtin_checks(subject, box, threading.Event())) == passes
