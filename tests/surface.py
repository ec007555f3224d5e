"""What programs can see of hopgraph, one fact a line. Run it to list the facts not pinned."""

import dataclasses
import inspect
import json
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import click
import httpx
from click.testing import CliRunner

import hopgraph
from hopgraph.cli import cli
from hopgraph.puzzle.files import built_in_names
from hopgraph.sql import queries
from support import served

PINNED = Path(__file__).parent / "data" / "public"
EXPORTS = {name: getattr(hopgraph, name) for name in hopgraph.__all__}
START, GOAL = "1112", "3233"
SMALL = "--board", "3x3", "--pieces", "2"

# In order, on one database. Between them they print every key that a command can print.
COMMANDS = [
    ("build", "DB", "--all", "--seed", START, *SMALL),
    ("info", "DB"),
    ("explore", "DB", START, GOAL),
    ("solve", START, GOAL, *SMALL),
    ("solve", START, GOAL, "--explain", *SMALL),
    ("paths", START, GOAL, "--list", "1", *SMALL),
    ("paths", "--puzzle", "frogs", "--max-states", "50"),
    *((name, "--puzzle", "frogs", "--starts", "levels.txt") for name in ("solve", "paths")),
    ("solve", "--puzzle", "frogs", "--starts", "levels.txt", "--max-states", "50"),
    ("solve", START, GOAL, "--notation", "squares", *SMALL),
    ("replay", "1,1-2,1", "--start", START, "--goal", GOAL, *SMALL),
    ("reach", "DB", START, GOAL),
    *((name, "--puzzle", "eight-puzzle", "213/456/78.") for name in ("solve", "paths")),
    ("layers", START, "--show", "last", *SMALL),
    ("distances", "DB", "--from", START, "--save", "a-name"),
    ("info", "DB"),
    ("components", "DB"),
    ("distances", "DB", "--sample", "3"),
    ("distances", "DB", "--all-pairs"),
    ("hubs", "DB"),
    ("hubs", "DB", "--by", "betweenness", "--sample", "3"),
    ("verify", "DB"),
    ("export", "DB", "graph.csv"),
    ("map", "DB", "map.svg"),
    ("query",),
    ("puzzles",),
    ("puzzles", "frogs"),
    ("build", "frogs.db", "--puzzle", "frogs", "--slides", "any", "--radius", "none"),
    ("explore", "toads.db", "--puzzle", "toads-and-frogs"),
    ("distances", "toads.db", "--to", "goal"),
    ("solve", "--puzzle", "frogs", "--max-states", "50"),
    ("stress", "--count", "20", "--max-moves", "2", *SMALL, "--", "awk", 'NR % 2 { print "YES" }'),
]
REQUESTS = [
    "/",
    f"/?start={START}&goal={GOAL}&limit=8&step=0",
    "/-/overview?by=degree",
    "/-/info.json",
    f"/-/path.json?start={START}&goal={GOAL}&max_moves=8",
    "/-/path.json?start=nonsense",
    f"/-/position.json?position={START}",
    f"/-/marks.json?position={START}&goal={GOAL}",
    f"/-/paths.json?start={START}&goal={GOAL}&max_moves=8",
    "/-/state.json?id=0",
    f"/-/state.json?position={START}",
    "/-/goal.json?goal=???/???/?oo",
    '/-/text.json?scene={"pieces":[{"mark":"o","squares":[[1,1]]},{"mark":"o","squares":[[1,2]]}]}',
    "/-/map",
    f"/-/map.json?start={START}&goal={GOAL}",
    f"/-/map/position.json?position={START}",
    f"/-/map/cell.json?start={START}&goal={START}&from_start=0&to_goal=0&offset=0",
    *(f"/-/map/array.bin?name={name}" for name in ("ids", "edges", "places")),
    "/-/distances.json?kind=pairs",
    "/-/distances.json?kind=seeds",
    "/-/hubs.json?by=degree",
    "/-/hubs.json?by=pagerank",
    "/db",
    "/db/states",
    "/db/states.csv",
    "/db/moves",
    "/db/degree_distribution",
    "/db.csv?sql=select+1",
    "/db.json?sql=select+1",
]
# These keys of the routes, and all inside them, are for our own pages and may change.
PAGES_OWN = "look", "scenes.look", "moves.scene", "why_farthest"


def pinned():
    return {line for path in PINNED.glob("*.txt") for line in path.read_text().splitlines()}


def facts(folder):
    db = Path(folder, "g.db")
    return {*python_facts(), *flag_facts(), *json_facts(db), *name_facts(db), *route_facts(db)}


def members(cls):
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else []
    ours = [base for base in cls.__mro__ if base.__module__.startswith("hopgraph")]
    names = {*(each.name for each in fields), *(name for base in ours for name in vars(base))}
    return sorted(name for name in names if not name.startswith("_"))


def python_facts():
    for name, value in EXPORTS.items():
        yield name
        if inspect.isfunction(value) or value in (hopgraph.Rules, hopgraph.Puzzle):
            yield from _arguments(name, value)
        for member in members(value) if inspect.isclass(value) else ():
            yield f"{name}.{member}"
            method = getattr(value, member, None)
            if inspect.isfunction(method) or inspect.ismethod(method):
                yield from _arguments(f"{name}.{member}", method)


def flag_facts():
    for name, command in cli.commands.items():
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for place, argument in enumerate(arguments, 1):
            yield f"hopgraph {name} argument {place}: {argument.name.upper()}"
        for option in (each for each in set(command.params) - set(arguments) if not each.hidden):
            for flag in option.opts:
                yield f"hopgraph {name} {flag}"
                for choice in _choices(option):
                    yield f"hopgraph {name} {flag} {choice}"


def _choices(option):
    """Where the help spells them out, any others are there only to be refused with a reason."""
    if (option.metavar or "").startswith("["):
        return option.metavar.strip("[]").split("|")
    return getattr(option.type, "choices", ())


def json_facts(db):
    (db.parent / "levels.txt").write_text(str(hopgraph.Puzzle.load("frogs").start))
    for name, *words in COMMANDS:
        words = [db if word == "DB" else word for word in words]
        with chdir(db.parent):
            done = CliRunner().invoke(
                cli, [name, "--json", *map(str, words)], catch_exceptions=False
            )
        assert done.stdout, done.stderr
        yield from (f"json {name} {key}" for key in _keys(json.loads(done.stdout)))


def name_facts(db):
    """The built-in puzzles, and the columns of each named query and each view of saved results."""
    yield from (f"puzzle {name}" for name in built_in_names())
    with hopgraph.StateGraph.open(db) as graph:
        for name, query in queries.every().items():
            yield from (f"query {name} :{parameter}" for parameter in query.parameters)
            columns = graph.query(name, **dict.fromkeys(query.required, START)).columns
            yield from (f"query {name} {column}" for column in columns)
        for view in "components", "saved_distances":
            yield from (
                f"view {view} {name}" for name in graph.sql(f"select * from {view}").columns
            )


def route_facts(db):
    with served(db) as url, httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        for request in REQUESTS:
            response = client.get(request)
            yield f"GET {request} {response.status_code}"
            if request.startswith("/-/") and ".json" in request:
                route = request.partition("?")[0]
                keys = (key for key in _keys(response.json()) if not key.startswith(PAGES_OWN))
                yield from (f"json {route} {key}" for key in keys)


def _arguments(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters, 1):
        where = "" if parameter.kind is parameter.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({where}{parameter.replace(annotation=parameter.empty)})"


def _keys(value):
    """The path to every key. Keys that are data, such as positions, are no promise."""
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)
    elif isinstance(value, dict):
        for key in filter(str.isidentifier, value):
            yield key
            if key != "moves" or isinstance(value[key], list):  # a table has a puzzle's own names
                yield from (f"{key}.{inner}" for inner in _keys(value[key]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.stdout.writelines(f"{fact}\n" for fact in sorted(facts(scratch) - pinned()))
