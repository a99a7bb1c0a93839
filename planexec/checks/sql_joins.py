"""Describes the joins of a query, wherever they are in it."""

import re
import threading
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from planexec.checks.joins import Join
from planexec.checks.sql_probe import Pairing, Probe
from planexec.checks.subject import Subject, Unreadable
from planexec.checks.syntax import is_id, sql_tree
from planexec.sandbox import Sandbox

Origin = tuple[str, str]
"""A source's alias in the query that joins it, and one of its columns."""

IGNORE_REPEATS = (exp.Min, exp.Max, exp.AnyValue, exp.ArgMax, exp.ArgMin, exp.LogicalOr)
RANKS = (exp.RowNumber, exp.Rank, exp.DenseRank)
FILTERS = (exp.Where, exp.Having, exp.Limit, exp.Qualify, exp.Except, exp.Intersect)


def sql_joins(subject: Subject, sandbox: Sandbox, stop: threading.Event) -> list[Join]:
    if not re.search(r"(?is)\bjoin\b|\bfrom\b.*,", subject.code):
        return []
    tree = sql_tree(subject.code)
    if not tree.find(exp.Join):
        return []
    schemas = {name.lower(): pq.read_schema(path) for name, path in subject.tables.items()}
    try:
        scopes = traverse_scope(_qualified(tree, schemas))
    except (SqlglotError, AssertionError):
        raise Unreadable("The joins are in a form that the checks cannot read.") from None
    texts = {f.name.lower() for s in schemas.values() for f in s if not _is_number(f.type)}
    probe = Probe(subject, sandbox, stop)
    return [
        _join(pairing, scope, scopes, texts, probe)
        for scope in scopes
        for pairing in _pairings(scope)
    ]


def _qualified(tree: exp.Expr, schemas: dict[str, pa.Schema]) -> exp.Expr:
    """A copy in which every column names its source, and USING is spelled out."""
    tree = tree.copy()
    if isinstance(tree, exp.Pivot):
        ctes = tree.args.get("with_")
        tree = exp.select("*").from_(tree.this)
        tree.set("with_", ctes)
    # sqlglot follows a PIVOT in WITH, but not one in brackets.
    for number, pivot in enumerate(list(tree.find_all(exp.Pivot))):
        if isinstance(pivot.parent, exp.Subquery) and pivot.arg_key == "this":
            holder, name = pivot.parent_select, f"_pivot{number}"
            pivot.replace(exp.select("*").from_(name))
            if holder:
                holder.with_(name, pivot, copy=False)
    for join in list(tree.find_all(exp.Join, bfs=False)):
        _hoist(join)
    return qualify(
        tree,
        dialect="duckdb",
        schema={
            exp.to_identifier(name, quoted=True).sql(): {
                exp.to_identifier(column, quoted=True).sql(): "unknown" for column in schema.names
            }
            for name, schema in schemas.items()
        },
        validate_qualify_columns=False,
    )


def _hoist(join: exp.Join) -> None:
    """After a leading FROM or inside brackets, sqlglot hangs a join on the table before it."""
    first = join.parent
    if first is None or isinstance(first, exp.Select):
        return
    joins = first.args.pop("joins")
    if isinstance(first.parent, exp.Subquery) and not first.parent.alias:
        first = first.parent.replace(first)
    if isinstance(first.parent, exp.From) and (select := first.parent_select):
        select.set("joins", [*joins, *(select.args.get("joins") or ())])
    else:
        raise Unreadable("A join inside brackets cannot be checked. Give it a name with WITH.")


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def _pairings(scope: Scope) -> Iterator[Pairing]:
    select = scope.expression
    # Under IN or EXISTS a join only picks keys. A recursive one cannot be run by itself.
    if not isinstance(select, exp.Select) or select.find_ancestor(exp.In, exp.Exists, exp.Lateral):
        return
    cte = select.find_ancestor(exp.CTE)
    recursive = cte and cte.parent and cte.parent.args.get("recursive")
    if cte and recursive and any(t.name == cte.alias for t in select.find_all(exp.Table)):
        return
    if scope.is_subquery and select.parent and _depends_on_rows(select.parent):
        return
    for position, join in enumerate(select.args.get("joins") or ()):
        pairs_rows = join.kind not in ("SEMI", "ANTI") and join.method in ("", "NATURAL")
        if pairs_rows and not _depends_on_rows(join.this):
            yield Pairing(select, position)


def _depends_on_rows(source: exp.Expr) -> bool:
    """Whether it is worked out afresh for each row of another table, as by unnest."""
    if not isinstance(source, exp.Table | exp.Subquery | exp.Values):
        return True
    inner = {part.alias_or_name for part in source.walk() if part is not source and part.alias}
    return any(column.table not in {"", *inner} for column in source.find_all(exp.Column))


def _join(
    pairing: Pairing, scope: Scope, scopes: list[Scope], texts: set[str], probe: Probe
) -> Join:
    join = probe.measure(pairing)
    readers = _readers(scope, scopes)
    totals = [(total, reader) for reader in readers for total in _aggregates(reader)]
    sums = [
        _origins(t, reader, scope)
        for t, reader in totals
        if isinstance(t, exp.Sum) and not t.find(exp.Distinct)
    ]
    groups = {
        o for reader in readers for key in _group_keys(reader) for o in _origins(key, reader, scope)
    }
    used = {(column.table, column.name) for column in scope.columns}
    keys = {
        (c.table, c.name) for pair in pairing.keys for key in pair for c in key.find_all(exp.Column)
    }
    sources = []
    for side, aliases in ((join.left, pairing.left), (join.right, pairing.right)):
        queries = [query for alias in aliases for query in _queries(scope.sources.get(alias))]
        tables = [query.name for query in queries if isinstance(query, exp.Table)]
        sources.append(set(tables))
        side.name = " with ".join(_name(scope, alias) for alias in aliases)
        side.filtered |= (
            not all(tables) or not tables or any(query.find(*FILTERS) for query in queries)
        )
        side.columns = [
            n for a in aliases for n in _columns(scope.sources.get(a), probe) if (a, n) not in keys
        ]
        side.numbers = sorted(
            {n for a, n in used - keys if a in aliases and n not in texts and not is_id(n)}
        )
        side.grouped_by = any(alias in aliases for alias, _ in groups - keys)
        side.summed = sorted({n for s in sums if all(a in aliases for a, _ in s) for _, n in s})
    join.same_source = sources[1] <= sources[0]
    join.repeats_matter = _repeats_matter([total for total, _ in totals], readers)
    join.multiplied = any(
        {a in pairing.right for a, _ in _origins(product, reader, scope)} == {True, False}
        for total, reader in totals
        if isinstance(total, exp.Sum) and not total.find(exp.Coalesce, exp.Case)
        for product in total.find_all(exp.Mul, exp.Div)
    )
    return join


def _name(scope: Scope, alias: str) -> str:
    node = scope.selected_sources.get(alias, (None,))[0]
    if isinstance(node, exp.Table) and node.name:
        return node.name
    return "a subquery" if alias.startswith("_") else alias


def _columns(source: exp.Expr | Scope | None, probe: Probe) -> list[str]:
    if isinstance(source, Scope):
        return list(getattr(source.expression, "named_selects", ()))
    tables = probe.subject.columns.items()
    return [
        c.lower() for name, its in tables if source and name.lower() == source.name for c in its
    ]


def _queries(source: exp.Expr | Scope | None) -> Iterator[exp.Expr]:
    """A source, and every query and table beneath it."""
    if isinstance(source, Scope):
        yield source.expression
        for inner in [
            *source.set_operation_scopes,
            *(s for _, s in source.selected_sources.values()),
        ]:
            yield from _queries(inner)
    elif source:
        yield source


def _readers(scope: Scope, scopes: list[Scope]) -> list[Scope]:
    """The query itself, and those that see its rows before they are summarised."""
    readers = [scope]
    for later in scopes:
        inner = [
            *later.set_operation_scopes,
            *(source for _, source in later.selected_sources.values()),
        ]
        if any(reader in inner and not _summarises(reader) for reader in readers):
            readers.append(later)
    return readers


def _aggregates(scope: Scope) -> list[exp.AggFunc]:
    return list(scope.find_all(exp.AggFunc))


def _summarises(scope: Scope) -> bool:
    if any(scope.expression.args.get(part) for part in ("group", "distinct", "qualify")):
        return True
    return any(not total.find_ancestor(exp.Window) for total in _aggregates(scope))


def _group_keys(scope: Scope) -> list[exp.Expr]:
    if not isinstance(scope.expression, exp.Select) or not scope.expression.args.get("group"):
        return []
    plain = [shown for shown in scope.expression.selects if not shown.find(exp.AggFunc)]
    return [scope.expression.args["group"], *plain]


def _repeats_matter(totals: list[exp.AggFunc], readers: list[Scope]) -> bool:
    # Rows are numbered so that a later query can keep the first of each.
    if readers[0].find(*RANKS) and readers[1:]:
        return False
    counting = [
        total
        for total in totals
        if not isinstance(total, IGNORE_REPEATS + RANKS) and not total.find(exp.Distinct)
    ]
    return bool(counting) or not any(map(_summarises, readers))


def _origins(node: exp.Expr, scope: Scope, joining: Scope) -> set[Origin]:
    """The columns of the joining query that give this expression its value."""
    parts = node.walk(prune=lambda part: isinstance(part, exp.Predicate | exp.Subquery))
    found: set[Origin] = set()
    for column in (part for part in parts if isinstance(part, exp.Column)):
        source = scope.sources.get(column.table)
        if scope is joining:
            found.add((column.table, column.name))
        elif isinstance(source, Scope):
            for branch in source.set_operation_scopes or [source]:
                for shown in getattr(branch.expression, "selects", ()):
                    if shown.alias_or_name == column.name:
                        found |= _origins(shown, branch, joining)
        else:
            found.add(("", column.name))
    return found
