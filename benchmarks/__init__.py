"""Seeded benchmarks. `python -m benchmarks --help` lists the suites."""
