"""Bit-set dataflow over MIR, and the move paths that most of it is about."""
