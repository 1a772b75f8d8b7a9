"""Owned processes and services."""
