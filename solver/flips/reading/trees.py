"""Binary trees as triangulations: leaf `i` is the side from vertex `i` to `i + 1`.

An inner node is the diagonal that spans its leaves, so a rotation is a flip. Trees come in
Newick (`((a,b),c);`), as bracketed products (`(ab)c`, `((. .) .)`), or as Dyck words (`(())()`).
"""

import re
from dataclasses import dataclass

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.flips.model.puzzle import MAX_VERTICES, Diagonal
from flipwise.solver.flips.reading.pairs import DASHES

MAX_CHARACTERS = 1_000_000

_OPEN, _CLOSE = "([{<", ")]}>"
_BRACKET = r"[()\[\]{}<>]"
_WORD = re.compile(rf"{_BRACKET}|[^()\[\]{{}}<>\s]+")
_LETTER = re.compile(r"\S")
_NEWICK = re.compile(r"[(),]|(?:'[^']*+'|[^(),'])++|'")
_PAIRS = re.compile(r"(?:[(\[{][^()\[\]{}]*+[)\]}]|[^()\[\]{}])*+")


@dataclass(frozen=True)
class Tree:
    leaves: list[str]
    diagonals: list[Diagonal]


def are_trees(start: str, target: str) -> bool:
    """Whether to read these as trees. `((1,2),(3,4))` is one only beside another tree."""
    for name, text in (("start", start), ("target", target)):
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")
    first, second = _is_tree(start), _is_tree(target)
    if first == second:
        return first
    tree, other = (start, target) if first else (target, start)
    if re.match(r"\s*+[(\[]\s*+[(\[]", other):
        return True
    if re.search("[0-9]", tree):
        return False  # diagonals with a slip in them, which their own reader will name
    names = ("start", "target") if first else ("target", "start")
    raise InputError("{} is a tree, but {} is not; give both in one form".format(*names))


def _is_tree(text: str) -> bool:
    """Whether this is bracketed, and yet is no flat list of pairs of numbers."""
    text = text.strip()
    if not re.search(_BRACKET, text) or text in ("[]", "{}"):
        return False
    if not re.search("[0-9]", text) or re.search(r"[^\W\d]|^\(\s*\(.*;$", text):
        return True
    if re.search(rf"[0-9] *+[{DASHES}] *+[0-9]", text):
        return False
    wrapped = text[0] in _OPEN and _PAIRS.fullmatch(text[1:-1]) and not _PAIRS.fullmatch(text)
    flat = text[1:-1] if wrapped else text
    if not _PAIRS.fullmatch(flat):
        return text.count("(") + text.count("[") == text.count(")") + text.count("]")
    return bool(re.search("[0-9]", re.sub(r"[(\[{][^()\[\]{}]*+[)\]}]", "", flat)))


def read_trees(start: str, target: str) -> tuple[int, list[Diagonal], list[Diagonal]]:
    """The polygon's size and the two triangulations."""
    texts = {"start": start.strip().removesuffix(";"), "target": target.strip().removesuffix(";")}
    dyck = any(_is_bare(text) and not _has_bracket_leaves(text) for text in texts.values())
    first, second = (_read_tree(text, where, dyck) for where, text in texts.items())
    if len(first.leaves) != len(second.leaves):
        raise InputError(
            f"the trees differ in size: start has {len(first.leaves)} leaves "
            f"and target has {len(second.leaves)}"
        )
    if sorted(first.leaves) == sorted(second.leaves):
        for place, (a, b) in enumerate(zip(first.leaves, second.leaves, strict=True), 1):
            if a != b:
                raise InputError(
                    f"leaf {place} is {quote(a)} in start but {quote(b)} in target; "
                    "rotations keep the leaves in order"
                )
    elif any(
        1 < len(set(tree.leaves) - {""}) < sum(map(bool, tree.leaves)) for tree in (first, second)
    ):
        raise InputError(
            "start and target are not trees over the same leaves; "
            "if they are diagonals, number the vertices and write them like 0-2 or (0,2)"
        )
    return len(first.leaves) + 1, first.diagonals, second.diagonals


def _read_tree(text: str, where: str, dyck: bool) -> Tree:
    """`dyck` says that one of the two trees can only be a Dyck word."""
    if _is_bare(text):
        if not dyck:
            raise InputError(
                f"{where}: the brackets are ambiguous: they are a Dyck word, and also a tree with "
                "() for a leaf. Mark each leaf, as in ((..).)"
            )
        return _dyck(_LETTER.findall(text), where)
    if "," in text:
        return _build(_newick_tokens(text, where), where)
    if re.search(r"\w", text):
        text = re.sub("[*+\u00b7\u00d7]", " ", text)
    # Spaces between names, or numbered names such as x1, show that a name can be several letters.
    if re.search(r"\w\s+\w|[^\W\d][0-9]", text):
        return _build(_WORD.findall(text), where)
    return _build(_LETTER.findall(text), where)


def _newick_tokens(text: str, where: str) -> list[str]:
    """Brackets and leaves, without comments, branch lengths and the names of inner nodes."""
    if "(" in text:
        text = re.sub(r"\[[^\[\](]*+\]", "", text)
    else:
        text = text.translate(str.maketrans("[]{}<>", "()()()"))
    tokens: list[str] = []
    leaf_is_due = True
    for token in filter(None, map(str.strip, _NEWICK.findall(text))):
        if token == "(":
            if not leaf_is_due:
                raise InputError(
                    f"{where}: as a tree, this lacks a comma before a bracket; "
                    "as diagonals, each must be two numbers like (0,2)"
                )
            tokens.append(token)
        elif leaf_is_due:
            name = "" if token in ",)" else re.sub(r":[^:']*+$", "", token).strip("'\" ")
            tokens.append(f" {name}")  # the space keeps a quoted name apart from a bracket
        if token == ")":
            tokens.append(token)
        leaf_is_due = token in "(,"
    return tokens


def _build(tokens: list[str], where: str) -> Tree:
    leaves: list[str] = []
    spans = set()
    open_nodes = [[0, 0]]  # each node's first leaf and its number of children
    for token in [*tokens, None]:
        if token is not None and token in _OPEN:
            open_nodes.append([len(leaves), 0])
            continue
        if token is None or token in _CLOSE:
            if (token is None) != (len(open_nodes) == 1):
                fault = "never closed" if token is None else "closed but never opened"
                raise InputError(f"{where}: a bracket of the tree is {fault}")
            first, children = open_nodes.pop()
            if children not in (1, 2):
                raise InputError(
                    f"{where}: the tree is not binary: the node that begins at leaf {first + 1} "
                    f"has {children} children"
                )
            spans.add((first, len(leaves)))
        else:
            leaves.append(token.strip())
        if open_nodes:
            open_nodes[-1][1] += 1
    return _tree(leaves, spans, where)


def _dyck(brackets: list[str], where: str) -> Tree:
    """`(A)B` is the node with subtrees A and B; the empty word is a leaf."""
    spans = set()
    firsts: list[list[int]] = [[]]  # for each depth, the first leaf of each node still open
    leaves = 0
    for bracket in [*brackets, None]:
        if bracket is not None and bracket in _OPEN:
            firsts[-1].append(leaves)
            firsts.append([])
            continue
        if (bracket is None) != (len(firsts) == 1):
            raise InputError(f"{where}: the brackets of the tree do not match")
        leaves += 1
        spans |= {(first, leaves) for first in firsts.pop()}
    return _tree([""] * leaves, spans, where)


def _is_bare(text: str) -> bool:
    return bool(re.fullmatch(r"[()\[\]{}<>\s]++", text))


def _has_bracket_leaves(text: str) -> bool:
    """Whether bare brackets are also a full binary tree with `()` for each leaf."""
    tokens = re.sub(r"[(\[{<][)\]}>]", ".", "".join(text.split()))
    stack: list[str] = []
    for token in tokens:
        if token in _CLOSE and len(stack) >= 3 and stack[-3] in _OPEN and stack[-2:] == [".", "."]:
            stack[-3:] = ["."]
        else:
            stack.append(token)
    return stack == ["."] and len(tokens) > 1


def _tree(leaves: list[str], spans: set[Diagonal], where: str) -> Tree:
    if not 2 <= len(leaves) < MAX_VERTICES:
        raise InputError(
            f"{where}: a tree needs 2 to {MAX_VERTICES - 1:,} leaves, not {len(leaves):,}"
        )
    return Tree(leaves, sorted((a, b) for a, b in spans if 1 < b - a < len(leaves)))
