"""Makes SIMT kernels fast, after they have been checked. `entries` has the order of the steps.

A kernel keeps its general entry, which is right for every launch. It may gain a fast entry, which
is right for the launches that keep its `Promises`; the launcher tests those. Both entries give the
same bits. In either, a guard at the top may choose a copy of the body that has fewer checks.
"""
