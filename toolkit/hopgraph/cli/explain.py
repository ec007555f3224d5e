"""What `solve --explain` prints."""

from itertools import zip_longest

from hopgraph import Explanation, Trace
from hopgraph.cli.output import say
from hopgraph.cli.tables import Figure, print_rows
from hopgraph.wording import plural


def print_explanation(found: Explanation) -> None:
    both, one_way = found.bidirectional, found.bfs
    columns = {}
    if both:
        for side in "start", "goal":
            layers = [layer for layer in enumerate(both.layers) if layer[1][0] == side]
            columns[f"from the {side}"] = [_size(both, index) for index, _ in layers]
            columns[f"{side}'s turn"] = [
                Figure(index - 1 if moves else "") for index, (_, moves, _) in layers
            ]
    columns["one way"] = [_size(one_way, index) for index in range(len(one_way.layers))]
    rows = enumerate(zip_longest(*columns.values()))
    say("The states in each layer, and the turn on which it grew", bold=True)
    print_rows(["moves", *columns], ((moves, *row) for moves, row in rows), "text")
    if one_way.moves or (both and both.moves):
        say("* Cut short at the first contact.", dim=True)
    say()
    if both is None:
        say("Too many positions fit the goal to search from them, so there is only one side.")
    elif both.moves and both.met_at is not None:
        say(
            f"The sides met at {both.meeting}, {plural(both.met_at, 'move')} from the start and "
            f"{both.moves - both.met_at} from the goal."
        )
    if both:
        say(f"From both ends: {_effort(both)}.")
    has_ratio = both and both.complete and one_way.complete
    ratio = f", {one_way.visited / both.visited:,.1f} times as many" if both and has_ratio else ""
    say(f"One way: {_effort(one_way)}{ratio}.")


def _size(trace: Trace, index: int) -> Figure:
    is_cut_short = bool(trace.moves) and index == len(trace.layers) - 1
    return Figure(f"{'*' * is_cut_short}{trace.layers[index][2]:,}")


def _effort(trace: Trace) -> str:
    states = plural(trace.visited, "state")
    return states if trace.complete else f"{states}, and then the next layer passed --max-states"
