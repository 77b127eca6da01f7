"""Lower bounds: the flow programme and its potentials."""
