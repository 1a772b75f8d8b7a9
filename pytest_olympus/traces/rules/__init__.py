"""The built-in rules. Each takes a `Scene` and yields a `Breach`, or a sentence that says what it could not see."""
