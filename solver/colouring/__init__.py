"""Four-colouring of graphs: readers, engines, counting and checkers."""
