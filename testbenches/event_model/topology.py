"""The networks as adjacency lists. Vertices from `nodes` up are the tree's switches."""

import math

Graph = list[list[int]]

TREE_BRANCHING = 4


def build_graph(network: str, nodes: int) -> Graph:
    side = round(math.sqrt(nodes))
    if network == "tree":
        return tree(nodes)
    if network == "ring":
        return [[(n + step) % nodes for step in (side, -side, 1, -1)] for n in range(nodes)]
    if network == "array":
        steps = ((0, 1), (0, -1), (1, 0), (-1, 0))
        return [
            [(n // side + dy) % side * side + (n + dx) % side for dx, dy in steps]
            for n in range(nodes)
        ]
    bits = range((nodes - 1).bit_length())
    return [[n ^ 1 << bit for bit in bits if n ^ 1 << bit < nodes] for n in range(nodes)]


def tree(nodes: int) -> Graph:
    graph: Graph = [[] for _ in range(nodes)]
    level = list(range(nodes))
    while len(level) > 1:
        first = len(graph)
        for start in range(0, len(level), TREE_BRANCHING):
            children = level[start : start + TREE_BRANCHING]
            for child in children:
                graph[child].append(len(graph))
            graph.append(children)
        level = list(range(first, len(graph)))
    return graph


def distances_from(graph: Graph, start: int) -> dict[int, int]:
    distance, frontier = {start: 0}, [start]
    for node in frontier:
        for other in graph[node]:
            if other not in distance:
                distance[other] = distance[node] + 1
                frontier.append(other)
    return distance


def cube_steps(node: int, destination: int, nodes: int) -> list[int]:
    """The neighbours that are closer, leftmost bit first. The first is Katseff's choice."""
    differ = node ^ destination
    bits = reversed(range(differ.bit_length()))
    steps = (node ^ 1 << bit for bit in bits if differ >> bit & 1)
    return [step for step in steps if step < nodes]
