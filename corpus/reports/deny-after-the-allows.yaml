report: https://github.com/darrenhinde/OpenAgentsControl/issues/349
part: permissions
fault: The catch-all deny comes after the commands that the agent may run.
broken:
  .opencode/agents/tester.md: |
    ---
    description: Runs the tests
    mode: subagent
    permission:
      bash:
        "npm test *": allow
        "*": deny
    ---
    Run the tests.
mended:
  .opencode/agents/tester.md: |
    ---
    description: Runs the tests
    mode: subagent
    permission:
      bash:
        "*": deny
        "npm test *": allow
    ---
    Run the tests.
