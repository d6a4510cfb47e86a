"""Types, values, ops, blocks and regions, their text form and their verifier."""
