"""MIR: its construction, drops, constant evaluation, layout and instantiation."""
