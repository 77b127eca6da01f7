"""The one table of what can be tuned. Work is budgeted in counts, never in seconds, so that with
one thread the same seed gives the same answer on any machine that finishes in time.
"""

from dataclasses import dataclass

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.flips.model.choices import Engine


@dataclass(frozen=True)
class Parameters:
    engine: Engine = Engine.AUTO  # what closes the gap that the flow bound leaves
    seed: int = 0
    threads: int = 1

    # Parallel flips
    quick_reach: int = 300_000  # flips in reach of one end, for the first bound and repairs

    def __post_init__(self) -> None:
        for name, least in (("threads", 1), ("seed", 0)):
            if type(value := getattr(self, name)) is not int or value < least:
                raise InputError(f"{name} must be {least} or more, not {quote(value)}")
