"""Damages a recorded session in a chosen way."""

import json


def edit_rows(file, change):
    """`change` edits the rows of a rollout, or an export, in place."""
    documents = [json.loads(line) for line in file.read_bytes().splitlines()]
    change(documents if file.suffix == ".jsonl" else documents[0]["data"])
    file.write_text("".join(f"{json.dumps(document)}\n" for document in documents))
