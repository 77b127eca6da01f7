"""The checkers. They import no engine, no bound and no board: only the plain data model."""
