from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from planexec.runs.table_changes import LISTED, table_changes


@pytest.fixture
def changes(tmp_path):
    def between(old, new):
        for name, rows in (("old", old), ("new", new)):
            pq.write_table(pa.Table.from_pylist(rows), tmp_path / name)
        return table_changes(tmp_path / "old", tmp_path / "new")

    return between


@pytest.mark.parametrize("seed", range(3))
def test_every_planted_change_is_counted_whatever_the_order_of_rows(changes, seed):
    random = Random(seed)
    old = [{'a "b': f"k{n}", "amount": random.random(), "units": n % 7} for n in range(8000)]
    new = [dict(row) for row in random.sample(old, 7900)]
    changed = random.sample(new, random.randint(1, 400))
    for row in changed:
        row["amount"] = random.choice([None, row["amount"] + 1e-6])
    found = changes(old, [*new, {'a "b': None, "amount": 1.0, "units": 1}])
    assert (found.gone_count, found.added_count) == (100, 1)
    assert found.by_column == {"amount": len(changed)}
    assert [c["row"] for c in found.cells] == sorted(row['a "b'] for row in changed)[:LISTED]
    assert all(cell["old"] != cell["new"] for cell in found.cells)


def test_rows_without_a_key_are_counted_with_their_repeats(changes):
    row = {"region": "North", "amount": 1}
    found = changes([row] * 3, [row | {"amount": 1.0, "extra": 0}] * 2)
    assert (found.gone_count, found.added_count, found.columns_added) == (1, 0, ["extra"])


def test_one_row_is_compared_cell_by_cell_without_float_noise(changes):
    found = changes([{"top": "North", "sum": 0.1 + 0.2}], [{"top": "South", "sum": 0.3}])
    assert found.cells == [{"row": "", "column": "top", "old": "North", "new": "South"}]
