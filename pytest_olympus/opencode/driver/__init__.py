"""The driver for real OpenCode."""
