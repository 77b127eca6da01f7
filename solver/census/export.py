"""Writing a flip graph for other programs, in the format that the file's suffix names."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from flipwise.solver.common.errors import InputError, quote
from flipwise.solver.common.files import atomic_output, check_writable

if TYPE_CHECKING:
    import networkx as nx

Writer = Callable[["nx.Graph", TextIO], None]


def export_files(path: Path) -> dict[Path, Writer]:
    """The files that an export to `path` writes. sparse6 has no labels, so a table goes with it."""
    suffix = path.suffix.lower()
    if suffix not in _WRITERS:
        name, suffixes = quote(str(path), 200), ", ".join(_WRITERS)
        raise InputError(f"cannot tell the format of {name}: end its name in one of {suffixes}")
    files = {path: _WRITERS[suffix]}
    if files[path] is _write_sparse6:
        files[path.with_name(f"{path.name}.csv")] = _write_nodes
    for file in files:
        check_writable(file)
    return files


def export(graph: "nx.Graph", files: dict[Path, Writer]) -> None:
    for path, write in files.items():
        with atomic_output(path) as stream:
            write(graph, stream)


def _write_graphml(graph: "nx.Graph", stream: TextIO) -> None:
    import networkx as nx

    nx.write_graphml(graph, stream.buffer)


def _write_sparse6(graph: "nx.Graph", stream: TextIO) -> None:
    import networkx as nx

    stream.buffer.write(nx.to_sparse6_bytes(graph, header=False))


def _write_nodes(graph: "nx.Graph", stream: TextIO) -> None:
    table = csv.writer(stream, lineterminator="\n")
    table.writerow(["node", *graph.nodes[0]])
    table.writerows([node, *shown.values()] for node, shown in graph.nodes(data=True))


def _write_dot(graph: "nx.Graph", stream: TextIO) -> None:
    """networkx would need Graphviz or pydot for this. No value here needs escaping."""

    def listed(values: dict[str, object]) -> str:
        return ", ".join(f'{key}="{value}"' for key, value in values.items())

    stream.write(f"graph flips {{\n  graph [{listed(graph.graph)}];\n")
    for node, shown in graph.nodes(data=True):
        label = r"\n".join(shown[key] for key in ("triangulation", "colours") if key in shown)
        stream.write(f"  {node} [{listed(shown | {'label': label})}];\n")
    stream.writelines(f"  {u} -- {v};\n" for u, v in graph.edges)
    stream.write("}\n")


_WRITERS: dict[str, Writer] = {
    ".graphml": _write_graphml,
    ".dot": _write_dot,
    ".gv": _write_dot,
    ".s6": _write_sparse6,
    ".sparse6": _write_sparse6,
}
