"""The checks of a correspondence. Each looks at one claim, by its definition alone.

None uses the code that derives one view from another, nor the result of another check.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flipwise.solver.common.errors import CheckFailed
from flipwise.solver.correspondence.sphere import Sphere
from flipwise.solver.flips.model.puzzle import Flip


@dataclass(frozen=True)
class Check:
    name: str
    claim: str
    passed: bool

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "claim": self.claim, "passed": self.passed}


def require(*checks: Check) -> tuple[Check, ...]:
    for check in checks:
        if not check.passed:
            raise CheckFailed(f"the check that {check.claim} failed")
    return checks


def check_sphere(sphere: Sphere) -> Check:
    walked = Counter(
        (edge, face.corners[i], face.corners[(i + 1) % 3])
        for face in sphere.faces
        for i, edge in enumerate(face.edges)
    )
    both_ways = Counter(
        step for i, ((u, v), _) in enumerate(sphere.edges) for step in ((i, u, v), (i, v, u))
    )
    passed = walked == both_ways and sphere.n - len(sphere.edges) + len(sphere.faces) == 2
    return Check("sphere", "each edge lies between two faces, and V - E + F = 2", passed)


def check_vertices(sphere: Sphere, colouring: Sequence[int]) -> Check:
    passed = set(colouring) <= {0, 1, 2, 3} and all(
        colouring[u] != colouring[v] for (u, v), _ in sphere.edges
    )
    return Check("vertices", "the ends of each edge differ, among four colours", passed)


def check_tait(sphere: Sphere, tait: Sequence[int]) -> Check:
    passed = all(sorted(tait[edge] for edge in face.edges) == [1, 2, 3] for face in sphere.faces)
    return Check("tait", "three edge colours meet at each vertex of the dual", passed)


def check_heawood(sphere: Sphere, signs: Sequence[int]) -> Check:
    sums = [0] * sphere.n
    for face, sign in zip(sphere.faces, signs, strict=True):
        for v in face.corners:
            sums[v] += sign
    passed = set(signs) <= {1, -1} and not any(total % 3 for total in sums)
    return Check("heawood", "the signs around each vertex sum to 0 mod 3", passed)


def check_agreement(
    sphere: Sphere, colouring: Sequence[int], tait: Sequence[int], signs: Sequence[int]
) -> Check:
    pairings = {1: ({0, 1}, {2, 3}), 2: ({0, 2}, {1, 3}), 3: ({0, 3}, {1, 2})}
    turns = {-1: ((1, 2, 3), (2, 3, 1), (3, 1, 2)), 1: ((3, 2, 1), (2, 1, 3), (1, 3, 2))}
    passed = all(
        {colouring[u], colouring[v]} in pairings.get(colour, ())
        for ((u, v), _), colour in zip(sphere.edges, tait, strict=True)
    ) and all(
        tuple(tait[edge] for edge in face.edges) in turns.get(sign, ())
        for face, sign in zip(sphere.faces, signs, strict=True)
    )
    return Check("agreement", "the three views describe the same colouring", passed)


def check_flips(sphere: Sphere, signs: Sequence[int], flips: Sequence[Flip]) -> Check:
    """The target is seen from behind on the sphere, so its signs are opposite in the polygon."""
    claim = "the signed flips lead from the start's signs to the target's"
    halves: defaultdict[str, dict[frozenset[int], int]] = defaultdict(dict)
    for face, sign in zip(sphere.faces, signs, strict=True):
        halves[face.half][frozenset(face.corners)] = sign if face.half == "start" else -sign
    now = halves["start"]
    for (a, b), (c, d) in flips:
        one, other = now.pop(frozenset((a, b, c)), 0), now.pop(frozenset((a, b, d)), 0)
        if one * other != 1:
            return Check("flips", claim, False)
        now[frozenset((a, c, d))] = now[frozenset((b, c, d))] = -one
    return Check("flips", claim, now == halves["target"])
