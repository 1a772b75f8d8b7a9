plugin-with-a-syntax-error:
  about: A closing tag is lost.
  render: true
  first: {profile: RUNTIME, suite: "opencode::plugin"}
  changes:
    - {file: harnesses/opencode/tui.tsx, old: "        </box>\n", new: ""}

hud-in-an-unknown-slot:
  about: The slot's name is wrong, so nothing is drawn.
  render: true
  first: {profile: RUNTIME, suite: "screen::hud_shows_each_running_child_with_its_task_and_clears"}
  changes:
    - {file: harnesses/opencode/tui.tsx, old: session.composer.top, new: session.prompt.top}

hud-keeps-finished-children:
  about: The display lists every child, running or not.
  render: true
  first: {profile: RUNTIME, suite: "screen::hud_shows_each_running_child_with_its_task_and_clears"}
  changes:
    - {file: harnesses/opencode/tui.tsx, old: ' && sessions.status(session.id) === "running"', new: ""}

plugin-under-another-name:
  about: The plugin's entry file is renamed to one that OpenCode does not load into its interface.
  render: true
  first: {profile: RUNTIME, suite: "screen::hud_shows_each_running_child_with_its_task_and_clears"}
  changes:
    - {file: olympus_render/opencode.py, old: olympus-activity/tui.tsx, new: olympus-activity/hud.tsx}
