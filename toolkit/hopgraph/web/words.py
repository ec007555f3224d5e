"""A puzzle's rules, as a player would say them."""

from typing import Any

from hopgraph.space.space import Space

_WAYS = {
    4: "up, down, left or right",
    6: "in any of the six directions",
    8: "in any direction, diagonals too",
}
_JUMPS = {
    "none": "",
    "single": " Or jump it over a neighbouring piece, to an empty square.",
    "chain": " Or jump it over a neighbouring piece, and go on jumping if you can.",
}


def how_to_play(rules: Space) -> str:
    facts = rules.to_dict()
    if facts.get("source") == "graph":
        return "Follow an edge to a neighbour." + " Edges run one way." * rules.directed
    warning = " Some moves cannot be undone." * rules.directed
    if "jumps" not in facts:
        return f"Choose a move by its name.{warning}"
    if "moves" in facts:
        return f"Drag a piece to {' or '.join(facts['moves'])}.{warning}"
    return _sliding(facts) + _JUMPS[facts["jumps"]]


def _sliding(facts: dict[str, Any]) -> str:
    style = facts.get("kinds", [{}])[0].get("style")
    noun = {"blocks": "block", "vehicles": "vehicle"}.get(style, "piece")
    directions, slides = facts["directions"], facts.get("slides", "step")
    if style == "vehicles":
        reach = "one square" if slides == "step" else "as far as you like"
        return f"Drive a vehicle forwards or backwards, {reach}."
    if isinstance(directions, list) or directions == "knight":
        leaps = "as a knight does"
        if directions != "knight":
            leaps = f"by (down, right): {' '.join(f'({r},{c})' for r, c in directions)}"
        return f"Move a {noun} {leaps}{'' if slides == 'step' else ', as often as you like'}."
    return {
        "step": f"Move a {noun} one square {_WAYS[directions]}.",
        "straight": f"Slide a {noun} as far as you like, {_WAYS[directions]}.",
        "any": f"Slide a {noun} as far as you like, round corners too.",
    }[slides]
