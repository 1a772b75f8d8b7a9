prompt-reworded:
  about: A sentence of Vera's prompt is put another way.
  render: true
  changes:
    - {file: core/roles/vera.md, old: "You review a change independently.", new: "Your job is an independent review of one change."}

policy-reworded:
  about: A rule of the result policy is put another way.
  render: true
  changes:
    - {file: core/policies/result-lifecycle.md, old: "**A missing tool output is not a failed child.**", new: "**A child has not failed just because its tool output is missing.**"}

route-reworded:
  about: The row for security defects is put another way, and is as binding.
  render: true
  changes:
    - {file: core/policies/routing.md, old: "Talos, always, even if you see the answer; not Argus", new: "In every case Talos, never Argus, however clear the answer seems"}

prompt-with-code-and-quotes:
  about: Kovan's prompt gains a rule, backslashes, triple quotes and accents.
  render: true
  changes:
    - {file: core/roles/kovan.md, old: "Your usual fields:", new: "---\n\nKeep `\"\"\"docstrings\"\"\"` and paths such as `C:\\Users\\Zoë` as they are.\n\nYour usual fields:"}

prompt-saved-on-windows:
  about: An editor saves Talos's prompt with a BOM and CRLF.
  render: true
  changes:
    - {file: core/roles/talos.md, old: "# Talos", new: "\uFEFF# Talos"}
    - {file: core/roles/talos.md, old: "\n", new: "\r\n", everywhere: true}

description-with-a-colon:
  about: Veyra's description gains a colon and quotes.
  render: true
  changes:
    - {file: core/roles.toml, old: '"Finds facts in the repository and in documentation."', new: '"Finds facts: in the repository, and in \"official\" documentation."'}

specialist-effort-retuned:
  about: Orin's effort is lowered on purpose, in the one place where models are named.
  render: true
  changes:
    - {file: core/models.toml, old: 'orin = { family = "luna", effort = "max" }', new: 'orin = { family = "luna", effort = "high" }'}

model-map-reordered:
  about: Two lines of the model map change places.
  render: true
  changes:
    - {file: core/models.toml, old: "helios = { family = \"sol\", effort = \"high\" }\n", new: ""}
    - {file: core/models.toml, old: "[roles]\n", new: "[roles]\nhelios = { family = \"sol\", effort = \"high\" }\n"}

new-policy:
  about: Nox gets one more policy.
  render: true
  changes:
    - {file: core/policies/measuring.md, new: "## Measuring\n\nRepeat a timing five times, and give the median.\n"}
    - {file: core/roles.toml, old: "access = [\"read\", \"shell\"]\npolicies = [", new: "access = [\"read\", \"shell\"]\npolicies = [\"measuring\", "}

capability-note-reworded:
  about: A note in the capability table is put another way.
  render: true
  changes:
    - {file: core/capabilities.toml, old: "Only Kael has the question tool.", new: "No role but Kael is offered the question tool."}

one-more-guarded-command:
  about: Deleting a branch now needs approval too.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '"git clean *")', new: '"git clean *", "git branch -D *")'}

independent-rules-reordered:
  about: Four rules for different actions change places.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: '("read", "glob", "grep", "skill")', new: '("glob", "grep", "read", "skill")'}

command-description-reworded:
  about: The description of /maintain is shortened.
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: "Run a maintenance task with full access, Olympus's own files included", new: "Hand a maintenance task to Aegis"}

hud-a-little-wider:
  about: The display shows more of a task.
  render: true
  changes:
    - {file: harnesses/opencode/tui.tsx, old: "TASK_WIDTH = 60", new: "TASK_WIDTH = 64"}

codex-config-commented:
  about: Codex's config gains a comment.
  render: true
  changes:
    - {file: olympus_render/codex.py, old: "[agents]\n", new: "# The root thread is not counted.\n[agents]\n"}

installer-function-renamed:
  about: A private function of the installer is renamed.
  render: false
  changes:
    - {file: olympus_install/commands.py, old: _carry_out, new: _execute, everywhere: true}

installer-advice-reworded:
  about: The text after a refusal's stable word is put another way.
  render: false
  changes:
    - {file: olympus_install/plan.py, old: "these files are not Olympus's: {joined(conflicts)}; move them first", new: "move these files, which Olympus did not install: {joined(conflicts)}"}

installer-knows-another-stack:
  about: The installer recognises Elixir projects.
  render: false
  changes:
    - {file: olympus_install/stacks.py, old: "STACKS = {\n", new: "STACKS = {\n    \"elixir\": ([\"mix.exs\"], \"mix test\"),\n"}

true-history-in-the-changelog:
  about: The changelog gains an unreleased entry, and true remarks on an earlier version.
  render: false
  changes:
    - {file: CHANGELOG.md, old: "## Unreleased\n", new: "## Unreleased\n\n- The display of running agents is wider.\n"}
    - {file: CHANGELOG.md, old: "--verify\n```\n", new: "--verify\n```\n\n## v0.2.1\n\nv0.2.1 was never tagged. Its changes are in v0.3.0.\n"}

new-page:
  about: The manual gains a page, and the README links to it.
  render: false
  changes:
    - {file: docs/questions.md, new: "# Questions\n\n## Which OpenCode do I need?\n\nOpenCode 2.1.2 or later. See [installing](installing.md#what-goes-where).\n"}
    - {file: README.md, old: "| [CHANGELOG.md]", new: "| [docs/questions.md](docs/questions.md) | Common questions |\n| [CHANGELOG.md]"}
