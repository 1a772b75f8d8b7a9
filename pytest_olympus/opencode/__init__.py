"""All that we know of OpenCode."""
