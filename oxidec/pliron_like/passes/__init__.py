"""Rewrites of the IR, each a plain function. `pipeline` puts them in order."""
