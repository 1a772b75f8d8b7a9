"""What the `agents` suite can find in a pack's layout, agents, settings, skills and expectations."""

from __future__ import annotations

from pytest_olympus.findings import Code


def _code(name: str, cause: str, fix: str) -> Code:
    return Code(name, "agents", cause, fix)


FILE_REFUSED = _code(
    "file-refused",
    "A file could not be judged: it is unreadable, past a limit of size or nesting, or behind a bad symlink.",
    "Make it a plain, readable file inside the repository, within the limits that the message gives.",
)
LINK_DANGLING = _code(
    "link-dangling",
    "A symlink leads to nothing, or to itself. The runtimes skip it silently.",
    "Point it at something in the repository, put a copy in its place, or remove it.",
)
FILE_UNREAD = _code(
    "file-unread",
    "The runtime does not read a file of this name or in this place, and no file that it reads refers to it.",
    "Rename or move it as the message says, refer to it from a prompt or a config, or remove it.",
)
LAYOUT_UNREAD = _code(
    "layout-unread",
    "Agents or commands lie beside a config file, as in a global config folder. A project does not load them there.",
    "Set `layout` in olympus.yaml, or map the files to their place with `files`.",
)
FILES_ENTRY = _code(
    "files-entry",
    "An entry of `files` matches nothing, sends two files to one place, or sends one where no runtime reads it.",
    "Correct the glob, or put a `**` in it so that matches keep their folders.",
)
NOTHING_LOADS = _code(
    "nothing-loads",
    "The runtimes would load nothing from this pack.",
    "Fix the other findings, or point `root`, `layout` or `files` in olympus.yaml at the pack.",
)
AGENT_DROPPED = _code(
    "agent-dropped",
    "The runtime leaves out an agent whose frontmatter it cannot parse or whose values it does not accept.",
    "Correct the line that the message names.",
)
COMMAND_DROPPED = _code(
    "command-dropped",
    "The runtime leaves out a command whose frontmatter it cannot parse or whose values it does not accept.",
    "Correct the line that the message names.",
)
CONFIG_DROPPED = _code(
    "config-dropped",
    "The config is not a valid JSON object, so the runtime ignores it. Comments and trailing commas are fine.",
    "Correct the line that the message names.",
)
CONFIG_FATAL = _code(
    "config-fatal",
    "An older release refuses this value, and then loads no agent at all.",
    "Correct the line that the message names. If the pack is not meant for those releases, say so in `runtimes`.",
)
RELEASES_DIFFER = _code(
    "releases-differ",
    "Releases of one line read this differently, so the pack is not the same for all its users.",
    "Write it as the message says, or pin a version under `runtimes` in olympus.yaml.",
)
SETTING_LOST = _code(
    "setting-lost",
    "The file loads, but this setting has no effect: it is misspelt, malformed, retired, or mixes V1 and V2 forms.",
    "Write it as the message says, or remove it.",
)
MCP_COMMAND = _code(
    "mcp-command-joined",
    "An MCP server's program and arguments are one string. No shell splits it, so the server cannot start.",
    "Give the program alone, and each argument as an item of its own.",
)
SETTING_REPLACED = _code(
    "setting-replaced",
    "The same thing is declared twice, and the later declaration silently replaces this one.",
    "Keep one of the two.",
)
UNKNOWN_KEY = _code(
    "unknown-key",
    "The runtime does not know this key, and ignores it.",
    "Remove it, unless another tool reads it.",
)
FRONTMATTER_UNREAD = _code(
    "frontmatter-unread",
    "The runtime does not read this frontmatter. An agent then may do everything, and a command loses its agent.",
    "Save the file as UTF-8, with --- as its first line. Put comments and markers after the closing ---.",
)
TEXT_CHANGED = _code(
    "text-changed",
    "Text reaches the model cut short or with characters replaced.",
    "Write it as the message says, and save the file as UTF-8.",
)
REFERENCE_MISSING = _code(
    "reference-missing",
    "The config names a file or folder that the pack does not have where the runtime looks for it.",
    "Add the file, or correct the path.",
)
TEXT_REFERENCE_MISSING = _code(
    "text-reference-missing",
    "A prompt, a command or a skill names a file, a skill or an agent that the pack does not have.",
    "Add it, or correct the name. If users bring it themselves, put the finding under `accept`.",
)
PLACEHOLDER_UNFILLED = _code(
    "placeholder-unfilled",
    "The text has a placeholder that the runtime does not fill in there, so the model gets the placeholder itself.",
    "Use the form that the message gives, or say in words what belongs there.",
)
RULE_SHADOWED = _code(
    "rule-shadowed",
    "This rule never applies: a later rule matches all that it does, and the last match wins.",
    'Put general rules such as "*" first, and exceptions after them.',
)
RULE_NEVER_MATCHES = _code(
    "rule-never-matches",
    "The rule names an action that no tool uses, or its pattern does not match what it seems to.",
    "Use the action or the pattern that the message gives. Only * and ? are special, and * crosses /.",
)
CAN_STILL_WRITE = _code(
    "can-still-write",
    "An agent is denied every edit, but can change files with a shell command, or have a child do it.",
    "Deny its shell and its delegations too. If it is meant to write, give it `read_only: false` under `expect`.",
)
UNKNOWN_AGENT = _code(
    "unknown-agent",
    "A rule, a command or `default_agent` names an agent that the runtime does not load.",
    "Use the agent's path below the agents folder, without .md. If the agent has a `name`, make that the same.",
)
AGENT_UNREACHABLE = _code(
    "agent-unreachable",
    "The agent exists, but cannot be used in this way: a primary agent cannot be a child, a subagent or a hidden "
    "agent cannot be the default, and by default a child cannot have children.",
    "Change its `mode`, or name another agent.",
)
PLUGIN_DROPPED = _code(
    "plugin-dropped",
    "The runtime does not load this plugin: its path is wrong, or its exports do not suit this release.",
    "Correct its path, or give it the exports of each line that the pack is meant for. Name those under `runtimes`.",
)
PLUGIN_STARTS_RUNTIME = _code(
    "plugin-starts-runtime",
    "A plugin runs a script with `process.execPath`. That is the runtime's own program, which does not run scripts.",
    "Start `node` or `bun` by name, or import the script.",
)
LEFT_TO_RUNTIME = _code(
    "left-to-runtime",
    "The pack has plugins, which can register and change agents in code, so its files alone cannot settle this.",
    "Run the RUNTIME profile, which judges it on the real runtime.",
)
SKILL_DROPPED = _code(
    "skill-dropped",
    "The runtime does not load this skill.",
    "Give the skill a folder of its own with a SKILL.md in UTF-8, whose frontmatter has a `description`.",
)
SKILL_NOT_OFFERED = _code(
    "skill-not-offered",
    "The runtime lists a skill that has no description, but never tells the model of it.",
    "Add a `description`, or say `disable-model-invocation: true` if that is meant.",
)
SKILL_NAME = _code(
    "skill-name",
    "The skill loads under an unexpected name, or shares its name with another.",
    "Give each skill its own name, and the same name to its folder.",
)
EXPECTATION_FALSE = _code(
    "expectation-false",
    "What the pack declares differs from `expect` in olympus.yaml.",
    "Correct the pack, or the expectation if the change is meant.",
)
CONTEXT_OVER_BUDGET = _code(
    "context-over-budget",
    "The first request of an agent, as a real runtime sent it, has more characters than its `max_context`.",
    "Shorten its largest part, deny the agent the tools and skills that it does not need, or raise the budget.",
)
EXPECTATION_UNPROVED = _code(
    "expectation-unproved",
    "The pack's files can neither confirm nor refute this part of `expect`.",
    "Run RUNTIME if the message says so. Otherwise narrow the rule, or accept the finding once you have checked it.",
)
