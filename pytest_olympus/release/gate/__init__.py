"""The release gate. It reads tags and releases, and never creates, moves or deletes one."""
