"""Reading GraphML with networkx, and checking that networkx has read all of it."""

from xml.etree import ElementTree

from hopgraph.edge_lists.edge_list import EdgeList
from hopgraph.edge_lists.objects import edges_of
from hopgraph.errors import InputError
from hopgraph.inputs.lines import Lines
from hopgraph.wording import plural


def read(lines: Lines, directed: bool | None, max_states: int) -> EdgeList:
    """A vertex goes by its `name` if each has its own, as igraph writes them, or else by its id."""
    import networkx

    source, text = lines.source, "\n".join(line for _, line in lines).lstrip()
    try:
        graph = networkx.parse_graphml(text, force_multigraph=True)
    except (networkx.NetworkXError, ElementTree.ParseError, KeyError, ValueError) as error:
        raise InputError(f"{source} cannot be read as GraphML: {error}") from None
    _require_whole(source, text, set(graph), graph.number_of_edges())
    if directed and not graph.is_directed():
        raise InputError(f"{source} says that it is undirected; leave out --directed")
    for name, default in graph.graph["edge_default"].items():
        for _, _, attributes in graph.edges(data=True):
            attributes.setdefault(name, default)
    unkept = {name for _, attributes in graph.nodes(data=True) for name in attributes}
    names = networkx.get_node_attributes(graph, "name")
    if len(set(names.values())) == len(graph):
        graph = networkx.relabel_nodes(graph, names)
        unkept.discard("name")
    found = edges_of(graph, max_states)
    found.directed = graph.is_directed() and directed is not False
    found.unkept_attributes = sorted(unkept)
    return found


def _require_whole(source: str, text: str, vertices: set[str], edges: int) -> None:
    """networkx skips nested and further graphs, and merges parallel edges that share an id."""
    root = ElementTree.fromstring(text)
    lost_vertices = {node.get("id") for node in root.iterfind(".//{*}graph/{*}node")} - vertices
    lost_edges = len(root.findall(".//{*}graph/{*}edge")) - edges
    if lost_vertices or lost_edges:
        raise InputError(
            f"{source} has {plural(len(lost_vertices), 'node')} and {plural(lost_edges, 'edge')} "
            "that would be lost; give one graph with none nested in it, and no two edges one id"
        )
    if root.find("{*}graph[@edgedefault]") is None:
        raise InputError(f'{source} needs edgedefault="directed" or "undirected" on its <graph>')
