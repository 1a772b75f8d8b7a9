"""What OpenCode makes of a pack's files. The behaviour copied here is that of OpenCode 2.2.5."""
