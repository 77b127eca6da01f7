"""What the formats that are written a row at a time share: comments, numbers and names."""

import re

from flipwise.solver.common.text import CELL_ERROR

COMMENT = re.compile(rf"(?!{CELL_ERROR.pattern})[#%]|//|```|sep=.?$")
NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.IGNORECASE)

_TUPLE = re.compile(r"(?<![^\s,;|])\((?=[^()]*[,(])(?:[^()]|\([^()]*\))*+\)(?![^\s,;|])")


def quote_tuples(row: str) -> str:
    """networkx writes a name such as `(0, 1)` with nothing to say that it is one."""
    return _TUPLE.sub(r'"\g<0>"', row) if "(" in row and '"' not in row else row
