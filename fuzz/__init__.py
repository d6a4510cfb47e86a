"""Seeded program generators, and their comparison with rustc."""
