"""What the `opencode` suite proves of a pack, from its declarations alone. Each proof returns findings."""
