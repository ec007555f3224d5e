"""The analyses that a database can hold, one record each."""

from typing import Literal, NamedTuple, get_args

Measure = Literal["degree", "closeness", "betweenness", "pagerank", "eccentricity"]
MEASURES = get_args(Measure)


class Entry(NamedTuple):
    command: str  # the one that computes it
    details: dict[str, type]  # the keys of its JSON in `analyses`
    scores: tuple[str, ...] = ()  # the columns of `centralities` that it fills


_SAMPLING: dict[str, type] = {"sample": int, "random_seed": int}
_ESTIMATES = {"counts": list, "errors": list, "mean_error": float, "within_8_error": float}

ANALYSES = {
    "all_pairs": Entry(
        "distances DB --all-pairs",
        {"radius": int, "farthest": list},
        ("closeness", "eccentricity"),
    ),
    "sampled_pairs": Entry("distances DB", _SAMPLING | _ESTIMATES),
    "betweenness": Entry(
        "hubs DB --by betweenness", _SAMPLING, ("betweenness", "betweenness_error")
    ),
    "pagerank": Entry("hubs DB --by pagerank", {}, ("pagerank",)),
    "layout": Entry("map DB FILE", {"random_seed": int, "x": list, "y": list}),
}

ANALYSIS_OF = {by: name for name, each in ANALYSES.items() for by in each.scores if by in MEASURES}
"""The analysis that gives each measure. Degree needs none."""
