"""The census's inner loops. A 64-bit word carries 64 breadth-first searches at once."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from flipwise.solver.common.kernel import kernel

Array = NDArray[Any]

PLANES = 6
UNREACHED = 2**PLANES - 1  # far beyond the diameter of any polygon that fits in memory


@kernel
def list_members(colours: Array, catalans: Array, scratch: Array) -> Array:
    """The numbers, rising, of the triangulations that `colours` colours properly."""
    n = len(colours)
    begin = np.zeros((n, n), dtype=np.int64)
    end = np.zeros((n, n), dtype=np.int64)
    used = 1
    scratch[0] = 0
    for a in range(n - 1):
        end[a, a + 1] = 1
    for span in range(2, n):
        for a in range(n - span):
            b = a + span
            if colours[a] == colours[b]:
                continue
            begin[a, b] = used
            offset = 0
            for apex in range(a + 1, b):
                stride = catalans[b - apex - 1]
                for left in range(begin[a, apex], end[a, apex]):
                    base = offset + scratch[left] * stride
                    for right in range(begin[apex, b], end[apex, b]):
                        scratch[np.uint64(used)] = base + scratch[np.uint64(right)]
                        used += 1
                offset += catalans[apex - a - 1] * stride
            end[a, b] = used
    return scratch[begin[0, n - 1] : end[0, n - 1]]


@kernel
def number_members(
    listed: Array, least: Array, floor: int, previous: Array, position: Array
) -> tuple[Array, int]:
    """Order the members with the classes from `floor` first, and count those.

    `position` then holds each member's index, and -1 for all other triangulations.
    """
    for number in previous:
        position[number] = -1
    members = np.empty_like(listed)
    front, back = 0, len(listed) - 1
    for number in listed:
        ahead = int(least[number] >= floor)
        index = front if ahead else back
        members[index], position[number] = number, index
        front, back = front + ahead, back - 1 + ahead
    return members, front


@kernel
def find_starts(copies: Array, position: Array, starts: Array) -> Array:
    """Rows of (symmetry, source, member) for each copy of a source that is a member."""
    found = 0
    for symmetry in range(copies.shape[0]):
        for source in range(copies.shape[1]):
            member = position[copies[symmetry, source]]
            if member >= 0:
                starts[found, 0], starts[found, 1], starts[found, 2] = symmetry, source, member
                found += 1
    return starts[:found]


@kernel
def list_edges(members: Array, position: Array, flips: Array) -> Array:
    """Each flip between two members, once, as a row of their indices."""
    edges = np.empty((len(members) * flips.shape[1] // 2 + 1, 2), dtype=np.uint32)
    found = 0
    for index in range(len(members)):
        number = members[index]
        for slot in range(flips.shape[1]):
            other = position[flips[number, slot]]
            edges[np.uint64(found), 0] = index
            edges[np.uint64(found), 1] = max(other, 0)
            found += other > index
    return edges[:found]


@kernel
def flood(edges: Array, starts: Array, planes: Array) -> None:
    """Search from up to 64 starts. `planes[p, v]` gets bit `p` of each distance to member `v`.

    Start `i` has bit `i % 8 * 8 + i // 8`, so that a shift and a mask bring eight into bytes.
    """
    size = planes.shape[1]
    seen = np.zeros(size, dtype=np.uint64)
    for lane in range(len(starts)):
        seen[starts[lane, 2]] |= np.uint64(1) << np.uint64(lane % 8 * 8 + lane // 8)
    grown = seen.copy()
    planes[:] = 0
    for level in range(1, UNREACHED + 1):
        for edge in range(len(edges)):
            u, v = edges[edge, 0], edges[edge, 1]
            grown[u] |= seen[v]
            grown[v] |= seen[u]
        for p in range(PLANES):  # add one to every distance that is still open
            plane = planes[p]
            for v in range(size):
                plane[v] ^= ~seen[v]
            if level >> p & 1:
                break
        change = np.uint64(0)
        for v in range(size):
            change |= grown[v] ^ seen[v]
            seen[v] = grown[v]
        if not change:
            break
    for p in range(PLANES):
        plane = planes[p]
        for v in range(size):
            plane[v] |= ~seen[v]


@kernel
def keep_least(planes: Array, starts: Array, members: Array, images: Array, table: Array) -> None:
    """Lower `table[source, target]` to the distances to `members`, undoing each symmetry."""
    size = len(members)
    packed = np.empty(size, dtype=np.uint64)
    targets = np.empty(size, dtype=np.uint32)
    symmetry = -1
    for lane in range(len(starts)):
        if lane % 8 == 0:
            packed[:] = 0
            for p in range(PLANES):
                plane, down, up = planes[p], np.uint64(lane // 8), np.uint64(p)
                for v in range(size):
                    packed[v] |= (plane[v] >> down & np.uint64(0x0101010101010101)) << up
        if starts[lane, 0] != symmetry:
            symmetry = starts[lane, 0]
            image = images[symmetry]
            for v in range(size):
                targets[v] = image[members[v]]
        row, shift = table[starts[lane, 1]], np.uint64(lane % 8 * 8)
        for v in range(size):
            target = targets[v]
            row[target] = min(row[target], np.uint8(packed[v] >> shift & np.uint64(255)))


@kernel
def count_values(row: Array, least: Array, source: int) -> Array:
    """How often each distance occurs: once in the source's class, twice in a later class."""
    counts = np.zeros((4, UNREACHED + 1), dtype=np.int64)  # runs of one value use four counters
    for target in range(len(row)):
        counts[target & 3, row[target]] += int(least[target] >= source) + int(
            least[target] > source
        )
    total: Array = counts[0] + counts[1] + counts[2] + counts[3]
    return total


@kernel
def mark_shared(starts: Array, members: Array, images: Array, shared: Array) -> None:
    """Set each start's bit in `shared[source // 64, target]` for all members as targets."""
    bits = np.uint64(0)
    for index in range(len(starts)):
        symmetry, source = starts[index, 0], starts[index, 1]
        bits |= np.uint64(1) << np.uint64(source % 64)
        after = min(index + 1, len(starts) - 1)
        if after == index or starts[after, 0] != symmetry or starts[after, 1] >> 6 != source >> 6:
            image, row = images[symmetry], shared[source >> 6]
            for number in members:
                row[image[number]] |= bits
            bits = np.uint64(0)


@kernel
def free_step(flips: Array, seen: Array, grown: Array) -> None:
    """One more flip, of any diagonal."""
    for number in range(len(seen)):
        bits = seen[number]
        for slot in range(flips.shape[1]):
            bits |= seen[flips[number, slot]]
        grown[number] = bits


@kernel
def maze_step(
    first: int, stop: int, moves: Array, white: Array, seen: Array, grown: Array, reached: Array
) -> bool:
    """One more maze move into the triangulations `first..stop`. True if that finds a new state.

    `seen[t, red]` holds the searches that have been at triangulation `t` with the slots in `red`
    red. `moves[t, slot]` gives the move that brings the diagonal in `slot`: the triangulation and
    slot that it leaves, the diagonal removed, and which of the other slots it toggles.
    """
    one, change = np.uint64(1), np.uint64(0)
    for number in range(first, stop):
        old, new = seen[number], grown[number]
        for red in range(len(new)):
            new[red] = old[red]
        for slot in range(moves.shape[1]):
            before, whites = seen[moves[number, slot, 0]], white[moves[number, slot, 2]]
            bit = one << np.uint64(moves[number, slot, 1])
            toggled = np.uint64(moves[number, slot, 3])
            above_new, above_old = ~((one << np.uint64(slot)) - one), ~(bit - one)
            for index in range(len(new) // 2):
                others = np.uint64(index)
                earlier = others ^ toggled
                green = earlier + (earlier & above_old)  # the same bits, with a 0 put in at `bit`
                new[others + (others & above_new)] |= before[green] | before[green | bit] & whites
        anywhere = np.uint64(0)
        for red in range(len(new)):
            anywhere |= new[red]
            change |= new[red] ^ old[red]
        reached[number] = anywhere
    return bool(change)


@kernel
def join_states(
    first: int, stop: int, flips: Array, values: Array, colours: int, words: int, forest: Array
) -> None:
    """Join each state of the triangulations `first..stop` to those that its flips lead to.

    `forest` has each state's parent, or for a root its tree's size, negated.
    """
    for number in range(first, stop):
        for slot in range(flips.shape[1]):
            low, high = values[number, slot, 0], values[number, slot, 1]
            for colour in range(colours):
                old = number * words + colour * (low + high)
                new = int(flips[number, slot]) * words + (colour + 1) % colours * (low + high)
                for above in range(0, words, high * colours):  # the other digits, in three runs
                    for between in range(above, above + high, low * colours):
                        for others in range(between, between + low):
                            _join(forest, _root(forest, old + others), _root(forest, new + others))


def _root(forest: Array, state: int) -> int:
    while forest[state] >= 0:
        parent = forest[state]
        if forest[parent] >= 0:
            forest[state] = forest[parent]
        state = parent
    return state


def _join(forest: Array, one: int, other: int) -> None:
    if one != other:
        large, small = (one, other) if forest[one] <= forest[other] else (other, one)
        forest[large] += forest[small]
        forest[small] = large
