- id: olympus-fast
  name: Qualify the agent pack (FAST)
  description: Fails when something that the pack declares would not take effect in OpenCode or Codex.
  entry: pytest-olympus run --olympus-profile=FAST
  language: python
  pass_filenames: false
  # A commit that only deletes files can break a pack too, and pre-commit would see no file in it.
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
