"""What came of each check, and of the run."""
