report: https://github.com/anomalyco/opencode/issues/24181
part: agents
fault: A line of an agent's frontmatter has no space after its colon.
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
