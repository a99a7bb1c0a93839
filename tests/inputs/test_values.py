import csv
import io
import random
from datetime import date, datetime, timedelta

import pytest

from planexec.errors import Refused
from planexec.plan.reading import Profile, Reading


def column(*values, name="value", separator=","):
    text = io.StringIO()
    rows = [["key", name], *([f"k{n}", value] for n, value in enumerate(values))]
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "12,25"], [1234.5, 12.25]),
        (["1\u00a0234,5", "7"], [1234.5, 7]),
        (["1'234.50", "1,23,456"], [1234.5, 123456]),
        (["6,718", "776"], [6718, 776]),
        (["$1,200", "($2,300)", "$-"], [1200, -2300, None]),
        (["12,50 €", "3,00 €"], [12.5, 3]),
        (["$71M", "$1.1K"], [71e6, 1100]),
        (["1.1万", "2亿", "５０"], [11000, 2e8, 50]),
        (["15.5%", "−3%"], [15.5, -3]),
        (["7-", "n/a", "#DIV/0!", "3"], [-7, None, None, 3]),
        (["31/01/2024", "01/02/2024"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["1/31/24", "2/1/24"], [date(2024, 1, 31), date(2024, 2, 1)]),
        (["2024年1月5日", "2024/2/6"], [date(2024, 1, 5), date(2024, 2, 6)]),
        (["5-Jan-2024", "March 3rd, 2024"], [date(2024, 1, 5), date(2024, 3, 3)]),
        (["Apr 13 2017 12:15:00 AM"], [datetime(2017, 4, 13, 0, 15)]),
        (["2024-01-01T01:00:00+05:30"], [datetime(2023, 12, 31, 19, 30)]),
        (['="007"', " a "], ["007", "a"]),
        (["Cafe\u0301", "NULL"], ["Café", None]),
    ],
)
def test_values_are_read_as_meant_and_the_change_is_noted(read, written, meant):
    table = read(column(*written))
    assert table.data["value"].to_pylist() == meant
    assert any(note.startswith("“value”") and " in row " in note for note in table.profile.notes)
    assert not table.profile.doubts


@pytest.mark.parametrize(
    "written",
    [
        ["00123", "45678"],
        ["1234567890123456789", "1"],
        ["+4915112345678", "+4915112345679"],
        ["5", "6", "about 7"],
        ["$5", "€6"],
        ["5%", "0.06"],
        ["1,5", "2.25"],
        ["13/01/2024", "01/13/2024"],
        ["2024-01-01", "2024-02-30"],
        ["US", "NA"],
    ],
)
def test_a_column_that_conversion_would_spoil_stays_text_and_says_why(read, written):
    table = read(column(*written))
    assert table.data["value"].to_pylist() == written
    assert any("kept as" in note for note in table.profile.notes)


@pytest.mark.parametrize(
    "written", [["3M", "7K"], ["1.2.10", "1.3.11"], ["0x1F", "0x20"], ["None", "Mild"]]
)
def test_words_are_not_taken_for_values(read, written):
    assert read(column(*written)).data["value"].to_pylist() == written


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        (column("01/02/2024"), {"day-first": date(2024, 2, 1), "month-first": date(2024, 1, 2)}),
        (
            column("24/01/31", "24/02/15"),
            {"day-first": date(2031, 1, 24), "year-first": date(2024, 1, 31)},
        ),
        ('rate,value\n"2,5",1.234\n', {"point": 1.234, "comma": 1234}),
        (column("1,234"), {"point": 1234, "comma": 1.234}),
        (column("1.234", separator=";"), {"point": 1.234, "comma": 1234}),
    ],
)
def test_what_the_file_cannot_settle_stays_text_until_answered(read, text, answers):
    profile = read(text).profile
    (doubt,) = profile.doubts
    assert (profile.columns[1].type, doubt.options) == ("text", tuple(answers))
    assert "row 2" in doubt.question
    for option, value in answers.items():
        table = read(text, reading=doubt.settle(Reading(), option))
        assert (table.data["value"][0].as_py(), table.profile.doubts) == (value, ())
    with pytest.raises(Refused, match="Choose"):
        doubt.settle(Reading(), "maybe")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (column("14.891", "106.025"), 14.891),
        (column("0.272", separator=";"), 0.272),
        ("rate;value\n2,5;1.234\n", 1234),
        ("due,value\n31/01/2024,01/02/2024\n", date(2024, 2, 1)),
        (column("01/01/2024", "02/02/2024"), date(2024, 1, 1)),
    ],
)
def test_nothing_is_asked_that_the_file_settles(read, text, value):
    table = read(text)
    assert (table.data["value"][0].as_py(), table.profile.doubts) == (value, ())


def test_a_chosen_type_is_used_and_each_value_it_blanks_is_named(read):
    table = read(column("5", "about 7", "006"), columns={"value": {"type": "number"}})
    assert table.data["value"].to_pylist() == [5, None, 6]
    assert any("“about 7” in row 3" in note for note in table.profile.notes)
    assert (
        read(column("1.50"), columns={"value": {"type": "text"}}).data["value"][0].as_py() == "1.50"
    )


@pytest.mark.parametrize("number", ["45322", "20240131"])
def test_numbers_are_dates_only_in_a_column_of_dates(read, number):
    assert read(column(number, name="Order date")).data[1][0].as_py() == date(2024, 1, 31)
    assert read(column(number, name="Sales to date")).data[1][0].as_py() == int(number)


def test_the_profile_describes_the_table_and_survives_json(read):
    profile = read("a,b,c\nx,1,true\nx,1,true\ny,,false\nz,1.0,TRUE\n").profile
    assert [(c.type, c.missing, c.distinct, c.low, c.high, c.common) for c in profile.columns] == [
        ("text", 0, 3, "x", "z", ("x", "y", "z")),
        ("number", 1, 1, "1", "1", ("1",)),
        ("boolean", 0, 2, "false", "true", ("true", "false")),
    ]
    assert profile.duplicates == 1
    assert Profile.model_validate_json(profile.model_dump_json()) == profile


@pytest.mark.parametrize("seed", range(30))
def test_any_local_style_gives_the_same_numbers_and_dates(read, seed):
    rng = random.Random(seed)
    group, mark = rng.choice([(",", "."), (".", ","), (" ", ","), ("", ","), ("'", ".")])
    money, minus = rng.choice(["{}", "${}", "{} €", "¥{}"]), rng.choice(["-{}", "({})", "{}-"])
    form = rng.choice(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y"])
    amounts = [rng.randint(-(10**8), 10**9) / 100 for _ in range(20)]
    days = [date(2024, 1, 20) + timedelta(n * 11) for n in range(20)]
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=rng.choice(",;\t|"), lineterminator=rng.choice(["\n", "\r\n", "\r"])
    )
    writer.writerow(["day", "amount"])
    for day, amount in zip(days, amounts, strict=True):
        digits = money.format(f"{abs(amount):,.2f}".translate({44: group, 46: mark}))
        writer.writerow([day.strftime(form), minus.format(digits) if amount < 0 else digits])
    assert read(text.getvalue()).data.to_pydict() == {"day": days, "amount": amounts}
