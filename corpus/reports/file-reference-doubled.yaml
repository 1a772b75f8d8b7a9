report: https://github.com/affaan-m/ECC/issues/390
part: config
fault: A {file:} path in .opencode/opencode.json starts from the project, not from the config's folder.
seen: OpenCode 2.2.5 loaded the agent with an empty prompt.
first_try: error
caught: {profile: FAST, level: error, code: reference-missing}
files:
  .opencode/prompts/planner.txt: |
    Write a plan.
broken:
  .opencode/opencode.json: |
    {
      "agent": {
        "planner": {
          "description": "Plans a change",
          "mode": "subagent",
          "prompt": "{file:.opencode/prompts/planner.txt}"
        }
      }
    }
mended:
  .opencode/opencode.json: |
    {
      "agent": {
        "planner": {
          "description": "Plans a change",
          "mode": "subagent",
          "prompt": "{file:prompts/planner.txt}"
        }
      }
    }
