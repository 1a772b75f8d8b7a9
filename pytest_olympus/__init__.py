"""Qualify agent packs for OpenCode and Codex."""

__version__ = "0.1.0"
