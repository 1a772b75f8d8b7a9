"""What the agents of a session family did, read from any source and judged by a pack's rules."""
