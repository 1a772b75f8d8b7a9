"""What a pack's prompts, commands and skills refer to, and the files to which nothing refers."""
