"""Which engines run in what order, and how a problem is cut into smaller ones."""
