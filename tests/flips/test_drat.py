"""The proof checker, against brute force and against a checker too plain to be wrong."""

import random
from itertools import combinations, product

import pytest
from pysat.solvers import Cadical195

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.common.errors import OutOfTime
from flipwise.solver.flips.checking.drat import check_proof
from flipwise.solver.flips.checking.rejection import Rejected


def accepts(formula, proof):
    try:
        check_proof(formula, proof, Deadline())
    except Rejected:
        return False
    return True


def satisfiable(formula, variables):
    models = product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(not set(model).isdisjoint(clause) for clause in formula) for model in models)


def follows(formula, lemma):
    true = {-literal for literal in lemma}
    while not any(-literal in true for literal in true):
        rests = [{x for x in clause if -x not in true} for clause in formula]
        if not all(rests):
            break
        units = {x for rest in rests if len(rest) == 1 for x in rest}
        if units <= true:
            return False
        true |= units
    return True


def random_clause(rng, variables, sizes):
    """With repeated and opposite literals now and then."""
    return [rng.choice((1, -1)) * rng.randint(1, variables) for _ in range(rng.choice(sizes))]


def random_formula(rng, variables):
    clauses = [random_clause(rng, variables, (2, 3, 3, 3, 4)) for _ in range(5 * variables)]
    return [*clauses, list(range(1, variables + 1)), random_clause(rng, variables, (1, 2, 3))]


def line(clause):
    return " ".join(map(str, (*clause, 0)))


def pigeons(holes):
    sits = [[p * holes + h + 1 for h in range(holes)] for p in range(holes + 1)]
    return sits + [[-a[h], -b[h]] for a, b in combinations(sits, 2) for h in range(holes)]


def test_no_proof_refutes_a_satisfiable_formula():
    rng, tried = random.Random(1), 0
    for _ in range(250):
        variables = rng.randint(2, 6)
        formula = random_formula(rng, variables)
        for _ in range(12 * satisfiable(formula, variables)):
            known, lines = list(formula), []
            for _ in range(rng.randint(0, 14)):
                if rng.random() < 0.4:
                    lines.append("d " + line(rng.choice(known)))
                else:
                    fresh = random_clause(rng, variables, (1, 1, 2, 2, 3))
                    known.append(rng.choice((fresh, fresh, fresh, rng.choice(known))))
                    lines.append(line(known[-1]))
            assert not accepts(formula, "\n".join([*lines, "0"])), (formula, lines)
            tried += 1
    assert tried > 1000


def test_every_proof_by_unit_propagation_is_accepted():
    rng, refuted = random.Random(2), 0
    for _ in range(150):
        variables = rng.randint(4, 7)
        formula = random_formula(rng, variables) + random_formula(rng, variables)[:8]
        known, lines = list(formula), []
        while not satisfiable(known, variables) and not follows(known, []):
            if follows(known, lemma := random_clause(rng, variables, (1, 2, 2, 3))):
                known.append(lemma)
                lines.append(line(lemma))
            if rng.random() < 0.1:
                at = rng.randrange(len(known))
                if follows(rest := known[:at] + known[at + 1 :], known[at]):
                    lines.append("d " + line(known[at][::-1]))
                    known = rest
        if lines:
            assert accepts(formula, "\n".join([*lines, "0"])), (formula, lines)
            refuted += 1
    assert refuted > 40


def test_a_solver_s_proof_needs_every_clause_of_a_minimal_formula():
    formula = pigeons(5)
    with Cadical195(bootstrap_with=formula, with_proof=True) as solver:
        assert not solver.solve()
        proof = "\n".join([*solver.get_proof(), "0"])
    assert accepts(formula, proof)
    for at in range(0, len(formula), 3):
        assert not accepts(formula[:at] + formula[at + 1 :], proof)


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        ("d -1 2 0\n-2 0\n0", "line 2 does not follow"),
        ("d 1 0\n-1 0\n0", "line 2 does not follow"),
        ("-2 -2 0\n-2 -2 0\n0", "line 1 does not follow"),
        ("2 -2 0\n0", "line 2 does not follow"),
        ("", "ends without a contradiction"),
        ("3 0\n-3 0\n0", "line 1 names a variable"),
        (f"{2**64 + 1} 0\n0", "line 1 names a variable"),
        ("9" * 5000 + " 0", "line 1 is not a list"),
        ("\nd\n0", "line 2 is not a list"),
        ("1 0 2 0", "line 1 is not one clause"),
        ("-2", "line 1 is not one clause"),
    ],
    ids=range(11),
)
def test_false_proofs(proof, reason):
    with pytest.raises(Rejected, match=reason):
        check_proof([[1], [-1, 2]], proof, Deadline())


def test_the_deadline_is_no_verdict():
    with pytest.raises(OutOfTime):
        check_proof(pigeons(3), "1 0\n0", Deadline(0))
