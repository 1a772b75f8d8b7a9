report: https://github.com/gsd-build/get-shit-done/issues/1156
part: agents
fault: 'An agent has Claude Code''s `model: inherit`.'
seen: OpenCode 2.2.5 did not list the agent.
first_try: error
caught: {profile: FAST, level: error, code: agent-dropped}
broken:
  .opencode/agents/planner.md: |
    ---
    description: Plans a change
    mode: subagent
    model: inherit
    ---
    Write a plan.
mended:
  .opencode/agents/planner.md: |
    ---
    description: Plans a change
    mode: subagent
    ---
    Write a plan.
