"""What other programs write is read whole, and every guess that could lose an edge is stated."""

import gzip
import json
from itertools import product

import networkx as nx
import numpy as np
import pytest
from scipy.io import mmwrite

from flipwise.solver import InputError, colour, correspond_graph
from tests.support import DATA

FAULTS = DATA / "graphs" / "faults"
GRAPHML = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{}</graphml>'
ONE = '<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph>'
MARKET = "%%MatrixMarket matrix coordinate pattern general\n"


def pairs(edges):
    return {frozenset(map(str, edge)) for edge in edges}


def read(value, **options):
    graph = colour(value, **options).graph
    return pairs((graph.names[u], graph.names[v]) for u, v in graph.edges()), graph


@pytest.fixture
def command(cli, monkeypatch):
    """Runs `colour`, and gives the edges that it read, its vertices and its warnings."""
    from flipwise.solver.colouring import colour as module

    def run(*words):
        given = []
        with monkeypatch.context() as patch:
            patch.setattr(module, "colour", lambda g, **o: given.append(g) or colour(g, **o))
            result = cli("colour", *words, "--json")
        assert result.code == 0, result.err
        warnings = result.json.get("warnings", [])
        assert result.err == "".join(f"flipwise: warning: {warning}\n" for warning in warnings)
        return read(given[0])[0], set(result.json["colouring"]), warnings

    return run


@pytest.mark.parametrize(
    ("name", "n", "edges"),
    [
        ("first-edge.txt", 5, [("v1", "v2"), ("v3", "v4"), ("v4", "v5")]),
        ("triangle.mtx", 4, ["12", "23", "13"]),
        ("adjacency.csv", 3, ["01", "12", "02"]),
        ("strip.adjlist", 5, ["01", "02", "12", "13", "23", "24"]),
        ("grid.edgelist", 3, nx.cycle_graph([(0, 0), (0, 1), (1, 1)]).edges),
    ],
)
def test_files_that_were_once_misread(command, name, n, edges):
    found, vertices, warnings = command(FAULTS / name)
    assert (found, len(vertices), warnings) == (pairs(edges), n, [])


def test_a_stray_byte_is_refused_at_its_line(cli):
    result = cli("colour", FAULTS / "one-stray-byte.txt")
    assert (result.code, result.out) == (2, "") and "line 4: the byte 0xE9" in result.err


def as_json(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph), indent=1))


def weighted(graph, path):
    graph = graph.copy()
    nx.set_edge_attributes(graph, 0.5, "weight")
    nx.write_weighted_edgelist(graph, path)


WRITERS = {
    "a.edgelist": nx.write_edgelist,
    "bare.edgelist": lambda graph, path: nx.write_edgelist(graph, path, data=False),
    "weighted.edgelist": weighted,
    "a.adjlist": nx.write_adjlist,
    "a.multiline_adjlist": nx.write_multiline_adjlist,
    "a.graphml": nx.write_graphml,
    "a.gexf": nx.write_gexf,
    "a.gml": lambda graph, path: nx.write_gml(graph, path, str),
    "links.json": as_json(lambda graph: nx.node_link_data(graph, edges="links")),
    "adjacency.json": as_json(nx.adjacency_data),
}
GRAPHS = {
    "numbers": nx.icosahedral_graph(),
    "words": nx.florentine_families_graph(),
    "tuples": nx.grid_2d_graph(2, 3),
    "directed": nx.DiGraph([(1, 2), (2, 1), (2, 3)]),
}
LOSSY = {("a.gml", "tuples"), ("a.multiline_adjlist", "tuples")}  # networkx cannot read them back


@pytest.mark.parametrize(("name", "kind"), sorted({*product(WRITERS, GRAPHS)} - LOSSY))
def test_what_networkx_writes(command, tmp_path, name, kind):
    graph, path = GRAPHS[kind], tmp_path / name
    WRITERS[name](graph, path)
    expected = pairs(graph.edges), set(map(str, graph)), []
    assert command(path) == expected
    assert command(path.rename(tmp_path / "untold")) == expected


@pytest.mark.parametrize(
    ("name", "write", "first"),
    [
        ("a.txt", np.savetxt, 0),
        ("a.csv", lambda path, a: np.savetxt(path, a, "%d", ","), 0),
        ("printed.txt", lambda path, a: path.write_text(str(a.astype(int))), 0),
        ("a.json", lambda path, a: path.write_text(json.dumps(a.tolist())), 0),
        ("dense.mtx", mmwrite, 1),
        ("a.mtx", lambda path, a: mmwrite(path, nx.adjacency_matrix(nx.Graph(a))), 1),
    ],
)
def test_what_numpy_and_scipy_write(command, tmp_path, name, write, first):
    graph = nx.disjoint_union(nx.octahedral_graph(), nx.empty_graph(1))
    write(tmp_path / name, nx.to_numpy_array(graph))
    graph = nx.convert_node_labels_to_integers(graph, first)
    assert command(tmp_path / name) == (pairs(graph.edges), set(map(str, graph)), [])


@pytest.mark.parametrize(
    "value",
    [
        ",a,b,c\na,0,1,0\nb,1,0,2.5\nc,0,2.5,0\n",
        "Borders\na;b;c\n0;1;0\n1;0;1\n0;1;0\n",
        "Borders,,,,\n,,,,\n,a,b,c,\na,,1,,\nb,1,,1,\nc,,1,,\n,,,,\n",
        "a: b\nb: a, c\nc: b\n",
        {"nodes": ["a"], "edges": [{"source": "a", "target": "b"}, ["b", "c"]]},
    ],
)
def test_named_matrices_and_lists_of_neighbours(value):
    assert read(value)[0] == pairs(["ab", "bc"])


def test_names_with_spaces_in_lists_of_neighbours():
    edges, graph = read("New York: New Jersey, Vermont\nVermont: New York\nNew Mexico:\n")
    assert edges == pairs([("New York", "New Jersey"), ("New York", "Vermont")]) and graph.n == 4


def test_matrices_in_python():
    graph = nx.wheel_graph(5)
    for matrix in (nx.to_numpy_array(graph), nx.adjacency_matrix(graph)):
        assert read(matrix)[0] == pairs(graph.edges)
    assert read({1: [2, 3]}, format="adjlist")[0] == pairs(["12", "13"])


def test_the_option_outranks_the_extension_and_the_extension_the_content(command, tmp_path):
    strip = (FAULTS / "strip.adjlist").read_bytes()
    (tmp_path / "a.txt").write_bytes(strip)
    (tmp_path / "A.ADJLIST.gz").write_bytes(gzip.compress(strip))
    edges, _, (warning,) = command(tmp_path / "a.txt")
    assert len(edges) == 3 and "the third column was taken for weights" in warning
    assert len(command(tmp_path / "a.txt", "--format", "adjlist")[0]) == 6
    assert len(command(tmp_path / "A.ADJLIST.gz")[0]) == 6
    assert command(tmp_path / "A.ADJLIST.gz", "--format", "EdgeList")[::2] == (edges, [])


@pytest.mark.parametrize(
    ("text", "words", "declared"),
    [
        ("start end\na b\nb c\n", "line 1: 'start end' was skipped as a header", 3),
        ("hub spoke\n1 2\n2 3\n", "line 1: 'hub spoke' was skipped as a header", 3),
        ("4 5\n0 1\n1 2\n2 3\n3 0\n0 2\n", "line 1: '4 5' was taken for the numbers", 6),
        ('{"nodes": [{"id": "a"}], "links": [["a", "A"]]}', "'A', which is not in 'nodes'", None),
        (GRAPHML.format(ONE.replace('t="b"', 't="B"')), "'B', which no node declares", None),
        ("a #1\nb c\n#1 b\n", "begin with the vertex '#1' were skipped", None),
        ('{"edges": [[1, 2]], "node": [3]}', "'node' is ignored. Did you mean 'nodes'?", None),
    ],
)
def test_a_guess_is_stated_and_can_be_overruled(text, words, declared):
    (warning,) = colour(text).warnings
    assert words in warning and correspond_graph(text).warnings == (warning,)
    if declared:
        assert len(read(text, format="edgelist")[0]) == declared


@pytest.mark.parametrize(
    ("text", "form", "words"),
    [
        (GRAPHML.format(ONE * 2), None, "several or nested graphs"),
        (GRAPHML.format(ONE.replace(' target="b"', "")), None, "lacks its source or its target"),
        (GRAPHML.format(ONE)[:-4], None, "not valid GraphML"),
        ("<?xml version='1.0'?><svg/>", None, "neither GraphML nor GEXF"),
        (MARKET + "3 3 2\n1 2\n", None, "not valid Matrix Market"),
        (MARKET + "3 4 1\n1 2\n", None, "this one is 3 by 4"),
        (MARKET + "9999999999 9999999999 1\n1 2\n", None, "limit"),
        ("0,1,1\n1,0,NA\n1,1,0\n", None, "line 2: 'NA' is not a number"),
        ("0,1,1\n1,1,1\n1,1,0\n", None, "line 2: a loop at vertex '1', on the diagonal"),
        ("0,1,1,1\n1,0,1,1\n", "matrix", "no adjacency matrix"),
        ("0 1,2\n1 2\n", "adjlist", "line 1: is '0 1' one name"),
        ("1 2\n", "graph6", "line 1: '1 2' is neither graph6 nor sparse6"),
        ("1 2\n", "dot", "the format must be one of graph6,"),
    ],
)
def test_refusals(text, form, words):
    with pytest.raises(InputError, match=words):
        colour(text, format=form)
