"""Where OpenCode 1.x reads a pack otherwise than 2.x. `python -m ci.agreement.opencode_1` holds it against 1.19.5."""
