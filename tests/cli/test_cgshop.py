import json
from itertools import combinations

import pytest

from tests.flips.point_sets import cross, is_empty
from tests.support import ROOT

EXAMPLE = ROOT / "examples" / "eight-points.json"


def written(cli, tmp_path, instance, *options):
    result = cli("solve", instance, "--cgshop", tmp_path / "out.json", *options)
    assert (result.code, result.err) == (0, "")
    return json.loads((tmp_path / "out.json").read_text())


def played(points, edges, steps):
    """The challenge's rules, from their published description."""
    edges = {tuple(sorted(edge)) for edge in edges}
    for step in steps:
        faces = [
            {*corners}
            for corners in combinations(range(len(points)), 3)
            if edges.issuperset(combinations(corners, 2)) and is_empty(points, corners)
        ]
        for edge in map(tuple, step):
            first, second = (face for face in faces if face.issuperset(edge))
            faces = [face for face in faces if face not in (first, second)]
            other = tuple(sorted(first ^ second))
            assert cross(points, edge, other)
            edges ^= {edge, other}
    return edges


@pytest.mark.parametrize("pair", [(0, 1), (1, 0)])
def test_both_triangulations_end_at_one(cli, tmp_path, pair):
    instance = json.loads(EXAMPLE.read_text())
    solution = written(cli, tmp_path, EXAMPLE, "--pair", *pair)
    ways = solution.pop("flips")
    assert solution == {"content_type": "CGSHOP2026_Solution", "instance_uid": "eight-points"}
    points = [*zip(instance["points_x"], instance["points_y"], strict=True)]
    one, other = map(played, [points] * 2, instance["triangulations"], ways)
    assert one == other and sum(map(len, ways)) == 4
    assert cli("verify", EXAMPLE, tmp_path / "out.json").code == 0


def test_the_organisers_checker_accepts_the_optima(cli, tmp_path, public):
    reason = "the organisers' checker, which is built from source, is not installed"
    check = pytest.importorskip("cgshop2026_pyutils.verify", reason=reason)
    folder = public / "points" / "cgshop"
    answers = map(json.loads, (folder / "answers.jsonl").read_text().splitlines())
    for at, row in enumerate(row for row in answers if "parallel" in row):
        instance = check.CGSHOP2026Instance.model_validate_json((folder / row["file"]).read_text())
        ours = written(cli, tmp_path, folder / row["file"], "--pair", at % 2, 1 - at % 2)
        solution = check.CGSHOP2026Solution.model_validate(ours)
        assert check.check_for_errors(instance, solution) == []
        assert solution.objective_value == row["parallel"]
        solution.flips[at % 2].pop()
        assert check.check_for_errors(instance, solution) != []


def test_what_is_no_whole_instance_is_refused(cli, tmp_path):
    instance, out = json.loads(EXAMPLE.read_text()), tmp_path / "out.json"
    (copy := tmp_path / "copy.json").write_text(EXAMPLE.read_text())
    instance["triangulations"] *= 2
    (four := tmp_path / "four.json").write_text(json.dumps(instance))
    for arguments, why in (
        (("?n=7&seed=1", "--cgshop", out), "instance_uid"),
        ((EXAMPLE, "--start", "delaunay", "--cgshop", out), "instance_uid"),
        ((four, "--pair", 0, 1, "--cgshop", out), "this one has 4"),
        ((EXAMPLE, "--pair", 1, 1, "--cgshop", out), "the same one"),
        ((EXAMPLE, "--moves", "0-2", "--cgshop", out), "would change its start"),
        ((EXAMPLE, "--engine", "cp", "--cgshop", out), "only the sat engine"),
        ((copy, "--cgshop", copy), "overwrite the input"),
    ):
        result = cli("solve", *arguments)
        assert result.code == 2 and why in result.err and not result.out
    assert not out.exists() and copy.read_text() == EXAMPLE.read_text()
