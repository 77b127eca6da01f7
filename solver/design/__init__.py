"""New puzzles: graded ones for players, and the hardest pairs for study."""
