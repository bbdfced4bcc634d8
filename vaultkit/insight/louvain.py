"""Seeded Louvain communities.

NetworkX's own sweeps every node until none moves, which takes many seconds on 10,000 pages. This sweeps three
times, and in between revisits only the neighbours of a node that moved.
"""

import random
from collections import deque

Weights = list[dict[int, int]]
_SWEEPS = 3


def louvain(neighbours: Weights, seed: int) -> list[int]:
    """Each node's community. `neighbours` is symmetric."""
    if not neighbours:
        return []
    chance, membership = random.Random(seed), list(range(len(neighbours)))
    original = neighbours
    while True:
        groups = _local_moves(neighbours, list(range(len(neighbours))), chance)
        numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
        if len(numbers) == len(neighbours):
            # A node can have been carried into the wrong community by the group that it first joined.
            return _local_moves(original, membership, chance)
        groups = [numbers[group] for group in groups]
        membership = [groups[node] for node in membership]
        joined: Weights = [{} for _ in numbers]
        for node, edges in enumerate(neighbours):
            into = joined[groups[node]]
            for other, weight in edges.items():
                into[groups[other]] = into.get(groups[other], 0) + weight
        neighbours = joined


def _local_moves(neighbours: Weights, group: list[int], chance: random.Random) -> list[int]:
    degrees = [sum(edges.values()) for edges in neighbours]
    mass, total = [0] * len(degrees), sum(degrees) or 1
    for node, degree in enumerate(degrees):
        mass[group[node]] += degree
    order, sweeps = chance.sample(group, len(group)), _SWEEPS
    queue, queued = deque[int](), [False] * len(group)
    while queue or sweeps:
        if not queue:
            sweeps -= 1
            queue, queued = deque(order), [True] * len(group)
        node = queue.popleft()
        queued[node], own, share = False, group[node], degrees[node] / total
        ties = {own: 0}
        for other, weight in neighbours[node].items():
            if other != node:
                ties[group[other]] = ties.get(group[other], 0) + weight
        mass[own] -= degrees[node]
        best, gain = own, ties[own] - mass[own] * share + 1e-9
        for candidate, weight in ties.items():
            if weight - mass[candidate] * share > gain:
                best, gain = candidate, weight - mass[candidate] * share
        mass[best] += degrees[node]
        if best != own:
            group[node] = best
            for other in neighbours[node]:
                if not queued[other] and group[other] != best:
                    queued[other] = True
                    queue.append(other)
    return group
