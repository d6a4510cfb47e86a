"""Helpers that know nothing of Rust or of GPUs."""
