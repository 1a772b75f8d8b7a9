"""Holds our readers against the real runtimes, on generated input."""
