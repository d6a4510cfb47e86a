"""Proves that a kernel has no data race, and no barrier that only some threads of a block reach.

`walk` follows one arbitrary thread through the inlined kernel, and lists its accesses to proved
memory as `terms`. `races` then asks of each pair whether two threads could make them on one
element between the same barriers: first by exact `shortcuts`, then of the `solver`. Every step
over-approximates, so "no" is a proof. "Perhaps" becomes a race only if `replay` sees it happen.

`hazards` uses `replay` alone, to warn about kernels that need no proof.
"""
