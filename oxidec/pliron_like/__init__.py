"""The dialect IR: SSA over scalars, with blocks that take arguments.

`core` knows no dialect. `dialects` declares the ops, `analysis` reads them and `passes` rewrites
them. Nothing here imports llvmlite, so `check` can use all of it.
"""
