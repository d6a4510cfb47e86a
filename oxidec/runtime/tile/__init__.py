"""Launches of tile kernels, whose grid, generics and variant all follow from their arguments."""
