"""Source text to token trees to AST, and the macros that work on token trees.

This package knows no names: it never decides which macro, item or local a path means.
"""
