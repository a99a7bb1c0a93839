"""Many rows: repeats, stacked files, and the quick ways through long files."""

import random
from collections import Counter
from datetime import date

import pytest

from planexec.errors import Refused
from planexec.inputs import read_table
from planexec.plan.reading import Reading


def sales(rng, count=240):
    return [
        f"2024-{n * 12 // count + 1:02}-{rng.randint(1, 28):02},"
        f"{rng.choice('NSEW')},{rng.randint(1, 10**6)}"
        for n in range(count)
    ]


def as_csv(rows):
    return "\n".join(["day,area,sold", *rows, ""])


@pytest.mark.parametrize("shuffled", [False, True])
def test_dropping_a_month_imported_twice_removes_only_its_copies(read, shuffled):
    rng = random.Random(1)
    real = sales(rng)
    real += [real[5], real[45]]  # Equal sales that really happened, one of them in March.
    march = [row for row in real if row.startswith("2024-03")]
    rows = real + march
    if shuffled:
        rng.shuffle(rows)
    profile = read(as_csv(rows)).profile
    (doubt,) = profile.doubts
    assert (profile.row_count, doubt.column) == (len(rows), None)
    assert "2024-03" in doubt.question

    table = read(as_csv(rows), reading=doubt.settle(Reading(), "drop"))
    assert Counter(",".join(map(str, row.values())) for row in table.data.to_pylist()) == Counter(
        real
    )
    assert (len(table.profile.set_aside), table.profile.duplicates) == (len(march), 2)
    assert not read(as_csv(rows), repeats="keep").profile.doubts


def test_a_block_pasted_twice_is_noticed_without_dates(read):
    rows = [f"x,{row[11:]}" for row in sales(random.Random(2))]
    text = as_csv(rows[:60] + rows[50:])
    assert [doubt.id for doubt in read(text).profile.doubts] == ["repeats"]
    assert read(text, repeats="drop").data == read(as_csv(rows)).data


@pytest.mark.parametrize("seed", range(20))
def test_scattered_duplicates_raise_no_question(read, seed):
    rng = random.Random(seed)
    rows = sales(rng, rng.choice([40, 240, 2000]))
    if seed % 2:
        rows = [f"{row[:8]}01,{row[11]},{rng.randint(1, seed)}" for row in rows]
    for row in rng.sample(rows, len(rows) // rng.choice([8, 20])):
        rows.insert(rng.randrange(len(rows)), row)
    profile = read(as_csv(rows)).profile
    assert (profile.duplicates, profile.doubts) == (len(rows) - len(set(rows)), ())


def test_stacked_files_settle_their_types_together(saved):
    files = [
        saved("day,code\n01/02/2024,12\n", "sales_01.csv"),
        saved("Export\n\nCode;Day\n007;31/03/2024\n", "sales_02.csv"),
    ]
    table = read_table(files, None, None, Reading(), stack=True)
    assert table.data.to_pydict() == {
        "day": [date(2024, 2, 1), date(2024, 3, 31)],
        "code": ["12", "007"],
        "source_file": ["sales_01.csv", "sales_02.csv"],
    }
    assert table.profile.name == "sales"
    assert [(row.file, row.row) for row in table.profile.set_aside] == [("sales_02.csv", 1)]


def test_a_stacked_file_of_another_shape_is_refused_by_name(saved):
    files = [saved("a,b\n1,2\n", "one.csv"), saved("a,c\n1,2\n", "two.csv")]
    with pytest.raises(Refused, match=r"two.csv.*lacks “b”, has “c”"):
        read_table(files, None, None, Reading(), stack=True)


def test_a_file_stacked_twice_is_noticed(saved):
    rows = sales(random.Random(3))
    parts = {"a.csv": rows[:100], "b.csv": rows[100:], "b copy.csv": rows[100:]}
    files = [saved(as_csv(part), name) for name, part in parts.items()]
    assert read_table(files, None, None, Reading(), stack=True).profile.doubts
    table = read_table(files, None, None, Reading(repeats="drop"), stack=True)
    assert Counter(table.data["source_file"].to_pylist()) == {"a.csv": 100, "b.csv": 140}


LONG = [f"{n},2024-01-{n % 28 + 1:02},item {n % 7},{n % 90}.25" for n in range(6000)]


@pytest.mark.parametrize(
    "late",
    [
        "9,2024-01-01,plain,1.5",
        "007,2024-01-01,x,1.5",
        "0x1F,2024-01-01,x,1.5",
        "1234567890123456789,2024-01-01,x,1.5",
        "+4915112345678,2024-01-01,x,1.5",
        "9,0001-01-01,x,1.5",
        "9,2024-01-01 10:00,x,NaN",
        '9,2024-01-01,"two\nlines",inf',
        "9,2024-01-01,x,1.5,extra",
        "9,,  ,",
        "",
        "Source: the ledger",
        f",,Total,{sum(n % 90 + 0.25 for n in range(6000))}",
    ],
)
def test_a_long_file_reads_the_same_by_the_quick_ways_and_the_plain_one(read, monkeypatch, late):
    text = "\n".join(["id,day,item,price", *LONG, late, ""])
    quick = read(text)
    monkeypatch.setattr("planexec.inputs.delimited.SAMPLE", len(text) + 1)
    plain = read(text)
    assert quick.data == plain.data
    assert quick.profile.notes == plain.profile.notes
    assert [(c.type, c.missing, c.distinct, c.low, c.high) for c in quick.profile.columns] == [
        (c.type, c.missing, c.distinct, c.low, c.high) for c in plain.profile.columns
    ]


@pytest.mark.parametrize("title", ["", "Title\n"])
def test_the_profile_of_a_long_table_is_exact(read, title):
    rng = random.Random(4)
    rows = [
        (f"r{rng.randrange(10**6)}", rng.choice(["", *"123"]), f"{rng.randint(-9999, 9999) / 4}")
        for _ in range(60_000)
    ]
    rows += rows[::1000] + [("often", "1", "0.25")] * 40
    profile = read(title + "\n".join(map(",".join, [("a", "b", "c"), *rows]))).profile
    assert profile.duplicates == len(rows) - len(set(rows))
    for found, values in zip(profile.columns, zip(*rows, strict=True), strict=True):
        counts = Counter(filter(None, values))
        assert (found.missing, found.distinct) == (values.count(""), len(counts))
        assert found.common[0] == counts.most_common(1)[0][0]
