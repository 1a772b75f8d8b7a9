report: https://github.com/anomalyco/opencode/issues/3241
part: agents
fault: A subagent in build.md takes over the built-in primary agent, so every session starts in plan mode.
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
