"""Reports with right and wrong figures planted in them, over results of up to 1,000 rows."""

import itertools
import random

import pytest

from planexec.report.rendering import render

ENGLISH = [
    "{A} brought in {a}.",
    "Revenue for {A} came to {a} in 2024.",
    "At {a}, {A} is worth a look.",
    "- **{A}**: {a}",
    "{A} sold {a}, while {B} sold {b}.",
    "{A} and {B} sold {a} and {b} respectively.",
    "We booked {a} from {A} and {b} from {B}.",
    "{A} ({a}) differs from {B} ({b}).",
    "{A} made {a}, compared with {b} for {B}.",
    "| Name | Amount |\n|---|---|\n| {A} | {a} |\n| {B} | {b} |",
]
CHINESE = [
    "{A}的收入为{a}。",
    "2024年，{A}实现收入{a}，{B}为{b}。",
    "{A}和{B}的收入分别为{a}和{b}。",
    "{A}（{a}）不同于{B}（{b}）。",
    "| 名称 | 金额 |\n|---|---|\n| {A} | {a} |\n| {B} | {b} |",
]
# Each form: how it is written, and the size of its last digit.
FORMS = {
    "en": [("{:,.2f}", 1, 0.01), ("${:,.0f}", 1, 1), ("{:.1f}k", 1e3, 100), ("{:.3f}M", 1e6, 1e3)],
    "zh": [("{:,.2f}元", 1, 0.01), ("{:.0f}元", 1, 1), ("{:.1f}万元", 1e4, 1e3)],
    "percent": [("{:.1f}%", 0.01, 0.001), ("{:.2f}%", 0.01, 0.0001)],
}


def names(rng, language, count):
    if language == "zh":
        pool = ["".join(p) + "店" for p in itertools.product("华新金安长永大东中天宝", repeat=3)]
    else:
        pool = [f"{word} {n}" for word in ("Store", "Depot") for n in range(1, 400)]
        pool += [
            "".join(p).title()
            for p in itertools.product(["ba", "lo", "mi", "ru", "ke", "ton", "vi"], repeat=3)
        ]
    return rng.sample(pool, count)


def plant(rng, source):
    """Yields, for each planted figure, whether it is wrong and whether it was marked."""
    language, count = rng.choice(["en", "zh"]), rng.choice([3, 12, 100, 1000])
    labels = names(rng, language, count)
    columns = {
        "revenue": [round(rng.uniform(2e4, 3e6), 2) for _ in labels],
        "share": [rng.uniform(0.02, 0.9) for _ in labels],
        "orders": [rng.randrange(1, 5000) for _ in labels],
    }
    sources = {
        "rows": source({"name": labels, **columns}),
        "total": source({"revenue": [sum(columns["revenue"])]}),
    }
    lines, planted = [], []
    for _ in range(20):
        column = rng.choice(["revenue", "revenue", "share"])
        form, scale, place = rng.choice(FORMS["percent" if column == "share" else language])
        sentence = rng.choice(CHINESE if language == "zh" else ENGLISH)
        if column == "share":
            sentence = sentence.replace("Revenue", "Share").replace("收入", "占比")
        i, j = rng.sample(range(count), 2)
        right = [columns[column][i], columns[column][j]]
        miss = rng.choice([-1, 1]) * rng.choice([place * rng.randint(1, 3), right[0] * 0.03])
        other = rng.choice(columns[column])
        said = rng.choice(
            [right, right, [right[0] + miss, right[1]], [other, right[1]], right[::-1]]
        )
        a, b = (form.format(value / scale) for value in said)
        lines.append(sentence.format(A=labels[i], B=labels[j], a=a, b=b))
        wrong = [text != form.format(v / scale) for text, v in zip((a, b), right, strict=True)]
        planted += wrong[: 1 + ("{b}" in sentence)]
    figures = render("\n\n---\n\n".join(lines), sources, {}, "Compare the stores").figures
    return zip(planted, [figure.source == "unverified" for figure in figures], strict=True)


def trial(seed, source, size=100):
    """How many of `size` wrong figures, and of `size` right ones, are marked."""
    rng, marks = random.Random(seed), {True: [], False: []}
    while min(map(len, marks.values())) < size:
        for wrong, marked in plant(rng, source):
            marks[wrong].append(marked)
    return sum(marks[True][:size]), sum(marks[False][:size])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_wrong_figures_are_marked_and_right_ones_are_not(seed, source):
    wrong_marked, right_marked = trial(seed, source)
    assert wrong_marked >= 99
    assert right_marked <= 2
