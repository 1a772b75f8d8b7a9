report: https://github.com/Gentleman-Programming/agent-teams-lite/issues/37
part: commands
fault: A command's `agent` is the name of a skill, not of an agent.
seen: OpenCode 2.2.5 answered the command with HTTP 500.
first_try: error
caught: {profile: FAST, level: error, code: unknown-agent}
files:
  opencode.json: |
    {
      "agent": {
        "orchestrator": {
          "mode": "all",
          "description": "Leads the work",
          "prompt": "Lead the work."
        }
      }
    }
  .opencode/skills/spec-init/SKILL.md: |
    ---
    name: spec-init
    description: Use to start a specification.
    ---
    Ask what is to be built.
broken:
  .opencode/commands/spec-init.md: |
    ---
    description: Start a specification
    agent: spec-init
    ---
    Start a specification for $ARGUMENTS
mended:
  .opencode/commands/spec-init.md: |
    ---
    description: Start a specification
    agent: orchestrator
    ---
    Start a specification for $ARGUMENTS
