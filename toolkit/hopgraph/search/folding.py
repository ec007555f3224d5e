"""Symmetry reduction (folding): the symmetries under which a search keeps one state per orbit."""

from collections.abc import Sequence

import numpy as np

from hopgraph.arrays import Array
from hopgraph.model.model import Model
from hopgraph.model.symmetry import Symmetry
from hopgraph.model.target import Pattern, Target
from hopgraph.search.expansion import cells_and_images


def mapping(model: Model, states: Array, onto: Array) -> list[Symmetry]:
    """The symmetries that take one set of states onto another."""
    _, images = cells_and_images(model, states)
    return [
        symmetry
        for symmetry, image in zip(model.symmetries, images, strict=True)
        if np.array_equal(np.sort(image), np.sort(onto))
    ]


def keeping(model: Model, states: Array) -> list[Symmetry]:
    """The symmetries that take a set of states onto itself, the identity first."""
    return mapping(model, states, states)


def keeping_patterns(target: Target, candidates: Sequence[Symmetry]) -> list[Symmetry]:
    """Those of the candidates that take each of the target's patterns to one of them."""
    model = target.model
    patterns = set(target.patterns)

    def image(symmetry: Symmetry, pattern: Pattern) -> Pattern:
        """What a pattern counts is whole kinds, which every symmetry keeps."""
        required, forbidden = (model.turned(symmetry, mask) for mask in pattern[:2])
        return pattern._replace(required=required, forbidden=forbidden)

    return [each for each in candidates if all(image(each, p) in patterns for p in patterns)]
