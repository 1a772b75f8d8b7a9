report: https://github.com/anomalyco/opencode/issues/24181
part: agents
fault: A line of an agent's frontmatter has no space after its colon.
seen: OpenCode 2.2.5 did not list the agent.
first_try: error
caught: {profile: FAST, level: error, code: agent-dropped}
broken:
  .opencode/agents/planner.md: |
    ---
    description: Plans a change
    mode: subagent
    tools:
      webfetch: false
      skill:true
    ---
    Write a plan.
mended:
  .opencode/agents/planner.md: |
    ---
    description: Plans a change
    mode: subagent
    tools:
      webfetch: false
      skill: true
    ---
    Write a plan.
