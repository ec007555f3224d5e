"""networkx graphs in which a node with no depth or saved distance gives None for that key.

The None is not stored, since GraphML and GEXF have no null and networkx could not write them.
The default is set on the classes, because networkx makes every copy with `G.__class__()`.
"""

from typing import Any

import networkx


class _Attributes(dict[str, Any]):
    def __missing__(self, key: str) -> None:
        if key != "depth" and not str(key).startswith("distance_"):
            raise KeyError(key)


class _WithNulls:
    node_attr_dict_factory = _Attributes

    def to_directed_class(self: Any) -> type:
        return MultiDiGraph if self.is_multigraph() else DiGraph

    def to_undirected_class(self: Any) -> type:
        return MultiGraph if self.is_multigraph() else Graph


class Graph(_WithNulls, networkx.Graph): ...  # type: ignore[misc]


class DiGraph(_WithNulls, networkx.DiGraph): ...  # type: ignore[misc]


class MultiGraph(_WithNulls, networkx.MultiGraph): ...  # type: ignore[misc]


class MultiDiGraph(_WithNulls, networkx.MultiDiGraph): ...  # type: ignore[misc]
