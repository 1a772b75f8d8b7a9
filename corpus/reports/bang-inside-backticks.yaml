report: https://github.com/anomalyco/opencode/issues/2233
part: commands
fault: A command's shell part has the ! inside the backticks, so it is not run.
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
