"""The front ends: commands, drawings and the HTTP service. No mathematics."""
