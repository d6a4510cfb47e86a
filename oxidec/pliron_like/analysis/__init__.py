"""Facts about the IR. Nothing here changes it, and a change to it makes the facts stale."""
