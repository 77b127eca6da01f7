"""Union-find over 0..n-1. SciPy's and NetworkX's take longer to import than a count takes."""


class Groups:
    def __init__(self, size: int) -> None:
        self._parent = list(range(size))

    def find(self, item: int) -> int:
        parent = self._parent
        while parent[item] != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    def join(self, first: int, second: int) -> bool:
        """Put `second`'s group under the root of `first`'s. False if they were one already."""
        first, second = self.find(first), self.find(second)
        self._parent[second] = first
        return first != second
