"""olympus.yaml: its keys, and how it is found and read."""
