"""One module for each suite. `run(quick)` yields its rows."""
