"""File formats and globs, read within stated limits and with the line of each key."""
