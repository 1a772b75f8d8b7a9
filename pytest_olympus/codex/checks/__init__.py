"""What the `codex` suite checks, from the declarations of a pack alone. Each check returns findings."""
