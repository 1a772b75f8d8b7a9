report: https://github.com/anomalyco/opencode/issues/3241
part: agents
fault: A subagent in build.md takes over the built-in primary agent, so every session starts in plan mode.
seen: OpenCode 2.2.5 listed `plan` as the default agent, and `build` as a subagent.
first_try: warning
caught: {profile: FAST, level: warning, code: agent-unreachable}
broken:
  .opencode/agents/build.md: |
    ---
    description: Builds the project and reports errors
    mode: subagent
    tools:
      write: false
      edit: false
    ---
    Run the build, and report what fails.
mended:
  .opencode/agents/compiler.md: |
    ---
    description: Builds the project and reports errors
    mode: subagent
    tools:
      write: false
      edit: false
    ---
    Run the build, and report what fails.
