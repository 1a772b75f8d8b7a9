"""Measures which seeded defects of the Olympus pack are caught, and whether a harmless edit fails."""
