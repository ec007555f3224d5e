"""What a search prints: a verdict and a path, or what it knew when it ran out of budget."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import click

from hopgraph import BudgetError, Goal, Position, Solution
from hopgraph.cli import output
from hopgraph.cli.boards import print_path
from hopgraph.cli.output import say
from hopgraph.cli.tables import print_rows
from hopgraph.cli.understood import print_ends, print_rules
from hopgraph.questions.solve import unfinished, verdict_of
from hopgraph.search.invariants import GROUP, PARITY, SUM_OF_MOVES
from hopgraph.search.plain import DISCONNECTED, TOO_FAR
from hopgraph.space.space import Space
from hopgraph.wording import plural

Ends = tuple[Position, Position | Goal]
_PROOFS = {
    PARITY: "the goal has the wrong parity",
    SUM_OF_MOVES: "no sum of moves gives the goal",
    GROUP: "the goal is outside the group that the moves generate",
}
_CSV_FACTS = ("reachable", "moves", "reason", "visited", "scope")


def require_fit(notation: str | None, rules: Space) -> None:
    """Refuse a notation before the search, and not after it."""
    if notation:
        rules.require_notation(notation)


def print_solution(question: Ends, solution: Solution) -> None:
    say(verdict(solution), bold=True, fg="green" if solution.reachable else "red")
    conditions = vars(solution).get("conditions", {})
    for name, given in conditions.items():
        say(f"{name.capitalize()}: {', then '.join(given) if name == 'through' else given}")
    if solution.reachable:
        print_path(solution.path, question[1])
        say()
    else:
        if solution.reason == TOO_FAR:
            say("To look further, add --max-moves none.")
        elif question[0].rules.directed and not (solution.proof or conditions):
            say("Moves are one-way here: no path leads there, though one may lead back.")
        print_ends(*question)
    print_rules(question[0].rules, solution.assumes)
    effort = f"Visited {plural(solution.visited, 'state')}"
    if "expanded_stored" in (counts := vars(solution)):  # a Reach, which `solve` need not import
        effort += f"; expanded {counts['expanded_stored']:,} by stored edges"
        effort += f" and {counts['expanded_rules']:,} by the rules"
    say(effort + ".", dim=True)


def verdict(solution: Solution) -> str:
    return verdict_in(verdict_of(solution))


def verdict_in(facts: Mapping[str, Any]) -> str:
    """The verdict in words, from the JSON of `solve` or `paths`."""
    where = " by stored edges" if facts.get("scope") == "stored" else ""
    if facts.get("shortest") is False:
        fewest = f"the fewest is at least {facts['at_least']:,}"
        return f"YES: {plural(facts['moves'], 'move')}, not proved shortest; {fewest}"
    if facts["moves"] is not None:
        return f"YES: {plural(facts['moves'], 'move')}{where}{_terms(facts)}"
    if facts.get("conditions"):
        where = " in the stored graph under these conditions"
        if facts["reason"] == DISCONNECTED:
            cause = ", as the goal itself meets --avoid" * bool(facts.get("proof"))
            return f"NO: disconnected; there is no path{where}{cause}"
    if proof := facts.get("proof"):
        return f"NO: disconnected; no path leads there, because {_PROOFS[proof]}"
    if facts["reason"] == DISCONNECTED:
        return f"NO: disconnected; there is no path{where} of any length"
    return f"NO: too far; there is no path{where} within {plural(facts['max_moves'] or 0, 'move')}"


def path_title(solution: Solution) -> str:
    facts = verdict_of(solution)
    moves = plural(solution.moves or 0, "move")
    if not solution.shortest:
        return f"A path of {moves}, not proved shortest"
    where = " by stored edges" if solution.scope == "stored" else ""
    best = "shortest" if facts.get("cost") is None else "cheapest"
    return f"A {best} path of {moves}{where}{_terms(facts)}"


def _terms(facts: Mapping[str, Any]) -> str:
    """What a path was asked to meet, and what it costs."""
    under = " under these conditions" * bool(set(facts.get("conditions", ())) - {"cost"})
    cost = facts.get("cost")
    shown = f"{cost:,.15g}" if isinstance(cost, float) else f"{cost or 0:,}"
    return under if cost is None else f"{under}, at a cost of {shown}"


def print_solutions(
    questions: Iterable[Ends],
    solutions: Iterable[Solution],
    form: str,
    *,
    more: dict[str, Any] | None = None,
    brief: bool = False,
    notation: str | None = None,
    more_columns: Iterable[str] = (),
) -> None:
    """Print each solution. `more` adds keys to the JSON, and `brief` prints only the verdicts."""
    columns = [*_CSV_FACTS, *more_columns]

    def written(solution: Solution) -> dict[str, str | None]:
        if not notation:
            return {}
        return {"solution": solution.path.to_text(notation) if solution else None}

    def rows() -> Iterator[list[Any]]:
        for ends, solution in zip(questions, solutions, strict=True):
            output.clear_progress()
            facts = (getattr(solution, name) for name in columns)
            yield [*map(str, ends), *facts, *written(solution).values()]

    if form == "csv":
        print_rows(["start", "goal", *columns, *["solution"] * bool(notation)], rows(), form)
        return
    latest: Ends | None = None  # the one being answered
    try:
        for question, solution in zip((latest := q for q in questions), solutions, strict=True):
            output.clear_progress()
            if form == "json":
                output.print_json(solution.to_dict() | written(solution) | (more or {}))
            elif notation and solution:
                click.echo(output.printable(solution.path.to_text(notation)))
                if not solution.shortest:
                    output.note(verdict(solution).removeprefix("YES: "))
            elif notation or brief:
                click.echo(verdict(solution))
            else:
                print_solution(question, solution)
    except BudgetError as error:
        output.clear_progress()
        if not brief and (form == "json" or not notation):  # keep one-line output to one line
            print_unfinished(error, latest[1] if latest else None, form, more)
        raise


def print_unfinished(
    error: BudgetError, goal: Position | Goal | None, form: str, more: dict[str, Any] | None = None
) -> None:
    """What a search knew when it ran out of budget."""
    at_most = len(error.path) - 1 if error.path else None
    if form == "json" and error.at_least is not None:
        output.print_json(unfinished(error) | (more or {}))
    elif form == "text" and at_most is not None and error.at_least != at_most:
        say(
            f"The best path found has {plural(at_most, 'move')}; it is not proved shortest.",
            bold=True,
        )
        print_path(error.path, goal)
        say()
