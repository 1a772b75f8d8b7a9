"""The module of a topic has `measure(work)`, which yields its rows."""
