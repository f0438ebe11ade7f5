"""Frame relations as trees and in Graphviz's DOT language. The relation graph has cycles."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from .entries import Branch, RelationEntry

UP, DOWN = "up", "down"
EDITORIAL_RELATIONS = {"ReFraming_Mapping", "See_also"}
"""The relation types that are editors' notes on two frames, and so are not transitive."""


def walk_relations(
    relations: Iterable[RelationEntry], start: str | None, direction: str, max_depth: int | None
) -> Iterator[Branch]:
    """Yield, once each and depth first, the `relations` reachable from the frame `start`.

    Without `start`, every relation is yielded. `direction` is `UP` or `DOWN`, and `max_depth`
    limits the steps from a root. A frame with several paths is expanded on its shortest one.
    """
    edges: dict[str, list[tuple[RelationEntry, str]]] = defaultdict(list)
    for relation in relations:
        if direction == DOWN:
            edges[relation.parent].append((relation, relation.child))
        else:
            edges[relation.child].append((relation, relation.parent))
    destinations = {frame for frame_edges in edges.values() for _, frame in frame_edges}
    # True roots come first. The other frames are roots only for components with a cycle on top.
    roots = [start] if start else sorted(edges, key=lambda frame: (frame in destinations, frame))
    tree_edges: dict[str, RelationEntry | None] = {}
    for root in roots:
        if root in tree_edges:
            continue
        # A breadth-first search finds the relation under which each frame is expanded.
        tree_edges[root] = None
        queue = deque([root])
        while queue:
            for relation, frame in edges[queue.popleft()]:
                if frame not in tree_edges:
                    tree_edges[frame] = relation
                    queue.append(frame)

        stack = [(1, edge) for edge in reversed(edges[root])]
        while stack:
            depth, (relation, frame) = stack.pop()
            is_tree_edge = tree_edges[frame] is relation
            yield Branch(
                direction=direction,
                depth=depth,
                frame=frame,
                type=relation.type,
                parent=relation.parent,
                child=relation.child,
                repeated=not is_tree_edge,
            )
            if is_tree_edge and depth != max_depth:
                stack += [(depth + 1, edge) for edge in reversed(edges[frame])]


def format_relation_graph(branches: Iterable[Branch], focus: str | None = None) -> str:
    """Return `branches` as a DOT graph, with the frame `focus` in bold.

    Edges point from parent to child. Inheritance edges are solid and have no label.
    """
    lines = ["rankdir=LR", "node [shape=box, style=rounded]"]
    if focus:
        lines.append(f'{_quote_id(focus)} [style="rounded,bold"]')
    edges = {(branch.type, branch.parent, branch.child) for branch in branches}
    for type_name, parent, child in sorted(edges):
        line = f"{_quote_id(parent)} -> {_quote_id(child)}"
        if type_name != "Inheritance":
            line += f" [label={_quote_id(type_name)}, style=dashed]"
        lines.append(line)
    return "digraph frames {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quote_id(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
