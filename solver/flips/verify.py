"""Judge anyone's flip sequence, and a certificate that comes with it."""

from dataclasses import dataclass, replace
from typing import Any

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.text import decode, parse_json
from flipwise.solver.flips.checking.replay import Replay, replay, sign_of
from flipwise.solver.flips.model.choices import Rule, choose
from flipwise.solver.flips.model.position import Position
from flipwise.solver.flips.model.puzzle import FORMAT_VERSION, Puzzle, polygon_sides, triangles
from flipwise.solver.flips.model.solution import Solution
from flipwise.solver.flips.reading.documents import versioned
from flipwise.solver.flips.reading.moves import Move, read_moves
from flipwise.solver.flips.reading.puzzles import PuzzleLike, read_puzzle

MAX_CERTIFICATE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Verdict:
    """`move` is the first move that is not permitted, from 1, where a move is to blame."""

    rule: Rule
    length: int
    reason: str | None = None
    move: int | None = None
    colouring: tuple[int, ...] | None = None
    lower_bound: int | None = None  # what the certificate proves

    @property
    def valid(self) -> bool:
        return self.reason is None

    @property
    def optimal(self) -> bool:
        """Whether a certificate proves the sequence shortest."""
        return self.valid and self.lower_bound == self.length

    def to_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "rule": str(self.rule),
            "valid": self.valid,
            "length": self.length,
            "move": self.move,
            "reason": self.reason,
            "colouring": self.colouring and list(self.colouring),
            "lower_bound": self.lower_bound,
            "optimal": self.optimal,
        }


def verify(
    puzzle: PuzzleLike,
    solution: object,
    *,
    rule: Rule | str | None = None,
    certificate: dict[str, Any] | str | bytes | None = None,
) -> Verdict:
    """Replay a `Solution`, its JSON, a list of flips or typed moves, from the puzzle's position.

    Without `rule`, the solution's own applies, and otherwise the maze rule.
    """
    puzzle = read_puzzle(puzzle)
    given = read_moves(solution.to_json() if isinstance(solution, Solution) else solution, puzzle)
    rule = choose(Rule, rule or given.claims.get("rule") or Rule.MAZE)
    position = Position.after_moves(puzzle, rule)  # illegal moves of its own are bad input
    if isinstance(solution, str | bytes) and not position.won and not decode(solution).strip():
        raise InputError("the solution is empty")
    result = replay(puzzle, given.moves, rule)
    verdict = Verdict(rule, len(given.moves), result.reason, result.move, result.colouring)
    if rule is Rule.MAZE and (late := _after_the_win(position, given.moves[: result.move])):
        return Verdict(rule, verdict.length, "it comes after the game was won", late)
    if verdict.valid:
        verdict = replace(verdict, reason=_false_claim(puzzle, rule, result, given.claims))
    if certificate is None or not verdict.valid:
        return verdict
    from flipwise.solver.flips.checking.certificate import check_certificate
    from flipwise.solver.flips.checking.evidence import Rejected

    if isinstance(certificate, str | bytes):
        certificate = parse_json(certificate, "the certificate")
    if not isinstance(certificate, dict):
        raise InputError(f"the certificate must be a JSON object, not {quote(certificate)}")
    try:
        bound = check_certificate(puzzle, rule, versioned(certificate, "the certificate"))
    except Rejected as error:
        return replace(verdict, reason=f"the certificate is rejected: {error}")
    return replace(verdict, lower_bound=bound)


def _after_the_win(position: Position, moves: list[Move]) -> int | None:
    """The number of the first move that follows the win. All but the last can be played."""
    for number, move in enumerate(moves, 1):
        if position.won:
            return number
        if number < len(moves):
            position.flip(move.remove)
    return None


def _false_claim(puzzle: Puzzle, rule: Rule, result: Replay, claims: dict[str, Any]) -> str | None:
    """What is untrue in a solution's other keys, if anything."""
    length = len(result.flips) - len(puzzle.moves)
    if claims.get("length") not in (None, length, str(length)):
        return f"the solution gives its length as {quote(claims['length'])}, but has {length} flips"
    colours = claims.get("colouring")
    if colours is None or rule is not Rule.SIGNED:
        return None
    edges = (*polygon_sides(puzzle.n), *puzzle.start, *(flip.add for flip in result.flips))
    if not isinstance(colours, list) or len(colours) != puzzle.n:
        return f"the solution's colouring does not list {puzzle.n} colours"
    if any(type(colour) is not int or not 0 <= colour < 4 for colour in colours):
        return "the solution's colouring has a colour other than 0 to 3"
    if clash := next(((a, b) for a, b in edges if colours[a] == colours[b]), None):
        return f"the solution's colouring gives both ends of {puzzle.label(clash)} one colour"
    signs = [
        {"triangle": [v + puzzle.base for v in t], "sign": sign_of([colours[v] for v in t])}
        for t in triangles(puzzle.n, puzzle.start)
    ]
    opposite = [entry | {"sign": -entry["sign"]} for entry in signs]  # type: ignore[operator]
    if claims.get("signs") not in (None, signs, opposite):
        return "the solution's signs are not those of its colouring"
    return None
