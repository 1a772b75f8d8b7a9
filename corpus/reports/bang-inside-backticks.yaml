report: https://github.com/anomalyco/opencode/issues/2233
part: commands
fault: A command's shell part has the ! inside the backticks, so it is not run.
seen: OpenCode 2.2.5 sent the model the text of the command in place of its output.
first_try: missed
caught: {profile: FAST, level: warning, code: placeholder-unfilled}
broken:
  .opencode/commands/status.md: |
    ---
    description: Explain the working tree
    ---
    <status>
    `!git status`
    </status>

    $ARGUMENTS
mended:
  .opencode/commands/status.md: |
    ---
    description: Explain the working tree
    ---
    <status>
    !`git status`
    </status>

    $ARGUMENTS
