"""Puts the borrow checker's findings into words. Nothing here decides whether code is accepted."""
