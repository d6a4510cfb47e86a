"""Crates, modules and names: from files to an expanded AST whose paths point at definitions."""
