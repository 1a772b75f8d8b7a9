report: https://github.com/vanillagreencom/kendex/issues/671
part: permissions
fault: An agent that was made primary keeps a subagent's denies, so it can neither delegate nor ask.
seen: OpenCode 2.2.5 offered the agent neither `subagent` nor `question`.
first_try: missed
files:
  .opencode/agents/helper.md: |
    ---
    description: Answers questions about the code
    mode: subagent
    ---
    Answer briefly.
broken:
  .opencode/agents/rust.md: |
    ---
    description: Writes Rust
    mode: primary
    permission:
      task: deny
      question: deny
    ---
    Write idiomatic Rust.
mended:
  .opencode/agents/rust.md: |
    ---
    description: Writes Rust
    mode: primary
    ---
    Write idiomatic Rust.
