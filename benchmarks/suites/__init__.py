"""One module for each suite. Its `run()` yields `Ratio`s, or raises `Unavailable`."""
