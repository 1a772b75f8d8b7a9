"""What the `agents` suite can find in a pack's Codex files."""

from __future__ import annotations

from pytest_olympus.findings import Code

ROLE_DROPPED = Code(
    "codex-role-dropped",
    "agents",
    "Codex leaves out a role whose file has bad syntax, an unknown key, a wrong type or a missing required key.",
    "Correct the line that the message names. A role needs `name`, `description` and `developer_instructions`.",
)
ROLE_DUPLICATE = Code(
    "codex-role-duplicate",
    "agents",
    "Two roles have one name. Codex reads subfolders too, and keeps the first path; a project's role beats the home's.",
    "Rename one of them, or move it out of the agents folder.",
)
ROLE_LINKED = Code(
    "codex-role-linked",
    "agents",
    "Codex 0.177 lists a role whose file is a symlink, and then refuses to spawn it.",
    "Replace the link with a copy, or link the folder instead.",
)
ROLE_RENAMED = Code(
    "codex-role-renamed",
    "agents",
    "The role's `name` differs from its file's name or its key in the config. Codex goes by `name`.",
    "Make the two the same.",
)
ROLE_KEY_IGNORED = Code(
    "codex-role-key-ignored",
    "agents",
    "Codex 0.177 accepts this key in a role and ignores it: the child keeps its parent's sandbox, tools and provider.",
    "Set it for the whole session in config.toml, or remove it. RUNTIME judges it on the installed Codex.",
)
ROUTE_DOUBTFUL = Code(
    "codex-route-doubtful",
    "agents",
    "This model id or effort looks unlike those in Codex's catalogue. Codex sends it unchecked.",
    "Take both from `codex debug models --bundled`. RUNTIME judges them against the installed catalogue.",
)
CONFIG_REFUSED = Code(
    "codex-config-refused",
    "agents",
    "Codex starts no session while a config.toml has bad syntax or a value of the wrong type.",
    "Correct the line that the message names.",
)
SETTING_LOST = Code(
    "codex-setting-lost",
    "agents",
    "This setting has no effect: it is misspelt, retired, overridden, or not allowed in a project's config.",
    "Write it as the message says, or remove it.",
)
HOOK_DROPPED = Code(
    "codex-hook-dropped",
    "agents",
    "Codex does not load this hook. One fault in hooks.json loses the whole file.",
    'Write {"hooks": {EVENT: [{"hooks": [{"type": "command", "command": ...}]}]}}, as UTF-8 without a BOM.',
)
HOOK_NEVER_MATCHES = Code(
    "codex-hook-never-matches",
    "agents",
    "The hook loads, but its matcher fits no name that Codex gives to hooks, so it never fires.",
    "Match `Bash` for commands, `apply_patch` for edits and `mcp__SERVER__TOOL` for MCP. Test arguments in the script.",
)
HOOK_ANSWER = Code(
    "codex-hook-answer-unsupported",
    "agents",
    "The hook gives an answer that Codex does not support. Codex then goes on as if there were no hook.",
    'To refuse, answer "deny", or exit with 2 and a reason. To allow, print nothing. To ask, use a `prompt` rule.',
)
RULES_DROPPED = Code(
    "codex-rules-dropped",
    "agents",
    "Codex does not read this file of command rules, so what it forbids can run. With a BOM, no file's rules apply.",
    "Save it as .codex/rules/NAME.rules: a plain file, in UTF-8 without a BOM. RUNTIME judges what it says.",
)
RULE_NEVER_MATCHES = Code(
    "codex-rule-never-matches",
    "agents",
    "A token of a command rule holds several words or a wildcard. Codex compares each token with one whole word.",
    'Give each word its own token, as in ["git", "push"], and leave out stars.',
)
FILE_UNREAD = Code(
    "codex-file-unread",
    "agents",
    "A file looks like part of the pack, but Codex does not read it: its name is wrong, or another file wins.",
    "Rename, merge or remove it as the message says.",
)
INSTRUCTIONS_CUT = Code(
    "codex-instructions-cut",
    "agents",
    "An instruction file reaches the model cut short or with characters replaced.",
    "Shorten it or raise `project_doc_max_bytes`, and save it as UTF-8.",
)
