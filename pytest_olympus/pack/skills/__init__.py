"""Skills, which both runtimes read, each in its own way."""
