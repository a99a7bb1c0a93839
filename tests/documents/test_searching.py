import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date

import pytest

from planexec import runs
from planexec.errors import Refused
from planexec.plan.facts import Passage
from planexec.plan.reading import Reading
from planexec.runs import library
from planexec.sources import index
from planexec.sources.lookup import INDEXES, best_passages, holds_passages, look_up
from tests.documents.making import RULES, pdf

HANDBOOK = pdf(
    ["Staff may book hotels for up to 1,500 a week."],
    ["Staff are reimbursed for meals on the day of travel."],
    ["Staff in R&D get new laptops from fiscal 2025."],
    ["Staff take their leave at a time that is agreed."],
)


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ("What is the hotel booking cap?", ("handbook.pdf", 1)),
        ("1500", ("handbook.pdf", 1)),
        ("MEAL reimbursement", ("handbook.pdf", 2)),
        ("r&d in FY25", ("handbook.pdf", 3)),
        ("净资产800万元的机构是合格投资者吗？", ("rules.md", "第一章 合格投资者")),
        ("赎回要收多少费", ("rules.md", "第二章 申购与赎回")),
    ],
)
def test_one_search_covers_both_languages_and_says_where(keep, find, query, place):
    keep("handbook.pdf", HANDBOOK)
    keep("rules.md", RULES)
    best = find(query)[0]
    assert (best.source, best.page or best.title) == place


@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("handbook.pdf", "what is the"),
        ("handbook.pdf", "What time is sunset?"),
        ("handbook.pdf", "Which day has the warmest weather?"),
        ("handbook.pdf", "staff pensions"),
        ("rules.md", "基金的税收政策是什么？"),
        ("rules.md", "个人如何办理护照签证？"),
    ],
)
def test_a_question_outside_the_documents_finds_nothing(keep, find, name, query):
    keep(name, HANDBOOK if name.endswith("pdf") else RULES)
    assert find(query) == []


def test_each_query_line_gets_its_hits_without_repeats(analyst, keep):
    keep("handbook.pdf", HANDBOOK)
    hits = library.search(analyst.who, "laptops\nhotels\nnew laptop\nsubmarines", limit=1)
    assert [hit.page for hit in hits] == [3, 1]


def test_a_query_is_only_ever_words():
    passages = [Passage("Hotels are capped.", "a"), Passage("合格投 资\n者", "b")]
    assert best_passages(passages, '"hotels* NOT (capped', 5) == passages[:1]
    assert best_passages(passages, "投资者", 5) == passages[1:]
    assert best_passages([], "hotels", 5) == []
    chance = random.Random(2)
    marks = [*"\"'*^:(){}-+;%_\0\ud800\n", " NEAR ", " OR ", "text:", "哪", "𠮷", "🙂"]
    for _ in range(200):
        assert best_passages(passages, "".join(chance.choices(marks, k=8)), 5) == []


def test_filters_choose_the_version_in_force_and_keep_undated_documents(keep, find):
    keep("Travel 2022.md", "Hotel cap: 100.", category="Policy", effective=date(2022, 1, 1))
    keep("travel_v2.md", "Hotel cap: 120.", category="policy", effective=date(2024, 1, 1))
    keep("Events 2021.md", "Hotel cap: 300.", category="Policy", effective=date(2021, 1, 1))
    keep("tips.md", "Hotel cap: ask.", category="Advice")

    def caps(filters):
        return {hit.text[11:14] for hit in find(f"hotel cap\n{filters}")}

    assert caps("") == {"100", "120", "300", "ask"}
    assert caps("effective: 2023-12-31") == {"100", "300", "ask"}
    assert caps("effective: 2024-01-01") == {"120", "300", "ask"}
    assert caps("Category：POLICY\neffective: 2021-06-01") == {"300"}
    assert caps("category: policy\neffective: 2020-01-01") == set()
    assert caps("category: policy\ncategory: advice") == caps("")
    for query, advice in {
        "hotel\ncategory: tax": "Choose from: Advice, Policy",
        "hotel\neffective: last year": "YYYY-MM-DD",
        "hotel\neffective: 2020-01-01\neffective: 2021-01-01": "one effective date",
        "category: advice": "nothing to look for",
    }.items():
        with pytest.raises(Refused, match=advice):
            find(query)


def test_numbered_notices_are_not_versions_but_revisions_are(analyst, keep):
    names = ["公告2021年第12号", "公告2022年第13号", "管理办法（试行）", "管理办法（2024年修订）"]
    for year, name in enumerate(names, 2021):
        keep(f"{name}.md", f"{name}。", effective=date(year, 1, 1))
    entries = library.entries(analyst.who)
    replaced = {e.document.title: e.replaced_by.title for e in entries if e.replaced_by}
    assert replaced == {names[2]: names[3]}


@pytest.mark.parametrize(("category", "found"), [("", 1), ("Beijing", 1), ("Shanghai", 2)])
def test_only_another_category_keeps_two_versions_apart(keep, find, category, found):
    keep("tax 2020.md", "The allowance is 1.", category="Beijing", effective=date(2020, 1, 1))
    keep("tax 2024.md", "The allowance is 2.", category=category, effective=date(2024, 1, 1))
    assert len(find("allowance\neffective: 2025-01-01")) == found


def test_words_that_two_versions_share_are_cited_from_the_later(keep, find):
    for year in (2020, 2024, 2022):
        text = f"# A\nHotels need receipts.\n# B\n{year}"
        keep(f"rules {year}.md", text, effective=date(year, 1, 1))
    assert [hit.published.year for hit in find("hotel receipts")] == [2024]


def test_an_index_is_shared_between_threads_and_rebuilt_if_damaged(analyst, store):
    files = [store("handbook.pdf", HANDBOOK), store("r.md", RULES), store("t.csv", "text\nhi\n")]
    sources = [runs.source_of(analyst.who, i) for i in runs.tables_in(analyst.who, files).values()]
    tables = [analyst.who.store.artifacts.table(source.content) for source in sources]
    assert list(map(holds_passages, tables)) == [True, True, False]
    cache = analyst.who.store.home / INDEXES
    for _ in range(2):
        with ThreadPoolExecutor(6) as pool:
            found = list(pool.map(lambda _: look_up(tables[:2], "meals\n赎回", cache), range(6)))
        assert {tuple(hit.source for hit in hits) for hits in found} == {("handbook.pdf", "r.md")}
        for path in cache.glob("*.index"):
            path.write_bytes(b"damaged" * 100)


def test_a_change_to_the_library_indexes_only_what_is_new(analyst, keep, find, monkeypatch):
    keep("handbook.pdf", HANDBOOK)
    keep("rules.md", RULES)
    find("hotels")
    done, indexed = [], index.indexed
    monkeypatch.setattr(index, "indexed", lambda text: done.append(text) or indexed(text))
    keep("a.md", "Hotels for staff need receipts.")
    library.label(analyst.who, "rules.md", Reading(category="funds"))
    queries = ["staff hotels", "receipts", "赎回\ncategory: funds"]
    found = list(map(find, queries))
    assert done == ["a . Hotels for staff need receipts."]
    shutil.rmtree(analyst.who.store.home / INDEXES)
    assert all(found) and list(map(find, queries)) == found


def test_an_index_never_takes_over_the_words_of_another_document(tmp_path):
    texts = ["Meals are paid.", "Hotels are capped.", "Meals are paid."]
    index.Index.kept(tmp_path, "before", [*texts, "Zanzibar is secret."]).close()
    with closing(index.Index.kept(tmp_path, "after", texts)) as after:
        assert after.counts("meal").tolist() == [1, 0, 1]
    holders = [path for path in tmp_path.glob("*.index") if b"anzibar" in path.read_bytes()]
    assert [path.name.split(".")[0] for path in holders] == ["before"]
