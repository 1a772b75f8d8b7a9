"""Limits on where a command, and all that it starts, may write and read."""
