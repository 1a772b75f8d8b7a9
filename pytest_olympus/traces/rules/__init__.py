"""The built-in rules. Each takes a `RuleContext` and yields a `Breach`, or `Unjudged` for what it could not see."""
