import csv
import io
import random

import pytest

from planexec.errors import Refused
from planexec.inputs import read_table, read_tables
from planexec.plan.reading import Reading

SALES = {"region": ["North", "South"], "units": [10, 25]}
BODY = "region,units\nNorth,10\nSouth,25\n"


@pytest.mark.parametrize(
    ("text", "aside"),
    [
        (BODY, []),
        (f"Sales report\n\n{BODY}", [1]),
        (f"Sales report,\n{BODY}Source: the ledger,\n", [1, 5]),
        (f"# Exported: 2024-05-03\n# By: finance\n{BODY}", [1, 2]),
        (f"Account:,12345\nPeriod:,2024-01-01\n\n{BODY}", [1, 2]),
        (f"Report,Sales\nGenerated,2024-05-01\n\n{BODY}", [1, 2]),
        (f"sep=,\n{BODY}", [1]),
        (f"{BODY}Total,35\n", [4]),
        (f"{BODY},\n合计,35\n制表人：财务部,\n", [5, 6]),
        (f"{BODY},35\n", [4]),
        ("region,units\nTotal,35\nNorth,10\nSouth,25\n", [2]),
        ("region,units\n,kg\nNorth,10\nSouth,25\n", [2]),
        ("region,units\n\nNorth,10\n  \nSouth,25\n,\n", []),
        ("region,units\nNorth,10\nregion,units\nSouth,25\n", [3]),
        (",region,,units,\n,North,,10,\n,South,,25,\n", []),
    ],
)
def test_what_surrounds_a_table_is_listed_and_left_out(read, text, aside):
    table = read(text)
    assert table.data.to_pydict() == SALES
    assert [row.row for row in table.profile.set_aside] == aside
    assert any("set aside" in note for note in table.profile.notes) == bool(aside)


@pytest.mark.parametrize(
    "row", ["Total,4", "Total Energies,90", '"Total, 16 and over",900', "Zoe,", "Notes app,", ",7"]
)
def test_a_row_that_only_resembles_a_total_or_a_note_is_data(read, row):
    profile = read(f"{BODY}{row}\n").profile
    assert (profile.row_count, profile.set_aside, profile.doubts) == (3, (), ())


def test_subtotals_are_set_aside_unless_kept(read):
    text = "zone,city,sold\nN,a,1\nN,b,2\nN Total,,3\nS,c,4\nS,d,5\nS Total,,9\nGrand Total,,12\n"
    assert read(text).data["sold"].to_pylist() == [1, 2, 4, 5]
    assert read(text, keep_totals=True).profile.row_count == 7


def test_subtotals_are_set_aside_however_many_there_are(read):
    groups = (f"a,{n}\nb,{n + 1}\nSubtotal,{2 * n + 1}\n" for n in range(6000))
    profile = read("zone,sold\n" + "".join(groups)).profile
    assert (profile.row_count, profile.set_aside_count) == (12_000, 6000)


@pytest.mark.parametrize("last", ["Total,50", "West, upper,5"])
def test_a_row_that_may_be_wrong_is_kept_and_asked_about(read, last):
    table = read(f"{BODY}{last}\n")
    (doubt,) = table.profile.doubts
    assert table.profile.row_count == 3
    assert "row 4" in doubt.question
    dropped = read(f"{BODY}{last}\n", reading=doubt.settle(Reading(), "drop"))
    assert dropped.data.to_pydict() == SALES
    assert [row.row for row in dropped.profile.set_aside] == [4]
    assert not read(f"{BODY}{last}\n", reading=doubt.settle(Reading(), "keep")).profile.doubts


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Area,2023,,2024,\n,H1,H2,H1,H2", "Area|2023 H1|2023 H2|2024 H1|2024 H2"),
        (",In,,Out,\nArea,2023,2024,2023,2024", "Area|In 2023|In 2024|Out 2023|Out 2024"),
        ("Area,2021,2022,2023,2024", "Area|2021|2022|2023|2024"),
        (",a,A,a, b ", "column_1|a|A_2|a_3|b"),
        ("", "column_1|column_2|column_3|column_4|column_5"),
    ],
)
def test_every_column_gets_a_name_of_its_own(read, header, names):
    table = read(f"{header}\nNorth,1,2,3,4\nSouth,5,6,7,8\n")
    assert table.data.column_names == names.split("|")
    assert table.data.column(4).to_pylist() == [4, 8]


SEVERAL = f"Sales\n{BODY}\nPrices\nitem,price,cost\ntea,1.5,1\nrice,2.5,2\n\nSource: the ledger\n"


def test_each_table_on_a_sheet_can_be_reached(saved):
    file = saved(SEVERAL)
    tables = read_tables(file)
    assert [(t.profile.name, t.profile.table) for t in tables] == [("sales", 1), ("prices", 2)]
    assert read_table([file], None, 2, Reading()) == tables[1]
    with pytest.raises(Refused, match=r"data.csv.*several.*table 1 \(Sales.*table 2 \(Prices"):
        read_table([file], None, None, Reading())


def test_tables_side_by_side_are_told_apart(saved):
    tables = read_tables(saved("a,b,,x,y\np,1,,u,7\nq,2,,v,8\nr,3,,,\n"))
    assert [t.data.column(1).to_pylist() for t in tables] == [[1, 2, 3], [7, 8]]


def test_the_analysts_rows_overrule_what_was_worked_out(read):
    table = read(SEVERAL, header_row=7, last_row=8)
    assert table.data.to_pydict() == {"item": ["tea"], "price": [1.5], "cost": [1]}
    assert 9 in [row.row for row in table.profile.set_aside]
    assert read(BODY, header_row=0).data["column_2"].to_pylist() == ["units", "10", "25"]
    assert read(BODY, header_rows=2).data.column_names == ["region North", "units 10"]
    with pytest.raises(Refused, match="has 3 rows"):
        read(BODY, header_row=9)


@pytest.mark.parametrize("seed", range(10))
def test_no_row_of_any_file_goes_missing_unreported(saved, seed):
    rng = random.Random(seed)
    cells = ["", "", "a", "Total", "1", "2", "3.5", "1,234", "2024", "01/02/2024", "n/a", "注：x"]
    for _ in range(15):
        rows = [
            rng.choices(cells, k=rng.choice([0, 1, 3, 3, 3])) for _ in range(rng.randint(1, 14))
        ]
        text = io.StringIO()
        csv.writer(text).writerows([["x", "y", "z"], *rows])
        counted = 0
        for table in read_tables(saved(text.getvalue()), Reading(separator=",")):
            (note,) = [
                note for note in table.profile.notes if "header is" in note or "no header" in note
            ]
            numbers = [
                int(word)
                for word in note.replace(",", " ").replace(".", " ").split()
                if word.isdigit()
            ]
            counted += numbers[-1] - numbers[0] + 1 if numbers else 0
            counted += table.profile.row_count + table.profile.set_aside_count
        assert counted == 1 + sum(map(any, rows)), text.getvalue()
