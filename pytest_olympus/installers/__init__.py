"""Runs a pack's own commands that write files (prepare, install, render) in disposable folders, and judges them."""
