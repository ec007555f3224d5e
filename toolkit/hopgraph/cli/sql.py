"""The `sql` and `query` commands."""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

import click

from hopgraph import InputError, Rows, StateGraph
from hopgraph.cli import options, output
from hopgraph.cli.inputs import name_of, opened
from hopgraph.cli.tables import print_rows
from hopgraph.notation.text import MAX_LINE, UNDECODED, read_lines
from hopgraph.sql import queries
from hopgraph.tabular import table_of

_parameters = click.option(
    "-p",
    "--param",
    "parameters",
    nargs=2,
    multiple=True,
    metavar="KEY VALUE",
    help="Bind :KEY to this text.",
)


@click.command(context_settings={"ignore_unknown_options": True})  # SQL may start with `--`
@options.database
@click.argument("statement", metavar="[SQL]", required=False)
@_parameters
@options.formats(csv=True)
def sql(
    db: Path, statement: str | None, parameters: tuple[tuple[str, str], ...], form: str
) -> None:
    """Run one read-only SQL statement.

    SQL is the statement itself, a file that holds it, or - for standard input. It may call
    state_id(text), position(id), board(position), distance(a, b) and path(a, b).

    \b
    Examples:
      hopgraph sql db/sample.db "select depth, count(*) from states group by 1"
      hopgraph sql db/sample.db "select board(:pos)" -p pos 44455465
    """
    with StateGraph.open(db) as graph:
        given = _bound(parameters)
        text = _read(statement)
        for name in given.keys() - re.findall(r"[:@$](\w+)", text):
            raise InputError(f"the statement has no parameter :{name}")
        optional = dict.fromkeys(queries.Query("", text).optional)
        _print(lambda: graph.sql(text, optional | given), form)


@click.command()
@click.argument("db", type=options.FILE, required=False)
@click.argument("name", required=False)
@_parameters
@click.option("--show", is_flag=True, help="Print the query instead of running it.")
@options.formats(csv=True)
def query(
    db: Path | None,
    name: str | None,
    parameters: tuple[tuple[str, str], ...],
    show: bool,
    form: str,
) -> None:
    """Run a named query, or list them all.

    \b
    Examples:
      hopgraph query
      hopgraph query db/sample.db legal_moves -p position "4 4 4 5 5 4 6 5"
      hopgraph query --show path_to_seed
    """
    if name is None and db is not None:
        if show:  # needs no database, so a lone argument is the name
            name = str(db)
        elif not db.exists():
            raise InputError(f"{db}: no such database; the order is `hopgraph query DB NAME`")
    if db is None or name is None:
        _list_queries(form)
    elif show:
        click.echo(queries.named(name).sql, nl=False)
    else:
        with StateGraph.open(db) as graph:
            _print(lambda: graph.query(name, **_bound(parameters)), form)


def _print(run: Callable[[], Rows], form: str) -> None:
    try:
        rows = run()
    except queries.MissingParameter as error:
        raise InputError(f"{error}; give -p {error.name} VALUE") from None
    if not rows.columns:
        output.note("the statement returns no rows; a temporary table ends with this command")
    if rows.columns or form == "json":
        print_rows(*table_of(rows), form)


def _list_queries(form: str) -> None:
    every = queries.every().values()
    if form != "text":
        listed = list if form == "json" else " ".join
        rows = [(q.name, listed(q.required), listed(q.optional), q.summary) for q in every]
        print_rows(["name", "required", "optional", "summary"], rows, form)
        return
    for each in every:
        usage = [f"-p {name} POS" for name in each.required]
        usage += [f"[-p {n} {'POS' if n in queries.POSITIONS else 'N'}]" for n in each.optional]
        click.echo(" ".join([click.style(each.name, bold=True), *usage]) + f"\n    {each.summary}")


def _bound(parameters: tuple[tuple[str, str], ...]) -> dict[str, str]:
    bound: dict[str, str] = {}
    for key, value in parameters:
        if bound.setdefault(key.removeprefix(":"), value) != value:
            raise InputError(f"-p {key} is given twice, with different values")
    return bound


def _read(statement: str | None) -> str:
    if statement is None and sys.stdin.isatty():
        raise InputError("give a statement, a file, or - to type one")
    statement = "-" if statement is None else statement
    names_a_file = statement.endswith(".sql") and len(statement.split()) == 1
    if not (statement == "-" or names_a_file or os.path.exists(statement)):
        return statement
    name, text = name_of(Path(statement)), ""
    with opened(Path(statement)) as stream:
        for lines in read_lines(stream, name):
            for number, line in lines:
                if UNDECODED in line.partition("--")[0]:  # a mangled string would match nothing
                    raise InputError(f"{name}, line {number}: this is not UTF-8 or UTF-16 text")
            text += "".join(line + "\n" for _, line in lines)
            if len(text) > MAX_LINE:
                raise InputError(f"{name} is longer than {MAX_LINE:,} characters")
    return text
