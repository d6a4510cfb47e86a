"""Which values a list of patterns misses, and which of the patterns can never match.

Patterns come with their constants already expanded to literals. Nothing here reports anything.
"""
