"""Tries the OpenCode driver on what is known of the releases after the pinned one, of which no binary is at hand."""
