"""Check a proof, in the DRAT format, that a formula has no model.

A proof is a list of lemmas and deletions. A lemma is accepted only if making all its literals false
leads to a conflict by unit propagation, over the formula and the lemmas before it. Every accepted
lemma therefore follows from the formula. The format also allows RAT steps, which do not follow from
it; they are refused, and the solver that writes our proofs takes none.

So a deletion can never make a false proof pass. It only saves time, and is ignored where the clause
is unknown or is the reason for a literal.

As in drat-trim (Wetzler, Heule and Hunt, 2014), a first pass takes the lemmas on trust until they
conflict. A second goes backwards, and checks only those that a checked conflict has used.
"""

import io
from collections.abc import Iterable, Iterator

from flipwise.solver.common.deadline import Deadline
from flipwise.solver.flips.checking.rejection import Rejected

Clause = list[int]  # its first two literals are the watched ones


def check_proof(formula: Iterable[Iterable[int]], proof: str, deadline: Deadline) -> None:
    """Raises `Rejected` unless the proof refutes the formula, and `OutOfTime` at the deadline."""
    clauses = []
    for literals in formula:
        clauses.append(list(dict.fromkeys(literals)))
        if len(clauses) % 4096 == 0:
            deadline.check()
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    checker = _Checker(variables)
    if checker.load(clauses):
        return
    history: list[tuple[int, Clause, int | None]] = []  # with the trail's length before a lemma
    for line, deletes, clause in _steps(proof, variables):
        deadline.check()
        if not deletes:
            history.append((line, clause, len(checker.trail)))
            if checker.add(clause):
                break
        elif deleted := checker.delete(clause):
            history.append((line, deleted, None))
    else:
        raise Rejected("it ends without a contradiction")
    for line, clause, length in reversed(history):
        deadline.check()
        if length is None:
            checker.watch(clause)
            continue
        checker.unwatch(clause)
        checker.backtrack(length)
        if id(clause) in checker.used and not checker.implies(clause):
            raise Rejected(f"line {line} does not follow by unit propagation")


def _steps(proof: str, variables: int) -> Iterator[tuple[int, bool, Clause]]:
    for line, text in enumerate(io.StringIO(proof), 1):
        if not (words := text.split()):
            continue
        deletes = words[0] == "d"
        try:
            *clause, end = map(int, words[deletes:])
        except ValueError:
            raise Rejected(f"line {line} is not a list of literals") from None
        if end or 0 in clause:
            raise Rejected(f"line {line} is not one clause that ends in 0")
        if max(map(abs, clause), default=0) > variables:
            raise Rejected(f"line {line} names a variable that the formula does not have")
        yield line, deletes, list(dict.fromkeys(clause))


class _Checker:
    """Lists are indexed by literal, so the negative ones count from the end."""

    def __init__(self, variables: int) -> None:
        size = 2 * variables + 1
        self.trail: list[int] = []  # the false literals, in order
        self.used: set[int] = set()  # the ids of the formula's clauses, and of the lemmas needed
        self._false = [False] * size
        self._reason: list[Clause | int] = [0] * size  # or the false literal of a binary clause
        self._explained = [False] * size  # the lemmas behind this false literal are in `used`
        self._partners: list[list[int]] = [[] for _ in range(size)]  # in the binary clauses
        self._used_watches: list[list[Clause]] = [[] for _ in range(size)]
        self._other_watches: list[list[Clause]] = [[] for _ in range(size)]
        self._by_literals: dict[tuple[int, ...], list[Clause]] = {}

    def load(self, formula: list[Clause]) -> bool:
        """Whether the formula conflicts on its own."""
        longer = []
        for clause in formula:
            if len(clause) == 2:
                self._partners[clause[0]].append(clause[1])
                self._partners[clause[1]].append(clause[0])
            else:
                self.used.add(id(clause))
                longer.append(clause)
        return any(self.add(clause) for clause in longer)

    def add(self, clause: Clause) -> bool:
        """Take a clause on trust. Whether there is now a conflict."""
        false, start = self._false, len(self.trail)
        clause.sort(key=false.__getitem__)
        self.watch(clause)
        self._by_literals.setdefault(tuple(sorted(clause)), []).append(clause)
        if not clause or false[clause[0]]:
            self._explain(clause)
            return True
        if (len(clause) == 1 or false[clause[1]]) and not false[-clause[0]]:
            self._falsify(-clause[0], clause)
        return self._conflicts(start)

    def delete(self, literals: Clause) -> Clause | None:
        copies = self._by_literals.get(tuple(sorted(literals)))
        if not copies or len(literals) < 2:
            return None
        clause = copies[-1]
        if self._false[-clause[0]] and self._reason[-clause[0]] is clause:
            return None
        self.unwatch(copies.pop())
        return clause

    def watch(self, clause: Clause) -> None:
        watches = self._used_watches if id(clause) in self.used else self._other_watches
        for literal in clause[:2] if len(clause) > 1 else ():
            watches[literal].append(clause)

    def unwatch(self, clause: Clause) -> None:
        watches = self._used_watches if id(clause) in self.used else self._other_watches
        for literal in clause[:2] if len(clause) > 1 else ():
            watches[literal] = [other for other in watches[literal] if other is not clause]

    def backtrack(self, length: int) -> None:
        false, explained = self._false, self._explained
        for literal in self.trail[length:]:
            false[literal] = explained[literal] = False
        del self.trail[length:]

    def implies(self, lemma: Clause) -> bool:
        false, start = self._false, len(self.trail)
        for literal in lemma:
            if false[-literal]:
                self._explain(-literal)
                break
            if not false[literal]:
                self._falsify(literal, 0)
        else:
            if not self._conflicts(start):
                return False
        self.backtrack(start)
        return True

    def _falsify(self, literal: int, reason: Clause | int) -> None:
        self._false[literal], self._reason[literal] = True, reason
        self.trail.append(literal)

    def _conflicts(self, start: int) -> bool:
        """Propagate the trail from `start`. Unused lemmas are tried last, so that few join."""
        false, reason, trail, partners = self._false, self._reason, self.trail, self._partners
        used_watches, other_watches = self._used_watches, self._other_watches
        first = second = start
        while True:
            if first < len(trail):
                literal, watches = trail[first], used_watches
                first += 1
                for other in partners[literal]:
                    if not false[-other]:
                        if false[other]:
                            self._explain(literal, other)
                            return True
                        false[-other], reason[-other] = True, literal
                        trail.append(-other)
            elif second < len(trail):
                literal, watches = trail[second], other_watches
                second += 1
            else:
                return False
            if not (watching := watches[literal]):
                continue
            watches[literal] = kept = []
            waiting = iter(watching)
            for clause in waiting:
                other = clause[0]
                if other == literal:
                    other = clause[1]
                if false[-other]:
                    kept.append(clause)
                    continue
                clause[0], clause[1] = other, literal
                for free in clause:
                    if not false[free] and free != other:
                        clause[clause.index(free)], clause[1] = literal, free
                        watches[free].append(clause)
                        break
                else:
                    kept.append(clause)
                    if false[other]:
                        kept += waiting
                        self._explain(clause)
                        return True
                    false[-other], reason[-other] = True, clause
                    trail.append(-other)

    def _explain(self, *conflict: Clause | int) -> None:
        """Mark as used these clauses, and all that made their literals, or these, false."""
        false, explained, reason = self._false, self._explained, self._reason
        causes = list(conflict)
        while causes:
            cause = causes.pop()
            if isinstance(cause, list):
                if id(cause) not in self.used:
                    self.unwatch(cause)
                    self.used.add(id(cause))
                    self.watch(cause)
                causes += cause
            elif false[cause] and not explained[cause]:
                explained[cause] = True
                causes.append(reason[cause])
