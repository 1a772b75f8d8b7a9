report: https://github.com/darrenhinde/OpenAgentsControl/issues/349
part: permissions
fault: The catch-all deny comes after the commands that the agent may run.
seen: OpenCode 2.2.5 denied `npm test`.
first_try: error
caught: {profile: FAST, level: error, code: rule-shadowed}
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
