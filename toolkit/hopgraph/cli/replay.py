"""The `replay` command: playing a list of moves, and judging it."""

import os
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click

import hopgraph
from hopgraph import InputError, Replay
from hopgraph.cli import options, output
from hopgraph.cli.boards import Panel, print_boards
from hopgraph.cli.inputs import name_of, opened
from hopgraph.cli.output import say
from hopgraph.cli.rule_flags import RuleFlags, rule_flags
from hopgraph.cli.understood import print_rules
from hopgraph.notation import move_lists, text
from hopgraph.search import solver
from hopgraph.space.space import Space
from hopgraph.wording import plural, quoted


@click.command()
@click.argument("moves")
@click.option("--start", metavar="POS", help="Where to begin.  [default: the puzzle's]")
@click.option("--goal", metavar="GOAL", help="Where to end.  [default: the puzzle's]")
@rule_flags
@options.max_states(solver.MAX_STATES)
@options.formats()
def replay(
    moves: str,
    start: str | None,
    goal: str | None,
    flags: RuleFlags,
    max_states: int | None,
    form: str,
) -> None:
    """Play a list of moves, and judge it.

    MOVES is a list in any notation that `solve --notation` prints, a file that holds one, or - for
    standard input. The exit status is 1 unless the moves are legal and reach the goal.

    \b
    Examples:
      hopgraph replay "1,1-1,2 1,2-2,2" --start "1 1" --goal "2 2"
      hopgraph replay rdlu --puzzle eight-puzzle --start 123/4.5/786
      hopgraph replay answer.txt --puzzle rush-hour
    """
    puzzle = flags.puzzle_for(start)
    if not puzzle.stated and (start is None or goal is None):
        raise InputError("give --start and --goal, or a --puzzle that has them")
    ends = puzzle.read_start(start), puzzle.read_goal(goal)
    with output.progress() as progress:
        found = hopgraph.replay(
            _moves_in(moves, puzzle.rules), *ends, max_states=max_states, progress=progress
        )
    if form == "json":
        output.print_json(found.to_dict())
    else:
        _print_replay(found)
    if found.solves_as_tiles:
        output.note(
            "these letters solve it if they are the tiles' directions, but lurd gives the empty "
            "square's; exchange l with r, and u with d"
        )
    if not found.complete:
        output.note("the moves were checked, but to judge them in full, raise --max-states")
    if not found.solved:
        sys.exit(1)


def _moves_in(argument: str, rules: Space) -> str:
    """The moves that MOVES spells out, or those in the file that it names."""
    is_file = os.path.exists(argument) and not os.path.isdir(argument)
    by_name = "names" in rules.notations
    if by_name and not (is_file or argument == "-"):  # a move's name may be any text
        return argument
    if not by_name and argument != "-":
        try:
            move_lists.read(argument)
        except InputError:
            if not is_file and "." not in argument:  # a dot is in no notation
                raise
        else:
            if is_file:
                raise InputError(
                    f"{quoted(argument)} is both a list of moves and a file; "
                    "put ./ before the file's name, or a space after the moves"
                )
            return argument
    with opened(file := Path(argument)) as stream:
        lines = chain.from_iterable(text.read_lines(stream, name_of(file)))
        return "\n".join(line for _, line in lines)


def _print_replay(found: Replay) -> None:
    moves = plural(found.played, "move")
    if found.illegal:
        say(f"ILLEGAL: move {found.illegal} is {found.why}", bold=True, fg="red")
    elif found.solved:
        say(f"SOLVED in {moves}", bold=True, fg="green")
    else:
        say(f"NOT SOLVED after {moves}", bold=True, fg="red")
    for sentence in _judgement(found):
        say(sentence)
    last = [Panel(f"move {found.played}", found.path.last_move()[1])] if found.played else []
    print_boards([Panel("start", found.path[0]), *last])
    say()
    print_rules(found.position.rules)


def _judgement(found: Replay) -> Iterator[str]:
    if found.fewest is None:
        if found.complete:
            yield "No moves lead from this start to the goal."
        return
    if found.solved and not found.wasted:
        yield "That is the fewest possible."
    elif found.solved:
        yield f"That is {found.wasted:,} more than the fewest, which is {found.fewest:,}."
    else:
        yield f"The shortest solution has {plural(found.fewest, 'move')}."
        if found.remaining and found.played:
            yield f"After move {found.played} the goal is {plural(found.remaining, 'move')} away."
    if found.first_waste and found.first_waste != found.lost_at:
        move = _move(found, found.first_waste)
        yield f"Move {found.first_waste} was the first to waste one: {move}"
    if found.lost_at:
        yield f"Move {found.lost_at} lost the game: {_move(found, found.lost_at)}"


def _move(found: Replay, number: int) -> hopgraph.Move:
    return hopgraph.Path(found.path.stops[: number + 1]).last_move()[0]
