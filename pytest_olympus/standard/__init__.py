"""The suites that every pack gets."""
