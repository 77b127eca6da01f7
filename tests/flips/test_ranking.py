"""Rankings at the game's largest size, where one end of the search can run out of positions."""

import pytest

from benchmarks.suites.soak import faults, position
from flipwise.solver import hint


@pytest.mark.parametrize("seed", [8, 4498, 83090])
def test_every_move_is_ranked(seed):
    result = hint(f"?n=17&seed={seed}", rank=True, review=True, threads=2)
    assert [row.status for row in result.ranking] == ["optimal"] * 14
    assert result.ranking[0].remaining == result.remaining - 1
    assert result.ranking[-1].remaining <= result.remaining + 1


@pytest.mark.parametrize("threads", [1, 2])
def test_neighbouring_positions_agree(threads):
    """A seeded cut of the soak benchmark."""
    assert [faults(position(seed), threads) for seed in (0, 1, 2, 4)] == [[]] * 4
