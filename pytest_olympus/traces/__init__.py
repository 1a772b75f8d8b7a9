"""One model of a session family, its readers, and the rules that judge it."""
