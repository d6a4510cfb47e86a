"""The way out that both targets share: from `mir` to the `llvm` dialect, and on to text."""
