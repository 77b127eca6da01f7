"""What `correspond` returns."""

from dataclasses import dataclass
from typing import Any, Literal

from flipwise.solver.common.drawable import Drawable
from flipwise.solver.correspondence.checks import Check
from flipwise.solver.correspondence.signing import Failure
from flipwise.solver.correspondence.sphere import Sphere
from flipwise.solver.flips.model.puzzle import Flip, Puzzle

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Row:
    """A common colouring, and the fewest flips known under it."""

    colouring: tuple[int, ...]
    frozen: bool  # it has three colours, and so permits no flip
    status: Literal["optimal", "feasible", "impossible", "unknown"]
    length: int | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"colouring": list(self.colouring)}


@dataclass(frozen=True)
class Correspondence(Drawable):
    """A path and a colouring that belong together, or why the given path has no colouring.

    `tait` and `heawood` follow the order of the sphere's edges and faces. `shortest` says that no
    shorter path exists under this colouring; another colouring may have one.
    """

    status: Literal["confirmed", "rejected", "unknown"]
    direction: Literal["colouring_to_path", "path_to_colouring"]
    puzzle: Puzzle
    sphere: Sphere
    flips: tuple[Flip, ...] = ()
    shortest: bool = False
    colouring: tuple[int, ...] = ()
    tait: tuple[int, ...] = ()
    heawood: tuple[int, ...] = ()
    checks: tuple[Check, ...] = ()
    failure: Failure | None = None
    colourings: tuple[Row, ...] | None = None
    unfinished: str | None = None
    warnings: tuple[str, ...] = ()

    def __repr__(self) -> str:
        detail = self.failure.reason if self.failure else self.unfinished
        if self.status == "confirmed":
            digits = "".join(map(str, self.colouring[:24])) + "..." * (self.puzzle.n > 24)
            detail = f"colouring {digits}, length {len(self.flips):,}"
        return f"<Correspondence: {self.status}, {self.puzzle.n:,} vertices, {detail}>"

    def to_json(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            **self.puzzle.to_json(),
            "format_version": FORMAT_VERSION,
            "status": self.status,
            "direction": self.direction,
        }
        if self.status == "confirmed":
            record |= self._views()
        if self.failure:
            record |= {"move": self.failure.move, "reason": self.failure.reason}
        if self.colourings is not None:
            record["colourings"] = [row.to_json() for row in self.colourings]
        if self.unfinished:
            record["unfinished"] = self.unfinished
        if self.warnings:
            record["warnings"] = list(self.warnings)
        return record

    def _views(self) -> dict[str, Any]:
        def named(vertices: tuple[int, ...]) -> list[int]:
            return [v + self.puzzle.base for v in vertices]

        return {
            "colouring": list(self.colouring),
            "length": len(self.flips),
            "shortest": self.shortest,
            "flips": [flip.to_json(self.puzzle.base) for flip in self.flips],
            "edges": [
                {"ends": named(edge.ends), "part": edge.part, "tait": colour}
                for edge, colour in zip(self.sphere.edges, self.tait, strict=True)
            ],
            "faces": [
                {"corners": named(f.corners), "edges": list(f.edges), "half": f.half, "sign": sign}
                for f, sign in zip(self.sphere.faces, self.heawood, strict=True)
            ],
            "checks": [check.to_json() for check in self.checks],
        }
