"""Graphs and their colours in words."""

from collections.abc import Hashable, Iterable, Iterator, Mapping


def describe_colours(colours: Mapping[Hashable, int]) -> Iterator[str]:
    """A line for each colour, with its vertices."""
    classes: list[list[Hashable]] = [[], [], [], []]
    for name, colour in colours.items():
        classes[colour].append(name)
    return (f"  colour {c}: {show_names(names)}" for c, names in enumerate(classes) if names)


def show_name(name: Hashable) -> str:
    text = str(name)
    return text if text.isprintable() and " " not in text else repr(text)


def show_edges(edges: Iterable[tuple[Hashable, Hashable]]) -> str:
    return " ".join(f"{show_name(u)}-{show_name(v)}" for u, v in edges)


def count_vertices(n: int) -> str:
    return "1 vertex" if n == 1 else f"{n:,} vertices"


def show_names(names: Iterable[Hashable]) -> str:
    return " ".join(map(show_name, names))
