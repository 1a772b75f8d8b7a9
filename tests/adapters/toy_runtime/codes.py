from pytest_olympus.findings import Code

EMPTY = Code("toy-bot-empty", "agents", "A bot names no model.", "Name one.")
