"""Reads session families from Codex's rollouts."""
