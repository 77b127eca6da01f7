"""What every job shares: errors, deadlines, reading and writing, compiled kernels."""
