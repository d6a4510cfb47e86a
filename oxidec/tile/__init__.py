"""Tile kernels: `front` makes the `tile` dialect, and the rest lowers it to threads.

`prepare` leaves a kernel as one function of tile-typed values. `lower` then chooses threads and
layouts, and gives ordinary SIMT kernels, each with what its launch must know (`variants`).
"""
