"""From a line of a batch to its row of results."""

from dataclasses import dataclass

from flipwise.solver.common.deadline import DEFAULT_TIME_LIMIT, Deadline
from flipwise.solver.common.errors import FlipwiseError, InputError, OutOfTime, Unwinnable
from flipwise.solver.flips.model.choices import Rule
from flipwise.solver.jobs.lines import Line

FORMAT_VERSION = 1

Row = dict[str, object]


@dataclass(frozen=True)
class Options:
    """What `solve` is asked for each line. Without a `rule`, each puzzle's own applies."""

    rule: Rule | None = None
    time_limit: float | None = DEFAULT_TIME_LIMIT


def opening(line: Line) -> Row:
    """The members that tie a row to its line."""
    tie = {"id": line.id, "line": line.number, "digest": line.digest}
    return tie | {"format_version": FORMAT_VERSION}


def head(line: Line, options: Options, own_rule: Rule = Rule.MAZE) -> Row:
    """And those by which a resumed run knows, without reading the puzzle, what was asked."""
    row = opening(line) | {"rule": str(options.rule or own_rule)}
    return row | ({} if own_rule is Rule.MAZE else {"own_rule": str(own_rule)})


def mismatch(row: Row, options: Options) -> str | None:
    """Why this row does not answer what is asked now."""
    rule = options.rule or row.get("own_rule", Rule.MAZE)
    return None if row["rule"] == rule else f"is under the {row['rule']} rule, not {rule}"


def failure(line: Line, error: Exception) -> Row:
    causes = {"input": InputError, "time": OutOfTime, "fault": Exception}
    cause = next(cause for cause, kind in causes.items() if isinstance(error, kind))
    message = str(error) if isinstance(error, FlipwiseError) else repr(error)
    where = f"line {line.number}"
    return {
        "error": message if message.startswith(where) else f"{where}: {message}",
        "cause": cause,
    }


def solve_line(options: Options, line: Line, deadline: Deadline) -> Row:
    """Run on a worker. Only workers load the solver."""
    from flipwise.solver.flips.solve import solve

    row = head(line, options)
    try:
        puzzle = line.puzzle()
        row = head(line, options, puzzle.rule_for())
        limit = deadline.within(options.time_limit)
        rule = puzzle.rule_for(options.rule)
        row |= {"warnings": list(puzzle.warnings)} if puzzle.warnings else {}
        return row | solve(puzzle, rule=rule, time_limit=limit, threads=1).to_json()
    except Unwinnable as verdict:
        return row | verdict.to_json()
    except Exception as error:  # whatever one line does, the rest go on
        return row | failure(line, error)
