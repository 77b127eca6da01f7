"""However a certificate is altered, it never verifies a bound above the exhaustive distance.

Only the public `certify` and `verify` are used, and the alterations know no key but `drat`,
`horizon` and `weights`, so they reach every kind of evidence.
"""

import copy
import hashlib
import json
import random

import pytest

from flipwise.solver import InputError, certify, solve, verify
from tests.support import DATA, rows

FALSE = DATA / "false-certificate.json"
LONG_WAY = "1-4, 2-6, 1-4, 1-6, 2-4, 2-6, 4-6, 3-6"


def cases():
    """A puzzle, how to solve it, and its distance by exhaustive search."""
    distances = [row for row in rows("distances.jsonl") if 7 <= row["n"] <= 10 and "maze" in row]
    harder = [row for row in distances if row["maze"] > row["free"]]
    for row in (harder[0], harder[-1]):
        for rule in ("free", "signed", "maze"):
            yield ends(row), {"rule": rule}, row[rule]
    for row in rows("hints.jsonl")[1:8:6]:
        yield ends(row) | {"moves": row["moves"]}, {}, row["remaining"]


def ends(row):
    return {key: row[key] for key in ("n", "points", "start", "target") if key in row}


def places(value):
    """Every (container, key) in a document; a long list of numbers counts as one value."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list) and key not in ("weights", "puzzle"):
            yield from places(value[key])


def forged_proof(rng, proof):
    lines = proof.splitlines() or ["0"]
    at, literal = rng.randrange(len(lines)), rng.choice((1, -1)) * rng.randint(1, 900)
    holding = [f"d {line}" for line in lines if str(-literal) in line.split() and line[0] != "d"]
    choices = (
        lines[:at],
        lines[at:],
        [*lines[:at], *holding, f"{literal} 0"],
        [f"{literal} 0", f"{-literal} 0"],
        [f"{literal} {-literal} 0", f"{literal} {literal} 0", *lines],
        [line for line in lines if line[0] != "d"][::-1],
        [line.partition(" ")[2] or line for line in lines],
    )
    return "\n".join([*rng.choice(choices), "0"])


def forged_weights(rng, weights):
    factor = rng.choice((0, -1, 2, 2**20, 2**40, 2**62))
    choices = (
        [weight * factor for weight in weights],
        [weight + factor for weight in weights],
        [weight + factor * (rng.random() < 0.1) for weight in weights],
        [weight + rng.randint(-2, 2) for weight in weights],
        [weight / 2 for weight in weights],
        weights[1:],
    )
    return rng.choice(choices)


def alter(rng, certificate, donor):
    spots = [spot for spot in places(certificate) if spot[1] not in ("puzzle", "lower_bound")]
    evidence = [spot for spot in spots if spot[1] in ("drat", "horizon", "weights")]
    holder, key = rng.choice(evidence if evidence and rng.random() < 0.5 else spots)
    value = holder[key]
    others = [copy.deepcopy(h[k]) for h, k in places(donor) if k == key]
    if key == "drat" and isinstance(value, str):
        holder[key] = forged_proof(rng, value)
        holder["horizon"] = donor["lower_bound"]
    elif key == "weights" and isinstance(value, list) and rng.random() < 0.8:
        holder[key] = forged_weights(rng, value)
    elif key == "weights":
        holder.update(horizon=donor["lower_bound"], drat=forged_proof(rng, ""))
    elif type(value) is int:
        holder[key] = value + rng.choice((-1, 1, 1, 2, -value, 10**30))
    elif isinstance(value, list) and value and rng.random() < 0.7:
        holder[key] = rng.choice(([], value[1:], value[:-1], value * 2, value[:1], value[::-1]))
    elif others and rng.random() < 0.6:
        holder[key] = rng.choice(others)
    elif rng.random() < 0.5:
        del holder[key]
    else:
        holder[key] = rng.choice(({}, [], None, True, "0"))


def sealed(certificate):
    content = json.dumps(certificate, sort_keys=True).encode()
    return certificate | {"sha256": hashlib.sha256(content).hexdigest()}


def unsealed(certificate):
    return {key: value for key, value in certificate.items() if key != "sha256"}


@pytest.mark.parametrize(("puzzle", "options", "distance"), list(cases()))
def test_no_alteration_proves_more_than_the_distance(puzzle, options, distance):
    solution, rng = solve(puzzle, **options), random.Random(distance)
    true = unsealed(certify(solution))
    assert verify(puzzle, solution, certificate=sealed(true)).lower_bound == distance
    weighed = 0
    for _ in range(60):
        forged = copy.deepcopy(true) | {"lower_bound": distance + 1}
        for _ in range(rng.randint(1, 3)):
            alter(rng, forged, true)
        forged = rng.choice((unsealed, sealed))(forged)
        try:
            verdict = verify(puzzle, solution, certificate=forged)
        except InputError:
            continue
        assert not verdict.valid and verdict.lower_bound is None, forged
        weighed += "proves only" in verdict.reason or "DRAT" in verdict.reason
    assert weighed >= 5  # not all were turned away for their form


def test_a_proof_that_deletes_its_way_to_a_contradiction(cli):
    result = cli("verify", "?n=7&seed=42", LONG_WAY, "--certificate", FALSE)
    assert result.code == 1 and "does not follow by unit propagation" in result.out + result.err
