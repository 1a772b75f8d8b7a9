"""Reads session families from OpenCode's exports."""
