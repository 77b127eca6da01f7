import pytest

from flipwise.solver import InputError, merge_outlines


def same_cycle(outline, expected):
    return len(outline) == len(expected) and "".join(outline) in 2 * expected


def test_the_published_examples():
    assert merge_outlines("abef", "bcde") == list("fabcde")
    assert merge_outlines("abghef", "bcdehg") == list("fabcde")


@pytest.mark.parametrize("turn", range(6))
def test_any_start_and_either_direction(turn):
    first, second = "abghef"[turn:] + "abghef"[:turn], "bcdehg"
    assert same_cycle(merge_outlines(first, second), "abcdef")
    assert same_cycle(merge_outlines(first, second[::-1]), "abcdef")


def test_a_tree_of_folds():
    assert same_cycle(merge_outlines("abxyxzwzxbef", "bcde"), "abcdef")


def test_a_ring_keeps_a_bridge_until_its_hole_is_filled():
    ring = merge_outlines("abhglkef", "bcdekjih")
    assert sorted(ring) in (sorted("abcdefghijkl" + bridge) for bridge in ("bh", "ek"))
    assert same_cycle(merge_outlines(ring, "ghijkl"), "abcdef")


@pytest.mark.parametrize(("second", "cause"), [("cde", "share no edge"), ("ab", "three vertices")])
def test_outlines_that_cannot_merge(second, cause):
    with pytest.raises(InputError, match=cause):
        merge_outlines("abc", second)
