"""What a change does to a pack's effect."""
