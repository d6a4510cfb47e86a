"""The wording of what inference reports. These functions build diagnostics and decide nothing."""
