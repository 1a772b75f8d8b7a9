"""What a pack declares, read as the runtimes read it."""
