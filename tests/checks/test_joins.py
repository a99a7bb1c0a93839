import random
import threading
from collections import Counter
from dataclasses import replace

import pytest

from planexec.checks import builtin_checks

MONTHLY = "WITH m AS (SELECT region, month, sum(amount) AS v FROM sales GROUP BY ALL) "

RIGHT = [
    "SELECT segment, sum(amount) FROM sales JOIN customers USING (customer) GROUP BY 1",
    "SELECT sum(s.amount) FROM customers c, sales s WHERE c.customer = s.customer",
    "SELECT c.customer, sum(amount) FROM customers c LEFT JOIN sales s USING (customer) GROUP BY 1",
    "SELECT sum(qty * price) FROM sales NATURAL JOIN products",
    "SELECT * FROM sales JOIN products USING (product) JOIN customers USING (customer)",
    "SELECT segment, sum(amount) FROM sales LEFT JOIN incomplete USING (customer) GROUP BY 1",
    "SELECT sum(amount) FROM sales JOIN top_customers USING (customer)",
    "SELECT sum(amount) FROM sales JOIN customers USING (customer) WHERE segment = 'trade'",
    "SELECT sum(amount) FROM sales JOIN incomplete USING (customer) WHERE region <> 'East'",
    "SELECT sum(amount) FROM sales JOIN (FROM customers WHERE credit > 600) USING (customer)",
    "SELECT sum(amount) FROM sales JOIN (SELECT DISTINCT * FROM doubled) USING (customer)",
    "SELECT count(DISTINCT id), max(amount) FROM sales JOIN doubled USING (customer)",
    "SELECT id, amount / t AS part FROM sales, (SELECT sum(amount) AS t FROM sales)",
    "SELECT sum(amount), sum(target) FROM sales JOIN targets USING (region, month)",
    "SELECT band, sum(amount) FROM sales JOIN bands ON amount >= low AND amount < high GROUP BY 1",
    "SELECT c.* FROM customers c LEFT JOIN sales s USING (customer) WHERE s.id IS NULL",
    "SELECT sum(amount) FROM sales SEMI JOIN doubled USING (customer)",
    "FROM (PIVOT sales ON month USING sum(qty) GROUP BY customer) JOIN customers USING (customer)",
    "FROM customers c, (SELECT sum(amount) FROM sales s WHERE s.customer = c.customer)",
    "SELECT sum(amount) FROM sales s JOIN customers c ON s.customer = c.customer.lower()",
    "SELECT id, n FROM sales, unnest(range(qty)) AS u(n)",
    "SELECT m, sum(amount) FROM range(1, 2) r(m) LEFT JOIN sales ON month = m GROUP BY 1",
    "PIVOT (FROM sales JOIN customers USING (customer)) ON segment USING sum(qty) GROUP BY region",
    MONTHLY + "SELECT a.v - b.v FROM m a JOIN m b ON a.region = b.region AND a.month = b.month + 1",
    MONTHLY + "SELECT a.region, a.month, sum(b.v) FROM m a JOIN m b "
    "ON a.region = b.region AND b.month <= a.month GROUP BY ALL",
    "WITH j AS (SELECT id, amount, row_number() OVER (PARTITION BY id) AS n "
    "FROM sales JOIN doubled USING (customer)) SELECT sum(amount) FROM j WHERE n = 1",
    "result = sales.merge(customers, on='customer').groupby('segment').amount.sum()",
    "m = pd.merge(sales, products)\nm['v'] = m.qty * m.price\nresult = m.v.sum()",
    "result = sales.join(customers.set_index('customer'), on='customer')",
    "result = sales.merge(incomplete, on='customer', how='left')",
    "result = sales.merge(top_customers, on='customer').amount.sum()",
    "big = customers[customers.credit > 600]\nresult = sales.merge(big).amount.sum()",
    "result = sales.merge(doubled.drop_duplicates('customer')).amount.sum()",
    "result = sales.merge(doubled).drop_duplicates('id').amount.sum()",
    "result = sales.merge(sales[['amount']].sum().to_frame('t'), how='cross')",
    "m = sales.groupby('month', as_index=False).amount.sum()\n"
    "result = m.merge(m.assign(month=m.month + 1), on='month')",
    "m = sales.merge(bands, how='cross')\n"
    "result = m[(m.amount >= m.low) & (m.amount < m.high)].amount.sum()",
    "m = sales.merge(targets, on='region')\nresult = m[m.month_y == 1].amount.sum()",
    "result = sales.merge(products, on='product').merge(customers, on='customer').amount.sum()",
]
REPEATS = [
    "SELECT sum(amount) FROM sales JOIN doubled USING (customer)",
    "SELECT count(*) FROM doubled d, sales s WHERE d.customer = s.customer",
    "SELECT * FROM sales LEFT JOIN doubled USING (customer)",
    "SELECT segment, sum(amount) FROM sales JOIN doubled USING (customer) GROUP BY 1",
    "SELECT sum(credit) FROM sales JOIN customers USING (customer)",
    "SELECT region, sum(amount), sum(target) FROM sales JOIN targets USING (region) GROUP BY 1",
    "SELECT sum(amount) FROM sales, customers",
    "SELECT sum(amount) FROM sales JOIN overlapping ON amount >= low AND amount < high",
    "SELECT (SELECT sum(amount) FROM sales JOIN doubled USING (customer)) AS total",
    "WITH j AS (SELECT credit AS c FROM sales JOIN customers USING (customer)), "
    "k AS (FROM j) SELECT sum(c) FROM k",
    MONTHLY + "SELECT a.v - b.v FROM m a JOIN m b ON a.month = b.month + 1",
    "SELECT sum(amount) FROM (sales JOIN doubled USING (customer)) JOIN products USING (product)",
    "PIVOT (FROM sales JOIN doubled USING (customer)) ON month USING sum(amount) GROUP BY region",
    "SELECT sum(金额) FROM 销售 JOIN 客户表 USING (客户)",
    "result = sales.merge(doubled, on='customer').amount.sum()",
    "result = len(pd.merge(sales, doubled, how='left'))",
    "m = sales.merge(customers)\nresult = m.groupby('region').agg(c=('credit', 'sum'))",
    "result = sales.join(doubled.set_index('customer'), on='customer')['amount'].sum()",
    "m = sales.merge(doubled)\nresult = m[m.segment == 'trade'].amount.sum()",
    "def total(t):\n    return sales.merge(t).amount.sum()\nresult = total(doubled)",
]
LOSSES = [
    "SELECT sum(amount) FROM sales JOIN incomplete USING (customer)",
    "SELECT segment, count(*) FROM incomplete JOIN sales USING (customer) GROUP BY 1",
    "SELECT segment, sum(amount) FROM incomplete LEFT JOIN sales USING (customer) GROUP BY 1",
    "SELECT sum(qty * price) FROM sales LEFT JOIN some_prices USING (product)",
    "SELECT sum(amount) FROM sales s JOIN incomplete c USING (customer) WHERE s.month = 1",
    "WITH j AS (FROM sales JOIN incomplete USING (customer)) SELECT avg(amount) FROM j",
    "SELECT id, segment FROM sales s LEFT JOIN customers c ON upper(s.customer) = c.customer",
    "result = sales.merge(incomplete, on='customer').amount.sum()",
    "m = sales.merge(some_prices, how='left')\nresult = (m.qty * m.price).sum()",
]


@pytest.mark.parametrize("code", RIGHT)
def test_a_sound_join_passes(failures, code):
    assert failures(code) == {}


@pytest.mark.parametrize("code", REPEATS)
def test_a_join_that_counts_twice_fails(failures, code):
    assert failures(code).keys() == {"join_repeats"}


@pytest.mark.parametrize("code", LOSSES)
def test_a_join_that_loses_rows_fails(failures, code):
    assert failures(code).keys() == {"join_losses"}


@pytest.mark.parametrize("code", [LOSSES[0], LOSSES[-2]])
def test_evidence_names_keys_and_safe_evidence_only_counts(failures, code):
    finding = failures(code)["join_losses"]
    assert "2 of 6" in finding.safe_evidence
    assert "include: cy." in finding.evidence
    assert "cy" not in finding.safe_evidence


def test_rows_that_the_instruction_excludes_are_not_lost(failures):
    assert failures(LOSSES[0], instruction="Only sales with a known customer") == {}


def test_a_join_that_cannot_be_measured_does_not_pass(box, step):
    for subject in (
        replace(step(RIGHT[0]), code=RIGHT[0].replace("(customer)", "(gone)")),
        replace(step(RIGHT[-1]), trace={"merges": [{"line": 1, "unreadable": True}]}),
    ):
        findings = builtin_checks(subject, box, threading.Event())
        assert [finding.name for finding in findings if not finding.passed] == ["readable"]


@pytest.mark.parametrize("seed", range(12))
def test_both_languages_fail_exactly_the_joins_that_change_a_total(failures, seed):
    chance = random.Random(seed)
    keys = [*range(8), *chance.choices(range(8), k=20)]
    known = chance.sample(range(8), chance.choice([7, 8])) + [0] * chance.randrange(2)
    tables = {
        "facts": {"k": keys, "amount": [1.5] * len(keys)},
        "names": {"k": known, "name": [f"n{key}" for key in known]},
    }
    matches = [Counter(known)[key] for key in keys]
    harms = {"join_repeats": max(matches) > 1, "join_losses": min(matches) == 0}
    for code in (
        "SELECT sum(amount) FROM facts JOIN names USING (k)",
        "result = names.merge(facts).amount.sum()",
    ):
        assert failures(code, **tables).keys() == {name for name in harms if harms[name]}
