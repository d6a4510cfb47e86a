"""Types, traits and inference: from resolved items to typed bodies."""
