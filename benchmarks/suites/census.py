"""The census: whole processes on all cores, with kernels cached.

The baseline runs SciPy's compiled shortest paths, a source at a time, over the same subgraphs with
the same use of symmetry. Both sides of that row run on one core, and must give the same distances.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from benchmarks.harness import Row, run_flipwise, timed
from flipwise.solver.census.catalogue import Catalogue, catalogue
from flipwise.solver.census.colourings import meetings
from flipwise.solver.census.survey import signed_distances
from flipwise.solver.common.deadline import Deadline

# Rule, vertices, and the targets in seconds and megabytes.
RUNS = (
    ("signed", 10, 5, None),
    ("signed", 11, 60, None),
    ("signed", 12, 1800, 2000),
    ("signed", 13, None, None),
    ("free", 12, None, None),
    ("free", 13, None, None),
    ("maze", 11, None, None),
    ("maze", 12, None, None),
)


def run(quick: bool) -> Iterator[Row]:
    for rule in ("signed", "free", "maze"):
        run_flipwise("census", 10, "--rule", rule)
    for rule, n, seconds, megabytes in RUNS:
        if not (quick and n > 11):
            yield _whole_process(rule, n, seconds, megabytes)
    yield _against_scipy(10 if quick else 11)


def _whole_process(rule: str, n: int, seconds: int | None, megabytes: int | None) -> Row:
    with tempfile.TemporaryDirectory() as folder:  # so that nothing is resumed
        fresh = Path(folder, "checkpoint.jsonl")
        process = run_flipwise("census", n, "--rule", rule, "--json", "--checkpoint", fresh)
    if process.code:
        raise RuntimeError(f"the {rule} census of {n} ended with code {process.code}")
    work = f"Census, {rule}, {n} vertices ({json.loads(process.output)['pairs']:,} pairs)"
    measured = f"{process.seconds:.1f} s, {process.megabytes:.0f} MB"
    if seconds is None:
        return Row(work, measured)
    target = f"{seconds:,} s" + (f", {megabytes:,} MB" if megabytes else "")
    met = process.seconds <= seconds and (not megabytes or process.megabytes <= megabytes)
    return Row(work, measured, target=target, met=met)


def _against_scipy(n: int) -> Row:
    book = catalogue(n, Deadline())
    signed_distances(book, book.sources, Deadline())
    ours, table = timed(lambda: signed_distances(book, book.sources, Deadline()))
    theirs, expected = timed(lambda: _scipy_distances(book))
    if not np.array_equal(table, expected):
        raise RuntimeError("the kernel and SciPy disagree")
    baseline = f"SciPy {theirs:.2f} s: {theirs / ours:.0f} times slower"
    return Row(f"Signed distances at {n} vertices, one core", f"{ours:.3f} s", baseline)


def _scipy_distances(book: Catalogue) -> NDArray[np.float64]:
    table = np.full((len(book.sources), len(book)), np.inf)
    for subgraph, starts in meetings(book, book.sources, Deadline()):
        edges, size = subgraph.edges(), len(subgraph.members)
        graph = coo_array((np.ones(len(edges)), edges.T.astype(np.int32)), shape=(size, size))
        rows = shortest_path(graph.tocsr(), "D", False, unweighted=True, indices=starts[:, 2])
        for (symmetry, source, _), distances in zip(starts, rows, strict=True):
            targets = book.images[symmetry, subgraph.members]
            table[source, targets] = np.minimum(table[source, targets], distances)
    return table
